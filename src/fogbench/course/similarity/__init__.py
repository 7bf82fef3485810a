"""Finding pairs of submissions that share code."""
