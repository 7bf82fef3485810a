"""The explorer: a search over snapshots of a story, guided by what the story's own code asks.

When a command runs, `zmachine/tracing.py` sees which *facts* its code tests, such as whether a door
is open. So a command is tried again only when one of those has changed, and each test that has
only ever come out one way is a *wish* that the search sets out to grant. Read it in this order:

    agent, worker    The agent, and the child process in which it searches.
    search           The loop: grant a wish, or explore from a kept state.
    node, archive    A state; which are kept, and which is chosen next.
    knowledge        What is known of the story: `facts`, `things`, `moves`, `wishes` and `worth`.
    ideas, topics    Which commands are worth a first try.
    studies          Trying them.
    trials, causes   Running one, and learning what it asks and what it changes.
    stepper          A whole turn, and the `discoveries` that it brings.
    granting, lacks  Granting a wish, and what one has to wait for.
    planner, routes  Making a move work again: going there, and bringing about what it asks.
    errands          Doing what has paid before, all over the map.
"""
