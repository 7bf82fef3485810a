"""The hide-and-seek tournament: its games and its standings."""
