"""Where a story's rooms lie on a map, and how its passages run between them.

Rooms have even coordinates. The points between them are the lanes along which passages run.
"""

import heapq
import math
from collections import ChainMap, Counter
from collections.abc import Collection, Iterable, Sequence
from functools import partial
from itertools import count, product
from typing import NamedTuple, TypeAlias

import numpy as np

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
_ROUNDS = 4
_WRONG_WAY_COST = 4
_CROWDING_COST = 0.7
_TURN_COST = 0.5
_LONGEST_DRAWN = 5
"""In points. The lines of longer routes would tangle."""


class Passage(NamedTuple):
    start: int
    way: str
    end: int

    @classmethod
    def taken(cls, start: int, command: str, end: int) -> "Passage":
        way = " ".join(command.lower().split()).removeprefix("go ")
        return cls(start, _FULL_NAMES.get(way, way), end)


def place_rooms(rooms: Sequence[int], passages: Collection[Passage]) -> dict[int, Place]:
    """Lays the rooms out so that as many passages as possible are short and run the right way.

    A story's geography need not fit on paper, so some passages will not.
    """
    own: dict[int, list[Passage]] = {room: [] for room in rooms}
    for passage in passages:
        own[passage.start].append(passage)
        own[passage.end].append(passage)
    places: dict[int, Place] = {}
    taken: set[Place] = set()
    for room, wanted in _least_squares(rooms, passages).items():
        squares = (_free_around([wanted], reach, taken) for reach in count())
        places[room] = min(next(filter(None, squares)), key=partial(math.dist, wanted))
        taken.add(places[room])

    def misfit(room: int, place: Place) -> float:
        trial = ChainMap({room: place}, places)
        return sum(_misfit(each.way, trial[each.start], trial[each.end]) for each in own[room])

    for _, room in product(range(_ROUNDS), rooms):
        neighbours = [places[end] for each in own[room] for end in (each.start, each.end)]
        choices = [places[room], *_free_around(neighbours, 1, taken)]
        taken.remove(places[room])
        places[room] = min(choices, key=partial(misfit, room))
        taken.add(places[room])
    return places


def _least_squares(rooms: Sequence[int], passages: Collection[Passage]) -> dict[int, Place]:
    """Where the rooms would settle if each passage were a spring. The first stays at the origin."""
    index = {room: at for at, room in enumerate(rooms)}
    stiffness, pull = np.zeros((len(rooms), len(rooms))), np.zeros((len(rooms), 2))
    stiffness[0, 0] = 1
    for start, way, end in passages:
        ends, weight = [index[start], index[end]], _weight(way)
        stiffness[np.ix_(ends, ends)] += weight * np.array([[1, -1], [-1, 1]])
        pull[ends] += weight * np.outer([-1, 1], _heading(way) or (1, 1))
    settled = np.linalg.solve(stiffness, pull).round(6).round().astype(int).tolist()
    return {room: (2 * x, 2 * y) for room, (x, y) in zip(rooms, settled, strict=True)}


def _free_around(centres: Iterable[Place], reach: int, taken: set[Place]) -> list[Place]:
    steps = list(product(range(-2 * reach, 2 * reach + 1, 2), repeat=2))
    return sorted({(x + dx, y + dy) for x, y in centres for dx, dy in steps} - taken)


def _misfit(way: str, start: Place, end: Place) -> float:
    direction = tuple((b > a) - (b < a) for a, b in zip(start, end, strict=True))
    wrong = math.dist(direction, _heading(way) or direction)
    return _weight(way) * (math.dist(start, end) + _WRONG_WAY_COST * wrong)


def _heading(way: str) -> Place | None:
    return HEADINGS.get(way) or _OFF_THE_COMPASS.get(way)


def _weight(way: str) -> float:
    """A command that names no direction, such as one that kills, says little of where rooms lie."""
    return 1 if way in HEADINGS else 0.3 if way in _OFF_THE_COMPASS else 0.02


def is_short(route: Sequence[Place]) -> bool:
    return len(route) <= _LONGEST_DRAWN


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
        if is_short(route):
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
