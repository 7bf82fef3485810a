"""The built-in agents of Stepping Stones."""
