"""Ending the threads and processes that an agent outside isolation has left running."""

import atexit
import gc
import io
import os
import sys
import threading
import time
from contextlib import suppress

from fogbench.loading.module_scope import Scope

_GRACE_SECONDS = 1.0
_BUFFERED = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
_OUR_OWN = ("resource_tracker", "fogbench.isolation")
"""What shows in the command lines of helpers that end by themselves."""


def end_leftovers(status: int) -> None:
    """Call it as a process ends, since Python would wait for ever for what an agent left."""
    # Otherwise a child is no agent's. It may be the browser that a command has opened.
    if Scope.was_entered:
        _end_child_processes()
        _flush_files()
        if _waited_for():
            threading.Thread(target=_exit_if_held, args=(status,), daemon=True).start()


def _end_child_processes() -> None:
    import psutil

    children = []
    for child in psutil.Process().children():
        with suppress(psutil.Error):
            command = " ".join(child.cmdline())
            if command and not any(name in command for name in _OUR_OWN):
                children += [child, *child.children(recursive=True)]
    _, running = psutil.wait_procs(children, timeout=_GRACE_SECONDS)
    for process in running:
        with suppress(psutil.Error):
            process.kill()
    if running:
        _note("a process")


def _note(what: str) -> None:
    print(f"Note: an agent left {what} running, and it was ended.", file=sys.stderr)


def _waited_for() -> list[threading.Thread]:
    main = threading.main_thread()
    return [thread for thread in threading.enumerate() if not thread.daemon and thread is not main]


def _exit_if_held(status: int) -> None:
    time.sleep(_GRACE_SECONDS)
    if not _waited_for():
        return
    try:
        _note("a thread")
        atexit._run_exitfuncs()
        _flush_files()
    finally:
        os._exit(status)


def _flush_files() -> None:
    for file in [held for held in gc.get_objects() if type(held) in _BUFFERED]:
        with suppress(OSError, ValueError):
            file.flush()
