"""Where a story's rooms lie on a map, and how its passages run between them.

Rooms have even coordinates. The points between them are the lanes along which passages run.
"""

import heapq
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple, TypeAlias

from fogbench.worlds.fiction.zmachine.commands import COMPASS

Place: TypeAlias = tuple[int, int]

HEADINGS = {
    "north": (0, -1),
    "east": (1, 0),
    "south": (0, 1),
    "west": (-1, 0),
    "northeast": (1, -1),
    "southeast": (1, 1),
    "southwest": (-1, 1),
    "northwest": (-1, -1),
}
_OFF_THE_COMPASS = {"up": (1, -1), "down": (-1, 1)}
_FULL_NAMES = {short: name for name, short in COMPASS.items()}
_CROWDING_COST = 3
_TURN_COST = 0.5


class Passage(NamedTuple):
    start: int
    way: str
    end: int

    @classmethod
    def taken(cls, start: int, command: str, end: int) -> "Passage":
        way = " ".join(command.lower().split()).removeprefix("go ")
        return cls(start, _FULL_NAMES.get(way, way), end)


def place_rooms(first: int, passages: Iterable[Passage]) -> dict[int, Place]:
    """Each room lies in the direction by which it was found. Others move aside to make way."""
    places = {first: (0, 0)}
    for start, way, end in passages:
        if end in places:
            continue
        (x, y), taken = places[start], set(places.values())
        headings = [_OFF_THE_COMPASS.get(way, (1, 0)), *HEADINGS.values()]
        if way in HEADINGS:
            headings = [HEADINGS[way]]
        free = [(dx, dy) for dx, dy in headings if (x + 2 * dx, y + 2 * dy) not in taken]
        dx, dy = (free or headings)[0]
        if not free:
            # Whole rows or columns move, so every room keeps its side of every other.
            axis, sign = (0, dx) if dx else (1, dy)
            for room, place in places.items():
                if (place[axis] - (x, y)[axis]) * sign > 0:
                    places[room] = (place[0] + 2 * dx, place[1] + 2 * dy * axis)
        places[end] = x + 2 * dx, y + 2 * dy
    return places


class Router:
    """Finds each passage a route that leaves by its own side of the room, and crosses no room."""

    def __init__(self, places: dict[int, Place]) -> None:
        self._places = places
        self._rooms = set(places.values())
        self._routes: dict[tuple[int, int], list[list[Place]]] = {}
        self.crowding: Counter[Place] = Counter()
        """How many routes pass through each point."""

    def route(self, passage: Passage) -> list[Place]:
        """The points from the centre of one room to that of the other."""
        start, end = self._places[passage.start], self._places[passage.end]
        headings = [HEADINGS[passage.way]] if passage.way in HEADINGS else HEADINGS.values()
        doors = [(start[0] + dx, start[1] + dy) for dx, dy in headings]
        # The way back shares the line of the way there, if it leaves by the same door.
        for known in self._routes.get((passage.start, passage.end), []):
            if known[1] in doors:
                return known
        route = [start, *self._search(start, doors, end), end]
        self._routes.setdefault((passage.start, passage.end), []).append(route)
        self._routes.setdefault((passage.end, passage.start), []).append(route[::-1])
        self.crowding.update(route[1:-1])
        return route

    def _search(self, start: Place, doors: Sequence[Place], end: Place) -> list[Place]:
        """A* search, which prefers straight lines and empty lanes."""
        queue: list[tuple[float, float, list[Place]]] = []

        def extend(cost: float, points: list[Place], to: Place) -> None:
            (x, y), before = points[-1], points[max(-2, -len(points))]
            turns = len(points) > 1 and (2 * x - before[0], 2 * y - before[1]) != to
            cost += math.dist((x, y), to) + _TURN_COST * turns
            cost += _CROWDING_COST * self.crowding[to]
            heapq.heappush(queue, (cost + math.dist(to, end), cost, [*points, to]))

        for door in doors:
            extend(0, [start], door)
        beside_end = set(product(range(end[0] - 1, end[0] + 2), range(end[1] - 1, end[1] + 2)))
        done = set(self._rooms)
        while True:
            _, cost, points = heapq.heappop(queue)
            x, y = point = points[-1]
            if point == end:
                return points[1:-1]
            if point in done:
                continue
            done.add(point)
            if point in beside_end:
                extend(cost, points, end)
            for near in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)):
                if near not in done:
                    extend(cost, points, near)
