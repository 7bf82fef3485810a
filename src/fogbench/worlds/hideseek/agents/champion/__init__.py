"""The strongest built-in agent, in both roles.

It follows a `book` of trained routes where there is one for the maze, and otherwise its map of
where the enemy may be and the `capture` table. `fogbench export` copies the modules that play
into a submission, so they import nothing but NumPy, `maze` and one another.
"""
