"""From stored episodes to means, intervals and tables."""
