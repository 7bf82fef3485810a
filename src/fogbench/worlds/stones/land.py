"""The map: cells, land and the paths over it."""

from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TypeAlias

Cell: TypeAlias = tuple[int, int]

START: Cell = (1, 1)
MAX_SIDE = 500
"""The land and the monster must fit in a square of this side."""
_PATH_LENGTHS_KEPT = 250_000


def neighbours(cell: Cell) -> tuple[Cell, Cell, Cell, Cell]:
    """East, west, north and south. Ties between paths are broken in this order."""
    x, y = cell
    return (x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)


def distance(a: Cell, b: Cell) -> int:
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


def written(*cells: Cell) -> str:
    """Such as "(2,1) (3,1)"."""
    return " ".join(f"({x},{y})" for x, y in cells)


def bounds(cells: Iterable[Cell]) -> tuple[range, range]:
    """The columns and rows of the smallest rectangle around the cells."""
    xs, ys = zip(*cells, strict=True)
    return range(min(xs), max(xs) + 1), range(min(ys), max(ys) + 1)


@dataclass(frozen=True)
class Land:
    """The map. Every cell that is not in `cells` is water, without bounds.

    >>> Land(((1, 1), (2, 1)), monster=(4, 1)).path_lengths((1, 1))
    {(1, 1): 0, (2, 1): 1}
    """

    cells: tuple[Cell, ...]
    """In the file's order, on which a Prolog agent's ties depend."""
    monster: Cell

    @cached_property
    def dry(self) -> frozenset[Cell]:
        return frozenset(self.cells)

    def path_lengths(self, origin: Cell, dropped: tuple[Cell, ...] = ()) -> Mapping[Cell, int]:
        """The fewest moves from `origin` to each cell that land and dropped stones lead to.

        The nearest cells come first.
        """
        return self._remembered_search(origin, dropped)

    @cached_property
    def _remembered_search(self) -> Callable[[Cell, tuple[Cell, ...]], Mapping[Cell, int]]:
        return lru_cache(max(8, _PATH_LENGTHS_KEPT // len(self.cells)))(self._search)

    def _search(self, origin: Cell, dropped: tuple[Cell, ...]) -> Mapping[Cell, int]:
        walkable = self.dry.union(dropped)
        lengths, queue = {origin: 0}, [origin]
        for cell in queue:
            for neighbour in neighbours(cell):
                if neighbour in walkable and neighbour not in lengths:
                    lengths[neighbour] = lengths[cell] + 1
                    queue.append(neighbour)
        return lengths

    def __reduce__(self) -> tuple[type["Land"], tuple[object, ...]]:
        # What has been remembered stays in this process.
        return Land, (self.cells, self.monster)
