"""Judging episodes after they were played: what each move lost, and the mistakes by kind.

The folder's name is plural because `fogbench.review` is the function.
"""
