"""The minimal bridges: where the fewest stones make a path from the start to the monster."""

from array import array
from collections import deque
from functools import lru_cache
from itertools import chain

from fogbench.worlds.stones.land import START, Cell, Land

_UNKNOWN, _BORDER = -1, -2


class Bridges:
    """Every minimal drop list of a land, found in time proportional to the map's area.

    No minimal bridge leaves the rectangle around the land and the monster. Its cells are numbered
    row by row, inside a border, because a dict of them grows slower per cell with the map. It does
    without NumPy, which would double the size of each isolated agent's process.
    """

    def __init__(self, land: Land) -> None:
        self._monster = land.monster
        # One pass, since the cells of a large land lie all over the memory.
        flat = array("q", chain(chain.from_iterable(land.cells), land.monster))
        xs, ys = flat[::2], flat[1::2]
        self._left, self._bottom = min(xs) - 1, min(ys) - 1
        self._width, rows = max(xs) - self._left + 2, max(ys) - self._bottom
        edge, row = [_BORDER] * self._width, [_BORDER, *[_UNKNOWN] * (self._width - 2), _BORDER]
        self._needed = edge + row * rows + edge
        """How many more stones reach the monster from each cell, for an agent standing on it."""
        self._water = bytearray([True]) * len(self._needed)
        origin = self._number((0, 0))
        for x, y in zip(xs[:-1], ys[:-1], strict=True):
            self._water[origin + y * self._width + x] = False
        self._search_from(self._number(land.monster))
        self.length = self._needed[self._number(START)]
        """The stones in a minimal drop list, with the one for the monster."""

    def next_drops(self, last: Cell = START) -> list[Cell]:
        """Where a minimal bridge can go on after its drop at `last`."""
        needed, water, width = self._needed, self._water, self._width
        start = self._number(last)
        ground, queue, shore = {start}, [start], set()
        for cell in queue:
            for neighbour in (cell + 1, cell - 1, cell + width, cell - width):
                if water[neighbour]:
                    if needed[neighbour] == needed[start] - 1:
                        shore.add(neighbour)
                elif needed[neighbour] == needed[start] and neighbour not in ground:
                    ground.add(neighbour)
                    queue.append(neighbour)
        return sorted((cell % width + self._left, cell // width + self._bottom) for cell in shore)

    def greatest(self) -> list[Cell]:
        """The drop list that is greatest, compared cell by cell. It ends on the monster."""
        path = [START]
        while path[-1] != self._monster:
            path.append(max(self.next_drops(path[-1])))
        return path[1:]

    def _number(self, cell: Cell) -> int:
        return (cell[1] - self._bottom) * self._width + cell[0] - self._left

    def _search_from(self, monster: int) -> None:
        """Breadth first. Land is free, and so jumps the queue."""
        needed, water, width = self._needed, self._water, self._width
        needed[monster], queue = 0, deque([monster])
        while queue:
            cell = queue.popleft()
            for neighbour in (cell + 1, cell - 1, cell + width, cell - width):
                if needed[neighbour] == _UNKNOWN:
                    needed[neighbour] = needed[cell] + water[cell]
                    if water[neighbour]:
                        queue.append(neighbour)
                    else:
                        queue.appendleft(neighbour)


@lru_cache(maxsize=4)
def greatest_bridge(land: Land) -> tuple[Cell, ...]:
    return tuple(Bridges(land).greatest())
