"""An agent's process, as the referee holds it."""

import errno
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

from fogbench.core.entrant import Entrant
from fogbench.core.errors import WorkError
from fogbench.isolation.meter import Reading
from fogbench.isolation.tools import LANGUAGES


class SandboxLost(WorkError):
    """The processes around an agent failed or were killed, which is not the agent's doing."""

    def __init__(self, cause: str) -> None:
        self.cause = cause or "one of its processes was killed."
        super().__init__(cause)

    def __str__(self) -> str:
        return f"An agent's sandbox failed: {self.cause}"


class Ending(NamedTuple):
    status: int | None
    """The exit status, or the negative of a signal's number. None if it is not known."""
    excess: str | None
    """The limit for which the process was ended, in words."""
    output: str
    peak_memory: int = 0


class Command(NamedTuple):
    """A program to run in place of Python."""

    words: Sequence[str]
    folder: str
    environment: Mapping[str, str]
    talks: bool
    """Its standard input and output are the channel. Otherwise all that it prints is output."""

    def failed_to_start(self, error: OSError) -> str:
        advice = ""
        if "/" in self.words[0] and error.errno in (errno.ENOEXEC, errno.ENOENT):
            advice = " It must be built for this machine, or be a script with a right `#!` line."
        return f"{self.words[0]} could not be started: {error.strerror}.{advice}"


class PythonAgent(NamedTuple):
    """An agent for `child.Host` to run."""

    entrant: Entrant
    home: Path


class Runtime(NamedTuple):
    """What an agent's process has before it is told of the agent."""

    package: str | None = None
    """The world's, for a Python agent. None for a command."""
    tools: tuple[str, ...] = ()
    has_libraries: bool = False
    """NumPy, Gymnasium and `fogbench` are imported already."""


FOR_COMMANDS = Runtime(tools=tuple(LANGUAGES))


class AgentProcess(Protocol):
    home: Path
    """The agent's private folder, as the agent names it."""
    home_from_outside: Path

    def run(self, task: Callable[[], Command | PythonAgent]) -> None:
        """Starts it, once its files are in place. A sandbox that is used again knows its task."""

    def send(self, request: bytes) -> None:
        """Lets the agent run, and never blocks."""

    def receive(self) -> bytes | None:
        """What arrives within a tick of the clock: None if nothing does, empty at its end."""

    def has_read_all(self) -> bool | None:
        """Waits a tick for it to read all that was sent, write or end. None if nobody can tell."""

    def has_ended(self) -> bool: ...

    def close_input(self) -> None: ...

    def pause(self) -> None:
        """Keeps the agent from running until the next request, where the system can."""

    def measure(self) -> Reading: ...

    def ask_where(self) -> None:
        """Makes Python send its stack, as `faulthandler` writes it, and end."""

    def take_output(self) -> str:
        """What it has printed since this was last asked."""

    def finish(self) -> Ending:
        """Ends it, with all that it started, but leaves its folder until `stop`."""

    def stop(self) -> Ending:
        """Ends it, with all that it started, and removes its folder."""
