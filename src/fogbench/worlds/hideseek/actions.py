"""An action, and the forms in which an agent may give one."""

import re
from typing import Any, NamedTuple

import numpy as np

from fogbench.core.actions import ActionCodec, shown
from fogbench.core.faults import InvalidAction
from fogbench.core.options import Json
from fogbench.worlds.hideseek.maze import DIRECTIONS, MAX_CELLS, Move


class Action(NamedTuple):
    """A move in a straight line.

    >>> Action(Move.LEFT, cells=2).cells
    2
    """

    move: Move
    cells: int = 1
    """Only Pacman may go more than one."""


_NAMES = {move: move.name.lower() for move in Move}
_MOVES = {name: move for move, name in _NAMES.items()}
_WRITTEN = re.compile(r"\s*([A-Za-z]+) +([0-9]{1,4})\s*")


def all_actions(speed: int) -> list[Action]:
    """The five moves of one cell in `Move`'s order, then the four directions at each greater."""
    longer = [Action(move, cells) for cells in range(2, speed + 1) for move in DIRECTIONS]
    return [Action(move) for move in Move] + longer


def read_action(answer: Any) -> Action:
    """Takes a `Move` or its name, alone or paired with a number of cells, or `"up 2"`."""
    move, cells = answer if isinstance(answer, tuple | list) and len(answer) == 2 else (answer, 1)
    if isinstance(answer, str) and (written := _WRITTEN.fullmatch(answer)):
        move, cells = written[1], int(written[2])
    if isinstance(move, str):
        move = _MOVES.get(move.strip().lower())
    is_count = isinstance(cells, int | np.integer) and abs(int(cells)) <= MAX_CELLS
    if isinstance(move, Move) and is_count:
        return Action(move, int(cells))
    raise InvalidAction(
        f"{shown(answer)} is not an action. Choose from: {', '.join(_MOVES)}. "
        'Pacman may add a number of cells, up to its speed, as in ("up", 2).'
    )


def action_words(action: Action) -> str:
    """Such as "up" or "up 2"."""
    return _NAMES[action.move] + (f" {action.cells}" if action.cells > 1 else "")


def write_action(action: Action) -> Json:
    name = _NAMES[action.move]
    return name if action.cells == 1 else [name, action.cells]


ACTIONS = ActionCodec(read_action, write_action)
