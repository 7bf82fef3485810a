"""Actions: the statement's, which name a cell, and 13 that are relative to the agent."""

import operator
import re
from enum import IntEnum
from functools import lru_cache
from typing import Any, Literal, NamedTuple, TypeAlias

from fogbench.core.actions import ActionCodec, enum_codec, shown
from fogbench.core.faults import InvalidAction
from fogbench.core.options import Json
from fogbench.worlds.stones.land import Cell, neighbours

Verb: TypeAlias = Literal["move", "pick", "drop"]
VERBS: tuple[Verb, ...] = ("move", "pick", "drop")
_TOO_FAR = 10**9
"""No cell is so far out, and a much longer number could not even be put in a message."""
_WRITTEN = re.compile(r"\s*([a-z]+)\(\s*(-?[0-9]{1,9})\s*,\s*(-?[0-9]{1,9})\s*\)\s*")


class Action(NamedTuple):
    """To move to a cell, pick a stone up from it or drop one on it.

    >>> print(Action("move", (2, 1)))
    move(2,1)
    """

    verb: Verb
    cell: Cell

    def __str__(self) -> str:
        return f"{self.verb}({self.cell[0]},{self.cell[1]})"

    def taken_at(self, at: Cell) -> "Action":
        return self


class RelativeAction(IntEnum):
    """East is x+1, and north is y+1."""

    STAY = 0
    MOVE_EAST = 1
    MOVE_WEST = 2
    MOVE_NORTH = 3
    MOVE_SOUTH = 4
    PICK_EAST = 5
    PICK_WEST = 6
    PICK_NORTH = 7
    PICK_SOUTH = 8
    DROP_EAST = 9
    DROP_WEST = 10
    DROP_NORTH = 11
    DROP_SOUTH = 12

    def __str__(self) -> str:
        return self.name.lower()

    def taken_at(self, at: Cell) -> Action:
        if self is RelativeAction.STAY:
            return Action("move", at)
        verb, direction = divmod(self - 1, 4)
        return Action(VERBS[verb], neighbours(at)[direction])


AnyAction: TypeAlias = Action | RelativeAction
_RELATIVE = enum_codec(RelativeAction)


def read_action(answer: Any) -> AnyAction:
    """Takes an `Action`, `("move", 2, 1)`, `"move(2,1)"`, or a relative action's name or number."""
    try:
        if type(answer) is Action:
            verb, (x, y) = answer
            is_plain = type(x) is type(y) is int and type(answer.cell) is tuple
            if verb in VERBS and is_plain and abs(x) + abs(y) < _TOO_FAR:
                return answer
        if isinstance(answer, tuple | list):
            verb, (x, y) = answer if len(answer) == 2 else (answer[0], answer[1:])
            return _action(verb, operator.index(x), operator.index(y))
        if isinstance(answer, str) and (written := _WRITTEN.fullmatch(answer)):
            return _action(written[1], int(written[2]), int(written[3]))
        return _RELATIVE.read(answer)
    except (TypeError, ValueError, IndexError):
        raise InvalidAction(
            f"{shown(answer)} is not an action. Give move(X,Y), pick(X,Y) or drop(X,Y) "
            f"with whole numbers, or one of: {', '.join(map(str, RelativeAction))}."
        ) from None


def _action(verb: str, x: int, y: int) -> Action:
    if abs(x) + abs(y) >= _TOO_FAR:
        raise ValueError
    return Action(VERBS[VERBS.index(verb)], (x, y))


@lru_cache(maxsize=4096)
def _write_action(action: AnyAction) -> Json:
    return str(action)


ACTIONS: ActionCodec[AnyAction] = ActionCodec(read_action, _write_action)
