"""Where the enemy may be, in many games at once. An exported policy has a copy of this file."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogbench.worlds.hideseek.maze import FLOOR, WALL, Cell

_LEAST_CHANCE = 1e-20
"""Keeps the least likely cells of a long game from rounding to nothing."""


class EnemyMap:
    """The chance that the enemy is on each cell, if it picks each of its actions by chance.

    Whatever the enemy really does, it is never on a cell whose chance is 0. A cell counts as floor
    until it is seen to be a wall.
    """

    def __init__(self, size: int, shape: Cell, starts: Sequence[Cell], speed: int) -> None:
        height, width = shape
        # With a row and a column of wall added, a move is a shift along the flattened map.
        self._chances = np.zeros((size, height + 1, width + 1), np.float32)
        self._floor = np.zeros(self._chances.shape, np.bool_)
        self._strides = (-width - 1, width + 1, -1, 1)
        self._speed, self._longest_line = speed, min(speed, max(shape))
        self._first = np.zeros(self._chances.shape[1:], np.float32)
        self._first[tuple(np.transpose(starts))] = 1

    @property
    def maps(self) -> NDArray[np.float32]:
        return self._chances[:, :-1, :-1]

    def start(self, worlds: NDArray[Any], seen: Mapping[str, NDArray[Any]]) -> None:
        self._floor[worlds, :-1, :-1] = seen["grid"][worlds] != WALL
        self._look(worlds, self._first * self._floor[worlds], seen)

    def update(
        self, worlds: NDArray[Any], actions: NDArray[Any], seen: Mapping[str, NDArray[Any]]
    ) -> None:
        self._floor[worlds, :-1, :-1] &= seen["grid"][worlds] != WALL
        floor = self._floor[worlds]
        before = self._chances[worlds]
        before = np.maximum(before, (before > 0) * np.float32(_LEAST_CHANCE)) * floor
        after = self._after_enemy_move(before.ravel(), floor.ravel())
        self._look(worlds, after.reshape(floor.shape), seen)

    def _after_enemy_move(self, before: NDArray[Any], floor: NDArray[Any]) -> NDArray[Any]:
        """The sum over the enemy's actions. One that meets a wall ends in front of it."""
        total = before.copy()
        for stride in self._strides:
            open_ahead, reached = np.roll(floor, -stride), before
            for _ in range(self._longest_line):
                moving = reached * open_ahead
                reached = reached - moving + np.roll(moving, stride)
                total += reached
            if self._speed > self._longest_line:
                total += reached * (self._speed - self._longest_line)
        return total

    def _look(
        self, worlds: NDArray[Any], chances: NDArray[Any], seen: Mapping[str, NDArray[Any]]
    ) -> None:
        out_of_sight = self._floor[worlds]
        out_of_sight[:, :-1, :-1] &= seen["grid"][worlds] != FLOOR
        chances *= out_of_sight
        rows, columns = seen["enemy"][worlds].T
        (found,) = np.nonzero(rows >= 0)
        chances[found] = 0
        chances[found, rows[found], columns[found]] = 1
        # A submission is not told where the enemy starts, so its guess can be proved wrong.
        lost = ~chances.any(axis=(1, 2))
        chances[lost] = out_of_sight[lost]
        self._chances[worlds] = chances / chances.sum(axis=(1, 2), keepdims=True)
