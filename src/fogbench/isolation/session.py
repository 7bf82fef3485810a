"""The messages to one agent's process, under its clock and limits."""

import os
import signal
import sys
from abc import ABC, abstractmethod
from enum import Enum

from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.text import printable
from fogbench.isolation.answers import ANSWER_BYTES, BrokenProtocol
from fogbench.isolation.clock import TICK_SECONDS, AgentClock
from fogbench.isolation.limits import excess
from fogbench.isolation.linux.forked import ForkedProcess
from fogbench.isolation.linux.sandboxes import fork_server_for
from fogbench.isolation.private_copy import PrivateCopy
from fogbench.isolation.process import (
    AgentProcess,
    Command,
    Ending,
    PythonAgent,
    Runtime,
    SandboxLost,
)
from fogbench.isolation.settings import Isolation
from fogbench.isolation.spawned import SpawnedProcess

CAN_FORK = sys.platform == "linux"
"""Windows has no fork, and on macOS the system's libraries do not survive one."""


class Phase(Enum):
    """What a message is for. The value begins the fault for running out of time."""

    BUILD = "The build did not finish"
    LOAD = "Loading did not finish"
    MOVE = "No answer"
    OTHER = "No reply"

    def too_slow(self, seconds: float) -> str:
        return f"{self.value} within the limit of {seconds:g} s."


class Session(ABC):
    """A fresh process in a fresh copy of an agent's files. After a failure the process is gone.

    `purpose` tells what is to run there. A sandbox is used again only for the same purpose.
    """

    def __init__(
        self, isolation: Isolation, copy: PrivateCopy, runtime: Runtime, purpose: object
    ) -> None:
        self._copy = copy
        self._memory_mb = memory_mb = isolation.memory_mb
        self._ending: Ending | None = None
        self._kept_waiting = False
        self.fatal: AgentFailure | None = None
        self.peak_memory = 0
        self.is_idle = True
        self._process: AgentProcess
        if CAN_FORK:
            server = fork_server_for(isolation.tier, runtime)
            self._process = ForkedProcess(
                server, (purpose, copy.root), memory_mb, copy.size, copy.count
            )
        else:
            self._process = SpawnedProcess(runtime, memory_mb)
        self.clock = AgentClock(self._process.measure)
        self.home = self._process.home
        try:
            copy.write(self._process.home_from_outside)
            self._process.run(self._task)
        except BaseException:
            self.stop()
            raise

    def exchange(
        self, message: bytes, seconds: float, phase: Phase, same_move: bool = False
    ) -> bytes:
        """Sends the message, and returns what has come back once that holds a whole line."""
        if self.fatal is not None:
            raise self.fatal
        process, clock = self._process, self.clock
        self.is_idle = False
        if same_move:
            clock.go_on()
        elif clock.start() > TICK_SECONDS and phase is Phase.MOVE:
            self._kept_waiting = True
        process.send(message)
        line = b""
        while True:
            chunk = process.receive()
            answered = False
            if chunk:
                line += chunk
                answered = b"\n" in chunk
            # An agent must not think in its opponent's time. Pausing costs as much as a quick
            # move, so it begins once the opponent has taken any time worth stealing.
            if answered and self._kept_waiting:
                process.pause()
            if clock.look(answered or chunk == b"") or not answered or 0 < seconds < clock.charged:
                self._check(phase, seconds, answered, line, died=chunk == b"")
            if answered:
                self.is_idle = True
                return line

    def pause(self) -> None:
        """Keeps the agent from running until its next message."""
        self._process.pause()

    def stop(self) -> Ending:
        if self._ending is None:
            self._ending = Ending(None, None, "")
            self._ending = self._process.stop()
            self.peak_memory = max(self.peak_memory, self._ending.peak_memory)
        return self._ending

    def tidy(self, text: str) -> str:
        """The text with paths from the agent's folder, so that it is the same on every run."""
        return text and printable(text.replace(f"{self._copy.folder(self.home)}{os.sep}", ""))

    @abstractmethod
    def _task(self) -> Command | PythonAgent: ...

    def _check(
        self, phase: Phase, seconds: float, answered: bool, line: bytes = b"", died: bool = False
    ) -> None:
        """Ends the process and raises its failure, if it has failed."""
        clock = self.clock
        self.peak_memory = max(self.peak_memory, clock.reading.memory)
        gave_up = not answered and clock.gave_up(seconds)
        if passed := excess(clock.reading, self._memory_mb):
            self.fatal = AgentFailure(FaultKind.MEMORY, passed)
        elif died:
            self.fatal = self._death(self.stop())
        elif gave_up and clock.is_starved:
            self.stop()
            raise SandboxLost("the machine is too busy to run it. Try again with fewer --jobs.")
        elif 0 < seconds < clock.charged or gave_up:
            cause = phase.too_slow(seconds)
            message = cause if answered else self._explain_timeout(cause, line)
            self.fatal = AgentFailure(FaultKind.TIMEOUT, message)
        elif len(line) > ANSWER_BYTES:
            self.fatal = self._too_long()
        if self.fatal is not None:
            self.stop()
            raise self.fatal

    def _explain_timeout(self, cause: str, line: bytes) -> str:
        """Adds what can be learned from the process, which has sent `line` so far."""
        return cause

    def _too_long(self) -> AgentFailure:
        return BrokenProtocol()

    def _death(self, ending: Ending) -> AgentFailure:
        if ending.excess:
            return AgentFailure(FaultKind.MEMORY, ending.excess)
        return AgentFailure(FaultKind.EXIT, f"The agent's process {how_it_ended(ending)}.")


def how_it_ended(ending: Ending) -> str:
    if ending.status is None:
        return "ended"
    if ending.status >= 0:
        return f"exited with status {ending.status}"
    names = {number.value: number.name for number in signal.Signals}
    return f"was ended by {names.get(-ending.status, f'signal {-ending.status}')}"
