"""The run file: what a run is to play, and reading and writing its episodes."""
