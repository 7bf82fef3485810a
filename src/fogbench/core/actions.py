"""Reading agents' answers as actions, and writing actions to be stored or sent."""

import numbers
import operator
import reprlib
from collections.abc import Callable
from dataclasses import dataclass
from enum import IntEnum
from typing import Generic, TypeVar

from fogbench.core.faults import InvalidAction
from fogbench.core.options import Json
from fogbench.core.world import Action

Numbered = TypeVar("Numbered", bound=IntEnum)


@dataclass(frozen=True)
class ActionCodec(Generic[Action]):
    read: Callable[[object], Action]
    """Takes an agent's answer, or what `write` gave. Anything else raises `InvalidAction`."""
    write: Callable[[Action], Json]


def shown(answer: object) -> str:
    """An agent's answer, short enough for a message."""
    try:
        return reprlib.repr(answer)
    except ValueError:  # Python refuses to write out an integer of over 4,300 digits.
        return "An answer with a huge number"


def enum_codec(actions: type[Numbered]) -> ActionCodec[Numbered]:
    """For a fixed list of actions, each given as itself, its name or its number."""
    by_name = {action.name.lower(): action for action in actions}
    by_number = {action.value: action for action in actions}

    def read(answer: object) -> Numbered:
        if isinstance(answer, actions):
            return answer
        action = None
        if isinstance(answer, str):
            action = by_name.get(answer.strip().lower())
        elif isinstance(answer, numbers.Integral) and not isinstance(answer, bool | IntEnum):
            action = by_number.get(int(answer))
        if action is None:
            raise InvalidAction(
                f"{shown(answer)} is not an action. Choose from: {', '.join(by_name)}."
            )
        return action

    return ActionCodec(read, operator.index)
