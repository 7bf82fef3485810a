"""A practice ladder: ratings, the choice of pairs within a budget, and each night's standings."""
