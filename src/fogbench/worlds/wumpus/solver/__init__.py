"""Finds the Bayes-optimal policy for the standard cave.

`python -m fogbench.worlds.wumpus.solver` writes the table that the agent `optimal` plays from.
"""
