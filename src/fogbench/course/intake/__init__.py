"""From a class's download to its teams."""
