"""The small modules that each course hands out, for students who hand in only their own file."""

import sys
from collections.abc import Mapping
from enum import Enum
from pathlib import Path
from types import ModuleType

from fogbench.worlds.wumpus.options import HOLDER, UCI

HOLDER_ACTIONS = ("GOFORWARD", "TURNLEFT", "TURNRIGHT", "GRAB", "SHOOT", "CLIMB")
"""In the order of their numbers, which is also that of `Action`."""
HOLDER_SENSES = ("stench", "breeze", "glitter", "bump", "scream")


class UciAgent:
    """The base class of `MyAI`."""

    Action = Enum("Action", ["TURN_LEFT", "TURN_RIGHT", "FORWARD", "SHOOT", "GRAB", "CLIMB"])


class HolderPercept:
    """What `Agent.Process` is given."""

    def __init__(self) -> None:
        self.set_percept(*[False] * len(HOLDER_SENSES))

    def set_percept(self, *senses: bool) -> None:
        vars(self).update(zip(HOLDER_SENSES, senses, strict=True))

    def __str__(self) -> str:
        return f"[{','.join(f'{name.title()}={getattr(self, name)}' for name in HOLDER_SENSES)}]"


def _numbered(*names: str) -> dict[str, object]:
    return {name: number for number, name in enumerate(names)}


_MODULES: Mapping[str, Mapping[str, Mapping[str, object]]] = {
    UCI: {"Agent": {"Agent": UciAgent}},
    HOLDER: {
        "Action": _numbered(*HOLDER_ACTIONS),
        "Orientation": _numbered("RIGHT", "UP", "LEFT", "DOWN"),
        "Percept": {"Percept": HolderPercept},
    },
}


def provide_missing_modules(variant: str, agent_file: Path) -> None:
    """Stands in for each of the course's modules that is not beside the agent's file."""
    for name, members in _MODULES[variant].items():
        file = agent_file.with_name(f"{name}.py")
        if not file.is_file() or file.samefile(agent_file):
            module = sys.modules[name] = ModuleType(name)
            # With a file in the agent's folder, it is kept apart from other agents' modules.
            vars(module).update(members, __file__=str(file))
