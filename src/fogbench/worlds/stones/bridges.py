"""The minimal bridges: where the fewest stones make a path from the start to the monster."""

from collections import deque
from functools import lru_cache

from fogbench.worlds.stones.land import START, Cell, Land, bounds, neighbours


class Bridges:
    """Every minimal drop list of a land, found in time proportional to the map's area."""

    def __init__(self, land: Land) -> None:
        self._land = land
        self._stones_needed = _stones_needed(land)
        self.length = self._stones_needed[START]
        """The stones in a minimal drop list, with the one for the monster."""

    def next_drops(self, last: Cell = START) -> list[Cell]:
        """Where a minimal bridge can go on after its drop at `last`."""
        ground, queue, shore = {last}, [last], set()
        needed = self._stones_needed[last]
        for cell in queue:
            for neighbour in neighbours(cell):
                needed_there = self._stones_needed.get(neighbour)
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


def _stones_needed(land: Land) -> dict[Cell, int]:
    """How many more stones reach the monster from each cell, for an agent standing on it.

    A breadth-first search back from the monster, in which land is free and so jumps the queue.
    No minimal bridge leaves the rectangle around the land and the monster.
    """
    columns, rows = bounds([*land.cells, land.monster])
    needed, queue = {land.monster: 0}, deque([land.monster])
    while queue:
        cell = queue.popleft()
        for neighbour in neighbours(cell):
            if neighbour not in needed and neighbour[0] in columns and neighbour[1] in rows:
                needed[neighbour] = needed[cell] + (cell not in land.dry)
                if neighbour in land.dry:
                    queue.appendleft(neighbour)
                else:
                    queue.append(neighbour)
    return needed
