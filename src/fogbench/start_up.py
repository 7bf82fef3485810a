"""Imported first, so that Ctrl-C ends the command with one line while libraries are loading."""

import os
import signal
import sys
from pathlib import Path

INTERRUPTED = 130


def _leave(*signal_and_frame: object) -> None:
    os.write(2, b"Interrupted.\n")
    os._exit(INTERRUPTED)


def started() -> None:
    """From now on Ctrl-C raises `KeyboardInterrupt`, so that work in hand is put away."""
    if signal.getsignal(signal.SIGINT) is _leave:
        signal.signal(signal.SIGINT, signal.default_int_handler)


def _is_the_command() -> bool:
    program = sys.orig_argv[-len(sys.argv)] if 0 < len(sys.argv) <= len(sys.orig_argv) else ""
    return Path(program).name in ("fogbench", "fogbench.exe")


IS_THE_COMMAND = _is_the_command()
"""Whether this process is `fogbench` or `python -m fogbench`, and not a user's program."""

if IS_THE_COMMAND and signal.getsignal(signal.SIGINT) is signal.default_int_handler:
    signal.signal(signal.SIGINT, _leave)
