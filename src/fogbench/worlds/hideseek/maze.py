"""A maze, and how one moves and sees in it."""

from collections import deque
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property, lru_cache
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Cell: TypeAlias = tuple[int, int]
"""(row, column), from the top left corner."""
Grid: TypeAlias = NDArray[np.int8]

UNSEEN, FLOOR, WALL = -1, 0, 1
MAX_SIDE = 101
MAX_CELLS = 1_000
"""The largest speed, sight or capture distance. It is past the side of any maze."""


class Move(Enum):
    """A direction. Its value is the change in row and column.

    >>> Move.UP.value
    (-1, 0)
    """

    UP = (-1, 0)
    DOWN = (1, 0)
    LEFT = (0, -1)
    RIGHT = (0, 1)
    STAY = (0, 0)


DIRECTIONS = (Move.UP, Move.DOWN, Move.LEFT, Move.RIGHT)


@dataclass(frozen=True)
class Maze:
    rows: tuple[str, ...]
    """`#` is a wall and `.` floor. `P` and `G` are floor, where Pacman and the Ghost start."""

    def __reduce__(self) -> tuple[Any, ...]:
        # What is cached below is quicker to work out again than to send.
        return Maze, (self.rows,)

    @property
    def height(self) -> int:
        return len(self.rows)

    @property
    def width(self) -> int:
        return len(self.rows[0])

    @cached_property
    def floor(self) -> frozenset[Cell]:
        return frozenset(cell for cell, mark in self._marks() if mark != "#")

    @cached_property
    def pacman_start(self) -> Cell:
        return next(cell for cell, mark in self._marks() if mark == "P")

    @cached_property
    def ghost_start(self) -> Cell:
        return next(cell for cell, mark in self._marks() if mark == "G")

    @cached_property
    def grid(self) -> Grid:
        """1 for a wall and 0 for floor. It is read-only."""
        grid = np.array([[mark == "#" for mark in row] for row in self.rows], dtype=np.int8)
        grid.flags.writeable = False
        return grid

    @cached_property
    def neighbours(self) -> Mapping[Cell, list[Cell]]:
        return {
            cell: [near for move in DIRECTIONS for near in self.ray(cell, move, 1)]
            for cell in self.floor
        }

    def ray(self, cell: Cell, move: Move, length: int) -> list[Cell]:
        """Up to `length` cells in a straight line from `cell`, as far as the first wall."""
        cells: list[Cell] = []
        while len(cells) < length and (cell := ahead(cell, move)) in self.floor:
            cells.append(cell)
        return cells

    def walk(self, cell: Cell, move: Move, cells: int = 1) -> Cell:
        """Where a move ends. Walking into a wall means staying."""
        return [cell, *self.ray(cell, move, cells)][-1]

    def in_sight(self, cell: Cell, sight: int) -> frozenset[Cell]:
        """The floor seen from a cell: itself and four rays. A sight of 0 shows everything."""
        if sight == 0:
            return self.floor
        return frozenset([cell]).union(*(self.ray(cell, move, sight) for move in DIRECTIONS))

    def walls_in_sight(self, cell: Cell, sight: int) -> list[Cell]:
        """The walls that the four rays meet."""
        ends = [ahead(self.walk(cell, move, sight - 1), move) for move in DIRECTIONS]
        return [end for end in ends if end not in self.floor and self.contains(end)]

    def contains(self, cell: Cell) -> bool:
        return 0 <= cell[0] < self.height and 0 <= cell[1] < self.width

    def distances(self, source: Cell) -> Mapping[Cell, int]:
        """The length of the shortest path to every cell that can be reached from `source`."""
        return _breadth_first(self, source)

    def _marks(self) -> Iterator[tuple[Cell, str]]:
        for row, marks in enumerate(self.rows):
            for column, mark in enumerate(marks):
                yield (row, column), mark


def ahead(cell: Cell, move: Move) -> Cell:
    rows, columns = move.value
    return cell[0] + rows, cell[1] + columns


def manhattan(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


@lru_cache(maxsize=256)
def _breadth_first(maze: Maze, source: Cell) -> Mapping[Cell, int]:
    distances = {source: 0}
    frontier = deque([source])
    while frontier:
        cell = frontier.popleft()
        for near in maze.neighbours[cell]:
            if near not in distances:
                distances[near] = distances[cell] + 1
                frontier.append(near)
    return distances
