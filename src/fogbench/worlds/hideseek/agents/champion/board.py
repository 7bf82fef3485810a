"""A maze as arrays over its numbered floor cells, so that NumPy can work on all at once."""

from functools import cached_property, lru_cache
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogbench.worlds.hideseek.maze import DIRECTIONS, Cell, Move

Cells: TypeAlias = NDArray[np.intp]
"""Cells by their numbers."""
Mask: TypeAlias = NDArray[np.bool_]
Values: TypeAlias = NDArray[np.float64]

LONGEST_LINE = 10
"""No plan counts on moving or seeing farther than this, which bounds the work of a move."""


class Terms(NamedTuple):
    """The rules that shape play. The defaults are the course's."""

    speed: int = 2
    sight: int = 5
    """Pacman's. 0 shows everything."""
    capture_distance: int = 2


class Board:
    def __init__(self, floor: Mask, terms: Terms) -> None:
        self.floor, self.terms = floor, terms
        self.places = np.argwhere(floor)
        self.size = len(self.places)
        self.cells = np.arange(self.size)
        self.numbers = np.full(floor.shape, self.size)
        """Each place's cell. A wall has the number `size`, one past the last."""
        self.numbers[floor] = self.cells

    @cached_property
    def walks(self) -> Cells:
        """For each cell, where the Ghost can be a step later. Staying comes first."""
        return self._destinations(1)

    @cached_property
    def dashes(self) -> Cells:
        """The same for Pacman."""
        return self._destinations(self.terms.speed)

    @cached_property
    def rays(self) -> Cells:
        """What Pacman sees, by cell, direction and distance."""
        return self._lines(self.terms.sight)

    def manhattan(self, a: Cells | int, b: Cells | int) -> Cells:
        apart: Cells = np.abs(self.places[a] - self.places[b]).sum(axis=-1)
        return apart

    def caught(self, pacman: Cells | int, ghost: Cells | int) -> Mask:
        return self.manhattan(pacman, ghost) < self.terms.capture_distance

    def sees(self, pacman: Cells, ghost: Cells) -> Mask:
        in_a_ray = (self.rays[pacman] == ghost[..., None, None]).any(axis=(-2, -1))
        seen: Mask = in_a_ray | (pacman == ghost) | (self.terms.sight == 0)
        return seen

    def place(self, cell: int) -> Cell:
        row, column = self.places[cell].tolist()
        return row, column

    def move(self, source: int, destination: int) -> tuple[Move, int]:
        offset = self.places[destination] - self.places[source]
        return Move(tuple(np.sign(offset).tolist())), max(1, int(np.abs(offset).sum()))

    def distances(self, source: int, *, dashing: bool = False) -> Cells:
        """The steps from `source` to each cell, or `size` where there is no way."""
        return _distances(self, source, dashing)

    def _lines(self, length: int) -> Cells:
        """The cells straight ahead in each direction, and `size` from the first wall on."""
        bordered = np.pad(self.numbers, 1, constant_values=self.size)
        places = self.places[:, None] + 1 + np.array([move.value for move in DIRECTIONS])
        ahead = np.vstack([bordered[places[..., 0], places[..., 1]], [self.size] * 4])
        lines = np.empty((self.size, 4, min(length, LONGEST_LINE)), dtype=np.intp)
        reached = self.cells[:, None]
        for distance in range(lines.shape[2]):
            reached = lines[:, :, distance] = ahead[reached, np.arange(4)]
        return lines

    def _destinations(self, speed: int) -> Cells:
        ends = self._lines(speed).reshape(self.size, -1)
        here = self.cells[:, None]
        return np.hstack([here, np.where(ends == self.size, here, ends)])


def board_of(floor: Mask, terms: Terms) -> Board:
    """The same board for the same maze, so that what is cached for it serves many games."""
    return _board(floor.tobytes(), floor.shape, terms)


@lru_cache(maxsize=4)
def _board(floor: bytes, shape: tuple[int, ...], terms: Terms) -> Board:
    return Board(np.frombuffer(floor, dtype=bool).reshape(shape), terms)


@lru_cache(maxsize=4)
def _distances(board: Board, source: int, dashing: bool) -> Cells:
    moves = (board.dashes if dashing else board.walks).tolist()
    unreached = board.size
    steps = [unreached] * board.size
    steps[source] = 0
    reached = [source]
    for cell in reached:
        for near in moves[cell]:
            if steps[near] == unreached:
                steps[near] = steps[cell] + 1
                reached.append(near)
    return np.array(steps)
