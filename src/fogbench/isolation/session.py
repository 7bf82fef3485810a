"""The requests to one agent's process, under its clock and limits."""

import os
import pickle
import signal
import time

from fogbench.core.faults import AgentFailure, FaultKind, with_stack
from fogbench.core.text import printable
from fogbench.isolation.answers import ANSWER_BYTES, BrokenProtocol, read_stack
from fogbench.isolation.clock import TICK_SECONDS, AgentClock
from fogbench.isolation.limits import excess
from fogbench.isolation.private_copy import PrivateCopy
from fogbench.isolation.process import AgentProcess, Ending

_STACK_SECONDS = 3


class Session:
    def __init__(self, process: AgentProcess, copy: PrivateCopy, memory_mb: int) -> None:
        self._process = process
        self._copy = copy
        self._memory_mb = memory_mb
        self._ending: Ending | None = None
        self._fatal: AgentFailure | None = None
        self._kept_waiting = False
        self.clock = AgentClock(process.measure)
        self.peak_memory = 0
        self.is_idle = True

    def exchange(self, request: str, argument: object, seconds: float) -> bytes:
        """The line that answers the request. After a failure the process is gone."""
        if self._fatal is not None:
            raise self._fatal
        process, clock = self._process, self.clock
        message = pickle.dumps((request, argument), pickle.HIGHEST_PROTOCOL)
        self.is_idle = False
        if clock.start() > TICK_SECONDS and request == "move":
            self._kept_waiting = True
        process.send(message)
        line = b""
        while True:
            chunk = process.receive()
            line += chunk or b""
            answered = line.endswith(b"\n")
            # An agent must not think in its opponent's time. Pausing costs as much as a quick
            # move, so it begins once the opponent has taken any time worth stealing.
            if answered and (self._kept_waiting or request == "start"):
                process.pause()
            if clock.look(answered or chunk == b"") or not answered or 0 < seconds < clock.charged:
                self._fatal = self._failure(request, seconds, chunk, line)
                if self._fatal is not None:
                    self.stop()
                    raise self._fatal
            if answered:
                self.is_idle = True
                return line

    def stop(self) -> Ending:
        if self._ending is None:
            self.peak_memory = max(self.peak_memory, self._process.measure().memory)
            self._ending = self._process.stop()
        return self._ending

    def tidy(self, text: str) -> str:
        """The text with paths from the agent's folder, so that it is the same on every run."""
        return printable(text.replace(f"{self._copy.folder(self._process.home)}{os.sep}", ""))

    def _failure(
        self, request: str, seconds: float, chunk: bytes | None, line: bytes
    ) -> AgentFailure | None:
        clock, answered = self.clock, line.endswith(b"\n")
        self.peak_memory = max(self.peak_memory, clock.reading.memory)
        if passed := excess(clock.reading, self._memory_mb):
            return AgentFailure(FaultKind.MEMORY, passed)
        if chunk == b"":
            return _death(self.stop())
        if 0 < seconds < clock.charged or (not answered and clock.gave_up(seconds)):
            cause = too_slow(request, seconds)
            return AgentFailure(FaultKind.TIMEOUT, cause if answered else self._located(cause))
        return BrokenProtocol() if len(line) > ANSWER_BYTES else None

    def _located(self, cause: str) -> str:
        self._process.ask_where()
        deadline = time.monotonic() + _STACK_SECONDS
        dump = b""
        while time.monotonic() < deadline and len(dump) < ANSWER_BYTES:
            chunk = self._process.receive()
            if chunk == b"":
                break
            dump += chunk or b""
        return with_stack(cause, read_stack(dump, self._copy.originals(self._process.home)))


def too_slow(request: str, seconds: float) -> str:
    what = "Loading did not finish" if request == "start" else "No answer"
    return f"{what} within the limit of {seconds:g} s."


def _death(ending: Ending) -> AgentFailure:
    if ending.excess:
        return AgentFailure(FaultKind.MEMORY, ending.excess)
    how = "ended"
    if ending.status is not None and ending.status >= 0:
        how = f"exited with status {ending.status}"
    elif ending.status is not None:
        names = {number.value: number.name for number in signal.Signals}
        how = f"was ended by {names.get(-ending.status, f'signal {-ending.status}')}"
    return AgentFailure(FaultKind.EXIT, f"The agent's process {how}.")
