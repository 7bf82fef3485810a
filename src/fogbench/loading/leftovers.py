"""Ending the threads and processes that an agent outside isolation has left running."""

import atexit
import ctypes
import gc
import io
import os
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from fogbench.loading.module_scope import Scope

_GRACE_SECONDS = 1.0
_BUFFERED = (io.TextIOWrapper, io.BufferedWriter, io.BufferedRandom)
_OUR_OWN = ("resource_tracker", "fogbench.isolation")
"""What shows in the command lines of helpers that end by themselves."""
_SET_CHILD_SUBREAPER = 36
_MANY_CHILDREN = 100

_adopts = False


def adopt_orphans() -> None:
    """On Linux, makes a process that detaches itself a child of this one, so that it is found.

    Call it only in a process of Fogbench's own, and never in a user's program.
    """
    global _adopts
    if sys.platform == "linux":
        switched_on = map(ctypes.c_long, (1, 0, 0, 0))
        _adopts = ctypes.CDLL(None).prctl(_SET_CHILD_SUBREAPER, *switched_on) == 0


def collect_orphans() -> None:
    """Frees the numbers of adopted processes that have ended, which a long run would use up.

    It waits until there are many, since it also takes the exit status of any other child.
    """
    if not _adopts:
        return
    with suppress(OSError):
        children = Path(f"/proc/self/task/{os.getpid()}/children").read_bytes().split()
        while len(children) > _MANY_CHILDREN and os.waitpid(-1, os.WNOHANG)[0]:
            pass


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
