"""What submissions import from the course's framework: `agent_interface` and `environment`.

Neither is installed under its name, where it could hide another package's module.
"""

import sys
from abc import ABC, abstractmethod
from enum import Enum
from types import ModuleType
from typing import Any

from fogbench.worlds.hideseek.maze import Cell, Move


class CellType(Enum):
    UNSEEN = -1
    EMPTY = 0
    WALL = 1
    PACMAN = 2
    GHOST = 3


class AgentInterface(ABC):
    def __init__(self, **kwargs: Any) -> None:  # noqa: B027
        """Takes any keyword, so that a subclass can pass on all of its own."""

    @abstractmethod
    def step(
        self, map_state: Any, my_position: Cell, enemy_position: Cell | None, step_number: int
    ) -> Move | tuple[Move, int]: ...


class PacmanAgent(AgentInterface):
    """The seeker."""


class GhostAgent(AgentInterface):
    """The hider."""


MODULES: dict[str, tuple[type, ...]] = {
    "agent_interface": (AgentInterface, PacmanAgent, GhostAgent, Move),
    "environment": (Move, CellType),
}


def provide_modules() -> None:
    """Puts both modules into `sys.modules`, so that a submission's own copy is never imported."""
    for name, classes in MODULES.items():
        sys.modules[name] = ModuleType(name)
        vars(sys.modules[name]).update({each.__name__: each for each in classes})
