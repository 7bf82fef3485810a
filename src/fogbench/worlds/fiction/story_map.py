"""The rooms that an episode visits, laid out by the compass as a player would on paper."""

import math
import textwrap
from collections.abc import Collection, Iterator
from itertools import count, product
from typing import TypeAlias

from fogbench.core.scene import Bounds, Box, Icon, Ink, Label, Path, Piece, Point, Scene, Shape
from fogbench.worlds.fiction.zmachine import game
from fogbench.worlds.fiction.zmachine.commands import COMPASS

Place: TypeAlias = tuple[int, int]

_ROW_HEIGHT = 0.7
_SMALLEST, _LARGEST = 3, 5
"""Of a view that follows the player, in rooms across."""
_WAYS = {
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

_ROOM = Icon("Visited", (Box(0, 0, 0.76, 0.4, Ink.FLOOR, Ink.MUTED, 0.012, rounding=0.06),))
_LATER = Icon("Not found yet", (Box(0, 0, 0.76, 0.4, Ink.FOG, rounding=0.06),))
_HERE = Icon("The player is here", (Box(0, 0, 0.8, 0.44, None, Ink.BLUE, 0.045, rounding=0.08),))


class StoryMap:
    def __init__(self, start: game.Scene) -> None:
        self._places = {start.room_id: (0, 0)}
        self._names = {start.room_id: start.room}
        self._passages: dict[frozenset[int], list[Shape]] = {}

    def add(self, before: int, command: str, after: game.Scene) -> None:
        """Takes a command that led from one room to another."""
        way = command.strip().lower().removeprefix("go ")
        way = _FULL_NAMES.get(way, way)
        if after.room_id not in self._places:
            (x, y), (dx, dy) = (
                self._places[before],
                _WAYS.get(way) or _OFF_THE_COMPASS.get(way, (0, 0)),
            )
            self._places[after.room_id] = self._free_place_near(x + dx, y + dy, (dx, dy))
            self._names[after.room_id] = after.room
        ends = frozenset((before, after.room_id))
        if ends not in self._passages:
            self._passages[ends] = list(self._passage(before, way, after.room_id))

    def whole(self, here: int, visited: Collection[int]) -> Scene:
        """Every room of the episode, with those that lie ahead."""
        shapes = self._shapes(here, self._places, self._passages, visited)
        return Scene(self._bounds(here, self._places, math.inf), shapes)

    def so_far(
        self, here: int, visited: Collection[int], passed: Collection[frozenset[int]]
    ) -> Scene:
        shapes = self._shapes(here, visited, passed, visited)
        return Scene(self._bounds(here, visited, _LARGEST), shapes)

    def _free_place_near(self, x: int, y: int, heading: Place) -> Place:
        taken = set(self._places.values())
        for reach in count():
            square = product(range(-reach, reach + 1), repeat=2)
            if free := [(dx, dy) for dx, dy in square if (x + dx, y + dy) not in taken]:
                dx, dy = min(free, key=lambda step: math.dist(step, heading) + math.hypot(*step))
                break
        return x + dx, y + dy

    def _centre(self, room: int) -> Point:
        x, y = self._places[room]
        return x, y * _ROW_HEIGHT

    def _passage(self, before: int, way: str, after: int) -> Iterator[Shape]:
        (x0, y0), (x1, y1) = self._centre(before), self._centre(after)
        length = math.dist((x0, y0), (x1, y1))
        # A long passage bends, so as not to seem to join the rooms that lie between.
        bend = 0.35 / length if length > 1.3 else 0
        middle = ((x0 + x1) / 2 - (y1 - y0) * bend, (y0 + y1) / 2 + (x1 - x0) * bend)
        yield Path(((x0, y0), middle, (x1, y1)), line=Ink.MUTED, weight=0.018, opacity=0.6)
        if way not in _WAYS:
            yield Label(*middle, textwrap.shorten(way, 16, placeholder="…"), 0.085, Ink.PURPLE)

    def _shapes(
        self,
        here: int,
        rooms: Collection[int],
        passages: Collection[frozenset[int]],
        visited: Collection[int],
    ) -> tuple[Shape, ...]:
        shapes = [shape for ends in passages for shape in self._passages[ends]]
        for room in rooms:
            x, y = self._centre(room)
            lines = textwrap.wrap(self._names[room], 12, max_lines=3, placeholder="…")
            ink = Ink.TEXT if room in visited else Ink.MUTED
            shapes.append(Piece(_ROOM if room in visited else _LATER, x, y))
            shapes += [
                Label(x, y + 0.115 * (row - (len(lines) - 1) / 2), line, 0.095, ink)
                for row, line in enumerate(lines)
            ]
        return (*shapes, Piece(_HERE, *self._centre(here), moves="player"))

    def _bounds(self, here: int, rooms: Collection[int], largest: float) -> Bounds:
        (left, width), (top, height) = (
            _span([self._places[room][axis] for room in rooms], self._places[here][axis], most)
            for axis, most in enumerate((largest, largest + 2))
        )
        return Bounds(left, top * _ROW_HEIGHT, width, height * _ROW_HEIGHT)


def _span(places: list[int], here: int, largest: float) -> tuple[float, float]:
    """Where the view begins along one axis, and its length."""
    low, high = min(places) - 0.5, max(places) + 0.5
    length = max(_SMALLEST, min(high - low, largest))
    if length >= high - low:
        return (low + high - length) / 2, length
    return min(max(low, here - length / 2), high - length), length
