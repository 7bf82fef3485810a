"""A Python agent's process, and both sides of the talk with it."""
