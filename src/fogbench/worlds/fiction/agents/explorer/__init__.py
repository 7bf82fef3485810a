"""The explorer: a search over snapshots of a story, in the manner of Go-Explore.

Read it in this order:

    agent, worker   The agent, and the child process in which it searches.
    search          The loop: choose a kept state, try moves from it, keep what is best.
    archive         Which states are kept, and which is chosen next.
    stepper         One move from a state.
    situation       What is read from a state's memory, with `conditions` and `flags`.
    events          What a move changed.
    worth           How good a state is.
    discoveries     What is new, and which things it took.
    studies         Finding the moves of a place, among the commands that `ideas` suggests.
    guesses         More commands for a search that is stuck.
    repeats         Finding the moves that work only when they are repeated.
    moves           The moves that have been found.
    errands         Making the moves that have paid before, all over the map.
"""
