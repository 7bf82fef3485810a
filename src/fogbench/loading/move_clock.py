"""The time limit for an agent that runs in the referee's own process.

A watchdog thread looks in a few times a second, so that a quick move pays almost nothing. It is
lenient: it is there to end an endless loop, and the strict clock is isolation's. An agent is
charged for working and for sleeping, but not for waiting its turn on a busy machine.
"""

import ctypes
import signal
import sys
import threading
import time
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from operator import sub
from pathlib import Path
from types import FrameType
from typing import Any, NamedTuple, Self, TypeVar

from fogbench.core.faults import AgentFailure, FaultKind, with_stack

_TICK_SECONDS = 0.05
_PRESUMED_QUEUED = 0.9
_LEAST_WORK = 0.001
_WAKE_UP = getattr(signal, "SIGUSR2", signal.SIGINT)
"""On Windows, only the signal of Ctrl-C ends a sleep."""
_DEBUGGERS = ("bdb", "pdb", "pydevd", "_pydevd_bundle", "debugpy")

Argument = TypeVar("Argument")
Result = TypeVar("Result")


class _Interrupt(BaseException):
    """Not an `Exception`, so that an agent's `except Exception` lets it through."""


class _Reading(NamedTuple):
    """Seconds so far: by the wall clock, on a core, and waiting for one."""

    wall: float
    cpu: float
    queued: float


class MoveClock:
    """Times calls made by the thread that enters it."""

    def __init__(self) -> None:
        self._allowed = 0.0
        self._used: float | None = None
        self._overrun: AgentFailure | None = None
        self._interrupts = 0
        self._pauses = 0
        self._sent_wake_up = False
        self._stopped = threading.Event()

    def __enter__(self) -> Self:
        self._thread = threading.current_thread()
        # Only a signal can wake a sleeping agent, and only the main thread gets signals.
        self._signals = self._thread is threading.main_thread()
        if self._signals:
            self._old_handler = signal.signal(_WAKE_UP, self._on_signal)
        self._watchdog = threading.Thread(target=self._watch, name="move clock", daemon=True)
        self._watchdog.start()
        return self

    def __exit__(self, *exception: object) -> None:
        self._stopped.set()
        self._watchdog.join()
        if self._signals:
            signal.signal(_WAKE_UP, self._old_handler or signal.SIG_DFL)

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
        before, busy, asleep = self._read(), 0.0, 0.0
        while not self._stopped.wait(_TICK_SECONDS):
            now = self._read()
            (wall, cpu, queued), before = map(sub, now, before), now
            if not self._allowed or self._pauses:
                continue
            if self._used is None:
                self._used = busy = asleep = 0.0
                continue
            if cpu > _LEAST_WORK and not now.queued:
                # This system does not tell of waits for a core, and the agent is not just asleep.
                queued = _PRESUMED_QUEUED * max(0.0, wall - cpu)
            busy += min(cpu, wall)
            # A long gap means that the process was suspended, which is not the agent's doing.
            asleep += min(wall - min(cpu, wall) - queued, 4 * _TICK_SECONDS)
            stack = list(_outwards(sys._current_frames().get(self._thread.ident or 0)))
            if _under_debugger(stack):
                return
            if self._used is not None:
                self._used = busy + max(asleep, 0.0)
            if 0 < self._allowed < (self._used or 0):
                self._interrupt(stack)

    def _read(self) -> _Reading:
        # While the watchdog waits for a core it may hold the interpreter's lock, so the agent does.
        threads = (self._thread.native_id, threading.get_native_id())
        try:
            own, watchdog = (Path(f"/proc/self/task/{t}/schedstat").read_bytes() for t in threads)
        except OSError:
            return _Reading(time.monotonic(), time.process_time() - time.thread_time(), 0.0)
        cpu, queued = map(int, own.split()[:2])
        return _Reading(time.monotonic(), cpu / 1e9, (queued + int(watchdog.split()[1])) / 1e9)

    def _interrupt(self, stack: list[FrameType]) -> None:
        frames = [(frame, frame.f_lineno or 0) for frame in reversed(_inside_call(stack))]
        cause = f"No answer within the limit of {self._allowed:g} s."
        where = with_stack(cause, traceback.StackSummary.extract(frames))
        # The call may have returned while its stack was being read.
        if not 0 < self._allowed < (self._used or 0):
            return
        self._overrun = self._overrun or AgentFailure(FaultKind.TIMEOUT, where)
        thread_id = self._thread.ident or 0
        if self._signals and _WAKE_UP == signal.SIGINT:
            self._sent_wake_up = True
            signal.raise_signal(_WAKE_UP)
        elif self._signals:
            signal.pthread_kill(thread_id, _WAKE_UP)
        else:
            raise_in_thread = ctypes.pythonapi.PyThreadState_SetAsyncExc
            raise_in_thread(ctypes.c_ulong(thread_id), ctypes.py_object(_Interrupt))

    def _on_signal(self, number: int, frame: FrameType | None) -> None:
        was_sent, self._sent_wake_up = self._sent_wake_up, False
        if number == signal.SIGINT and not was_sent and callable(self._old_handler):
            self._old_handler(number, frame)  # It is the user's Ctrl-C.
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
