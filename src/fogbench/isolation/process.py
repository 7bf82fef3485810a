"""An agent's process, as the referee holds it."""

from pathlib import Path
from typing import NamedTuple, Protocol

from fogbench.core.errors import WorkError
from fogbench.isolation.meter import Reading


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


class AgentProcess(Protocol):
    home: Path
    """The agent's private folder, as the agent names it."""
    home_from_outside: Path

    def send(self, request: bytes) -> None:
        """Lets the agent run, and never blocks."""

    def receive(self) -> bytes | None:
        """What arrives within a tick of the clock: None if nothing does, empty at its end."""

    def pause(self) -> None:
        """Keeps the agent from running until the next request, where the system can."""

    def measure(self) -> Reading: ...

    def ask_where(self) -> None:
        """Makes it send its stack, as `faulthandler` writes it, and end."""

    def stop(self) -> Ending:
        """Ends it, with all that it started, and removes its folder."""
