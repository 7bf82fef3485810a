"""A story in Jericho's emulator, in this process, with nothing specific to one game.

Start with `Interpreter` and `ActionFinder`. A broken story can crash the process that runs it,
so use them only in a child process, as `fogbench.worlds.fiction.emulator` does.
"""
