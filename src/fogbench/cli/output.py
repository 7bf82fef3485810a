"""Standard output carries a command's result. Everything else goes to standard error."""

import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import IO

from rich import box
from rich.console import Console
from rich.progress import Progress
from rich.table import Table

from fogbench.core.options import Json

_WIDTH_IN_A_FILE = 160
_SECONDS_BETWEEN_LINES = 10


def console(file: IO[str] | None = None) -> Console:
    """A console that takes no text for markup. Pass users' text through `printable` too."""
    file = file or sys.stdout
    width = None if file.isatty() or "COLUMNS" in os.environ else _WIDTH_IN_A_FILE
    return Console(file=file, width=width, markup=False, highlight=False, emoji=False)


def table(*headers: str, left: int = 1) -> Table:
    """A table whose first `left` columns hold words, and the rest numbers."""
    made = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for place, header in enumerate(headers):
        made.add_column(header, justify="left" if place < left else "right", overflow="fold")
    return made


def print_json(document: Json, file: IO[str] | None = None) -> None:
    file = file or sys.stdout
    json.dump(document, file, indent=2)
    print(file=file, flush=True)


def reserve_stdout() -> IO[str]:
    """Returns the real standard output, and sends there nothing else from now on.

    The switch is made at the file descriptor and never undone, so it also holds for an agent's
    native code, its child processes and its exit handlers.
    """
    sys.stdout.flush()
    reserved = os.fdopen(os.dup(1), "w", 1, sys.stdout.encoding, "backslashreplace")
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    return reserved


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float, float], None]]:
    """A bar on a terminal. In a log, a line now and then."""
    if not sys.stderr.isatty():
        yield _progress_lines(description)
        return

    with Progress(console=console(sys.stderr), transient=True) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


def _progress_lines(description: str) -> Callable[[float, float], None]:
    last = time.monotonic()

    def report(done: float, total: float) -> None:
        nonlocal last
        if time.monotonic() - last >= _SECONDS_BETWEEN_LINES:
            last = time.monotonic()
            print(f"{description}: {done / total:.0%}", file=sys.stderr, flush=True)

    return report
