"""A story in Jericho's emulator, in this process, with nothing specific to one game.

Start with `Interpreter`, `ActionFinder` and `Tracer`. A story can crash the process that runs it,
so use them only in a child process, as `fogbench.worlds.fiction.emulator` does.
"""
