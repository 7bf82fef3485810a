"""Reasoning under the variants `uci` and `holder`, where the size of the cave is not known."""
