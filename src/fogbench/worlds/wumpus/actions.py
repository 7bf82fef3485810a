"""The actions of Wumpus World, and how an agent's answer is read as one."""

import operator
from collections.abc import Iterator
from contextlib import suppress
from enum import EnumType, IntEnum
from typing import Any

from fogbench.core.actions import ActionCodec, enum_codec
from fogbench.core.faults import InvalidAction


class _WithoutClimb(EnumType):
    """Agents pick from `list(Action)`, so it holds only the actions that every variant allows."""

    def __iter__(cls) -> Iterator[Any]:
        return (action for name, action in cls._member_map_.items() if name != "CLIMB")

    def __len__(cls) -> int:
        return len(cls._member_map_) - 1


class Action(IntEnum, metaclass=_WithoutClimb):
    """The actions. `LEFT` and `RIGHT` turn on the spot.

    Only the variants `uci` and `holder` have `CLIMB`, so a loop over this class leaves it out.
    `Rules.actions` lists all that may be played.

    >>> int(Action.GRAB), len(Action), int(Action.CLIMB)
    (3, 5, 5)
    """

    FORWARD = 0
    LEFT = 1
    RIGHT = 2
    GRAB = 3
    SHOOT = 4
    CLIMB = 5


FORWARD, LEFT, RIGHT, GRAB, SHOOT, CLIMB = Action.__members__.values()


class _Climb(IntEnum):
    CLIMB = Action.CLIMB.value


_read_common = enum_codec(Action).read
_read_climb = enum_codec(_Climb).read


def _read(answer: object) -> Action:
    if isinstance(answer, Action):
        return answer
    try:
        return _read_common(answer)
    except InvalidAction as refusal:
        with suppress(InvalidAction):
            return Action(_read_climb(answer))
        raise InvalidAction(f"{refusal} The variants uci and holder also have climb.") from None


ACTIONS = ActionCodec(_read, operator.index)
