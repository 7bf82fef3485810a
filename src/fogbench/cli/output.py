"""Standard output carries a command's result. Everything else goes to standard error."""

import json
import os
import shlex
import subprocess
import sys
from typing import IO

from rich import box
from rich.console import Console
from rich.table import Table

from fogbench.core.options import Json
from fogbench.core.text import printable

_WIDTH_IN_A_FILE = 160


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


def command_line(*words: object) -> str:
    """A `fogbench` command that can be pasted into this system's shell."""
    # cmd.exe keeps single quotes.
    join = subprocess.list2cmdline if os.name == "nt" else shlex.join
    return printable(join(["fogbench", *map(str, words)]))


def used_in_words(slowest_move: float | None, peak_memory: int | None) -> tuple[str, str]:
    return (
        "" if slowest_move is None else f"{slowest_move:.3f} s",
        "" if peak_memory is None else f"{peak_memory / 2**20:,.0f} MB",
    )
