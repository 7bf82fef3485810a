"""The champion in the course's framework, which tells an agent none of the rules but its speed."""

import random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogbench.worlds.hideseek.agents.champion.board import Terms
from fogbench.worlds.hideseek.agents.champion.player import RouteFollower
from fogbench.worlds.hideseek.maze import DIRECTIONS, FLOOR, UNSEEN, Cell, Move, ahead


class Uninformed:
    """Takes the course's rules for granted, except that it measures how far both sides see."""

    def __init__(self, player: type[RouteFollower], **terms: int) -> None:
        self._player = player(Terms(**terms), random.Random(random.getrandbits(64)))

    def step(self, grid: NDArray[Any], position: Cell, enemy: Cell | None) -> tuple[Move, int]:
        sight = measured_sight(grid, position)
        if sight is not None:
            self._player.terms = self._player.terms._replace(sight=sight)
        return self._player.step(grid, position, enemy)


def measured_sight(grid: NDArray[Any], position: Cell) -> int | None:
    """The length of a ray that no wall cuts short, if there is one. 0 if nothing is unseen."""
    if not (grid == UNSEEN).any():
        return 0
    for move in DIRECTIONS:
        cell, length = ahead(position, move), 0
        while min(cell) >= 0 and np.less(cell, grid.shape).all():
            if grid[cell] == UNSEEN:
                return length
            if grid[cell] != FLOOR:
                break
            cell, length = ahead(cell, move), length + 1
    return None
