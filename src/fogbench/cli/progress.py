"""Showing on standard error that work goes on, even while none of it gets finished."""

import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Self

from rich.progress import Progress, SpinnerColumn

from fogbench.cli.output import console

QUIET_SECONDS = 2.0
"""A shorter wait gets no status line."""
_SECONDS_BETWEEN_LOG_LINES = 10.0
_TICK_SECONDS = 0.25


@contextmanager
def progress_bar(description: str) -> Iterator[Callable[[float, float], None]]:
    """Yields a function that takes the work done and its total. A log gets lines, and no bar."""
    if not sys.stderr.isatty():
        with StatusLine(description) as status:
            yield status.update
        return

    # The spinner shows life while one long episode holds the bar still.
    columns = (SpinnerColumn("line"), *Progress.get_default_columns())
    with Progress(*columns, console=console(sys.stderr), transient=True) as bar:
        task = bar.add_task(description, total=None)
        yield lambda done, total: bar.update(task, completed=done, total=total)


class StatusLine:
    """Counts the seconds of a wait. Unlike a bar, it suits a command that prints as it goes."""

    def __init__(self, description: str) -> None:
        self._description = description
        # While an agent runs, `sys.stderr` is replaced by one that records what the agent prints.
        self._stream = sys.stderr
        self._share = ""
        self._on_screen = ""
        self._writing = threading.RLock()
        self._ended = threading.Event()
        self._thread = threading.Thread(target=self._tick, daemon=True)
        self._start_counting()

    def __enter__(self) -> Self:
        self._thread.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._ended.set()
        self._thread.join()
        self._erase()

    def update(self, done: float, total: float) -> None:
        self._share = f"{done / total:.0%} after " if total else ""

    @contextmanager
    def paused(self) -> Iterator[None]:
        """Leaves the screen to the block, and then counts from 0 again."""
        with self._writing:
            self._erase()
            try:
                yield
            finally:
                self._start_counting()

    def _start_counting(self) -> None:
        self._started = time.monotonic()
        self._due = self._started + QUIET_SECONDS

    def _tick(self) -> None:
        # The command's own next write reports a stream that is closed.
        with suppress(OSError):
            while not self._ended.wait(_TICK_SECONDS):
                with self._writing:
                    if time.monotonic() >= self._due and not _is_debugging():
                        self._show()

    def _show(self) -> None:
        now = time.monotonic()
        line = f"{self._description}: {self._share}{now - self._started:,.0f} s"
        if self._stream.isatty():
            # The cursor goes back to the start, so that what an agent prints replaces the line.
            self._on_screen = line.ljust(len(self._on_screen))
            print(self._on_screen, end="\r", file=self._stream, flush=True)
        else:
            print(line, file=self._stream, flush=True)
            self._due = now + _SECONDS_BETWEEN_LOG_LINES

    def _erase(self) -> None:
        if self._on_screen:
            print(" " * len(self._on_screen), end="\r", file=self._stream, flush=True)
            self._on_screen = ""


def _is_debugging() -> bool:
    """Whether an agent has stopped at `breakpoint()`, whose prompt must stay on the screen."""
    stack = traceback.walk_stack(sys._current_frames()[threading.main_thread().ident or 0])
    return any(frame.f_globals.get("__name__") == "bdb" for frame, _ in stack)
