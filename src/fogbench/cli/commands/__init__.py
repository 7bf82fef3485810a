"""One thin module for each command, named after it, with a function `command`.

Each imports what it needs inside that function, so that `fogbench --help` stays quick.
"""
