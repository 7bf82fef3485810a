"""Static pages about runs, and the replay viewer. They open from disk, with no server."""
