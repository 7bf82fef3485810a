"""The time limit for an agent that runs in the referee's own process.

A watchdog thread looks in a few times a second, so that a quick move pays almost nothing. It is
lenient: it is there to end an endless loop, and the strict clock is isolation's.
"""

import ctypes
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from types import FrameType
from typing import Any, Self, TypeVar

from fogbench.core.faults import AgentFailure, FaultKind, with_stack

_TICK_SECONDS = 0.05
_DEBUGGERS = ("bdb", "pdb", "pydevd", "_pydevd_bundle", "debugpy")

Argument = TypeVar("Argument")
Result = TypeVar("Result")


class _Interrupt(BaseException):
    """Not an `Exception`, so that an agent's `except Exception` lets it through."""


class MoveClock:
    """Times calls made by the thread that enters it."""

    def __init__(self) -> None:
        self._allowed = 0.0
        self._used: float | None = None
        self._overrun: AgentFailure | None = None
        self._interrupts = 0
        self._pauses = 0
        self._stopped = threading.Event()

    def __enter__(self) -> Self:
        self._thread = threading.current_thread()
        # Only a signal can wake a sleeping agent, and only the main thread gets signals.
        self._signals = hasattr(signal, "pthread_kill") and self._thread is threading.main_thread()
        if self._signals:
            self._old_handler = signal.signal(signal.SIGUSR2, self._on_signal)
        self._watchdog = threading.Thread(target=self._watch, name="move clock", daemon=True)
        self._watchdog.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopped.set()
        self._watchdog.join()
        if self._signals:
            signal.signal(signal.SIGUSR2, self._old_handler or signal.SIG_DFL)

    def call(
        self, seconds: float, function: Callable[[Argument], Result], argument: Argument
    ) -> Result:
        """`function(argument)`, or a `timeout` failure after `seconds`. 0 means no limit."""
        self._used = None
        self._allowed = seconds
        try:
            return function(argument)
        finally:
            self._allowed = 0.0
            if self._overrun is not None:
                overrun, self._overrun, self._interrupts = self._overrun, None, 0
                raise overrun

    @contextmanager
    def paused(self) -> Iterator[None]:
        """The time spent here is not charged to the call under way."""
        self._pauses += 1
        try:
            yield
        finally:
            self._pauses -= 1

    def _watch(self) -> None:
        before = self._now()
        while not self._stopped.wait(_TICK_SECONDS):
            now = self._now()
            # A long gap means that the process was suspended, which is not the agent's doing.
            passed, before = min(now - before, 4 * _TICK_SECONDS), now
            if not self._allowed or self._pauses:
                continue
            used = self._used
            self._used = 0.0 if used is None else used + passed
            if used is None:
                continue
            stack = list(_outwards(sys._current_frames().get(self._thread.ident or 0)))
            if _under_debugger(stack):
                return
            if 0 < self._allowed < (self._used or 0):
                self._interrupt(stack)

    def _now(self) -> float:
        """Wall time, less the time spent waiting for a core where the system tells it."""
        try:
            counters = Path(f"/proc/self/task/{self._thread.native_id}/schedstat").read_bytes()
        except OSError:
            return time.monotonic()
        return time.monotonic() - int(counters.split()[1]) / 1e9

    def _interrupt(self, stack: list[FrameType]) -> None:
        frames = [(frame, frame.f_lineno or 0) for frame in reversed(_inside_call(stack))]
        cause = f"No answer within the limit of {self._allowed:g} s."
        where = with_stack(cause, traceback.StackSummary.extract(frames))
        # The call may have returned while its stack was being read.
        if not 0 < self._allowed < (self._used or 0):
            return
        self._overrun = self._overrun or AgentFailure(FaultKind.TIMEOUT, where)
        thread_id = self._thread.ident or 0
        if self._signals:
            signal.pthread_kill(thread_id, signal.SIGUSR2)
        else:
            raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in_thread(ctypes.c_ulong(thread_id), ctypes.py_object(_Interrupt))

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        agent_frames = _inside_call(list(_outwards(frame)))
        if self._overrun is None or not agent_frames:
            return
        self._interrupts += 1
        if self._interrupts > 1:
            # A bare `except:` swallowed the first. Raise again from the handler's first line.
            sys.settrace(lambda *event: None)
            for agent_frame in agent_frames:
                agent_frame.f_trace = _raise_at_next_line
        raise _Interrupt


def _raise_at_next_line(frame: FrameType, event: str, argument: object) -> Any:
    if event == "line":
        raise _Interrupt
    return _raise_at_next_line


def _outwards(frame: FrameType | None) -> Iterator[FrameType]:
    while frame is not None:
        yield frame
        frame = frame.f_back


def _inside_call(stack: list[FrameType]) -> list[FrameType]:
    codes = [frame.f_code for frame in stack]
    return stack[: codes.index(MoveClock.call.__code__)] if MoveClock.call.__code__ in codes else []


def _under_debugger(stack: list[FrameType]) -> bool:
    modules = [frame.f_globals.get("__name__") for frame in stack]
    modules += [getattr(frame.f_trace, "__module__", None) for frame in stack]
    return any(str(module).partition(".")[0] in _DEBUGGERS for module in modules)
