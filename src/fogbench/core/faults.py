"""An agent's failure is data, not a crash."""

import os
import traceback
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path

from fogbench.core.text import shortened
from fogbench.core.world import Role

_FOGBENCH = f"{Path(__file__).parent.parent}{os.sep}"
_NEVER_SHOWN = (f"{_FOGBENCH}core{os.sep}", f"{_FOGBENCH}loading{os.sep}", "<frozen ")
_BUILT_IN = f"{os.sep}agents{os.sep}"
_FRAMES_SHOWN = 12
_MESSAGE_LIMIT = 2_000


class FaultKind(StrEnum):
    """The ways in which an agent can fail. Each equals its name in lower case.

    >>> fogbench.FaultKind.TIMEOUT == "timeout"
    True
    """

    LOAD = "load"
    EXCEPTION = "exception"
    EXIT = "exit"
    TIMEOUT = "timeout"
    MEMORY = "memory"
    INVALID_ACTION = "invalid_action"


@dataclass(frozen=True)
class Fault:
    """An agent's failure, which ends its episode as a loss. Steps are counted from 1.

    >>> class Agent:
    ...     def act(self, percept):
    ...         return 1 / 0
    >>> (fault,) = fogbench.play("wumpus", Agent).episode.faults
    >>> fault.step, fault.cause
    (1, 'ZeroDivisionError: division by zero')
    """

    role: Role
    kind: FaultKind
    step: int
    message: str
    """The cause on the first line, then the agent's own traceback where there is one."""

    @property
    def cause(self) -> str:
        """The first line of the message."""
        return self.message.partition("\n")[0]


class AgentFailure(Exception):
    """Raised where an agent fails. The referee records it as a `Fault`."""

    def __init__(self, kind: FaultKind, message: str) -> None:
        super().__init__(kind, message)
        self.kind = kind
        self.message = message

    def __str__(self) -> str:
        return self.message

    def as_fault(self, role: Role, step: int) -> Fault:
        return Fault(role, self.kind, step, self.message)


class InvalidAction(AgentFailure, ValueError):
    """An answer that is no action, or an action that the rules forbid. A world raises it.

    >>> print(fogbench.InvalidAction("That door is locked.").kind)
    invalid_action
    """

    def __init__(self, message: str) -> None:
        super().__init__(FaultKind.INVALID_ACTION, message)
        self.args = (message,)


def failure_from(error: BaseException, *, loading: bool = False) -> AgentFailure:
    """The failure that an exception out of an agent's code stands for."""
    if isinstance(error, AgentFailure):
        return error
    if isinstance(error, SystemExit):
        kind = FaultKind.EXIT
    elif isinstance(error, MemoryError):
        kind = FaultKind.MEMORY
    else:
        kind = FaultKind.LOAD if loading else FaultKind.EXCEPTION
    if isinstance(error, SyntaxError):
        cause = f"SyntaxError: {error}"
    else:
        cause = "".join(traceback.format_exception_only(error)).strip()
    stack = traceback.extract_tb(error.__traceback__)
    return AgentFailure(kind, with_stack(shortened(cause, _MESSAGE_LIMIT), stack))


def with_stack(cause: str, stack: traceback.StackSummary) -> str:
    """The cause, followed by the frames that belong to the agent."""
    own = [frame for frame in stack if not frame.filename.startswith(_NEVER_SHOWN)]
    # Fogbench's frames are of interest only when a built-in agent fails.
    users = [frame for frame in own if not frame.filename.startswith(_FOGBENCH)]
    if users or not any(_BUILT_IN in frame.filename.removeprefix(_FOGBENCH) for frame in own):
        own = users
    if not own:
        return cause
    frames = "".join(traceback.format_list(own[-_FRAMES_SHOWN:])).rstrip()
    return f"{cause}\nTraceback (most recent call last):\n{frames}"
