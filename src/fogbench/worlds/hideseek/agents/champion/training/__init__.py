"""Writes the champion's books. Nothing here is needed in play."""
