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
    """How a world reads an agent's answer as an action, and writes an action as JSON.

    >>> commands = fogbench.ActionCodec(read=lambda answer: str(answer).lower(), write=str)
    >>> commands.write(commands.read("North"))
    'north'
    """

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
    """Makes the codec for a fixed list of actions.

    Args:
        actions: An `IntEnum`. An agent may answer with a member, its name or its number.

    Returns:
        A codec that writes numbers. Its `read` raises `InvalidAction` for any other answer.

    >>> from enum import IntEnum
    >>> codec = fogbench.enum_codec(IntEnum("Door", ["LEFT", "RIGHT"]))
    >>> codec.read("right"), codec.write(codec.read(1))
    (<Door.RIGHT: 2>, 1)
    """
    by_name = {action.name.lower(): action for action in actions}
    by_number = {action.value: action for action in actions}

    def read(answer: object) -> Numbered:
        if isinstance(answer, actions):
            return answer
        if type(answer) is int and answer in by_number:  # As in a replay, which must be quick.
            return by_number[answer]
        if getattr(answer, "shape", None) in ((), (1,)) and hasattr(answer, "item"):
            answer = answer.item()  # Trained policies answer with an array or a tensor.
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
