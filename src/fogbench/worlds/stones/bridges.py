"""The minimal bridges: where the fewest stones make a path from the start to the monster."""

from collections import deque
from functools import lru_cache

from fogbench.worlds.stones.land import START, Cell, Land, bounds, neighbours

_UNKNOWN, _BORDER = -1, -2


class Bridges:
    """Every minimal drop list of a land, found in time proportional to the map's area."""

    def __init__(self, land: Land) -> None:
        self._land = land
        self._stones_needed = _StonesNeeded(land)
        self.length = self._stones_needed[START]
        """The stones in a minimal drop list, with the one for the monster."""

    def next_drops(self, last: Cell = START) -> list[Cell]:
        """Where a minimal bridge can go on after its drop at `last`."""
        ground, queue, shore = {last}, [last], set()
        needed = self._stones_needed[last]
        for cell in queue:
            for neighbour in neighbours(cell):
                needed_there = self._stones_needed[neighbour]
                if neighbour not in self._land.dry:
                    if needed_there == needed - 1:
                        shore.add(neighbour)
                elif needed_there == needed and neighbour not in ground:
                    ground.add(neighbour)
                    queue.append(neighbour)
        return sorted(shore)

    def greatest(self) -> list[Cell]:
        """The drop list that is greatest, compared cell by cell. It ends on the monster."""
        path = [START]
        while path[-1] != self._land.monster:
            path.append(max(self.next_drops(path[-1])))
        return path[1:]


@lru_cache(maxsize=4)
def greatest_bridge(land: Land) -> tuple[Cell, ...]:
    return tuple(Bridges(land).greatest())


class _StonesNeeded:
    """How many more stones reach the monster from each cell, for an agent standing on it.

    No minimal bridge leaves the rectangle around the land and the monster. Its cells are numbered
    row by row, inside a border, because a dict of them grows slower per cell with the map.
    """

    def __init__(self, land: Land) -> None:
        columns, rows = bounds([*land.cells, land.monster])
        self._width = len(columns) + 2
        self._corner = columns.start - 1, rows.start - 1
        edge, row = [_BORDER] * self._width, [_BORDER, *[_UNKNOWN] * len(columns), _BORDER]
        self._needed = edge + row * len(rows) + edge
        self._water = bytearray([True]) * len(self._needed)
        for cell in land.cells:
            self._water[self._number(cell)] = False
        self._search_from(self._number(land.monster))

    def __getitem__(self, cell: Cell) -> int:
        return self._needed[self._number(cell)]

    def _number(self, cell: Cell) -> int:
        return (cell[1] - self._corner[1]) * self._width + cell[0] - self._corner[0]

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
