"""The rooms that an episode visits, drawn by the compass as a player would on paper."""

import math
import textwrap
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

from fogbench.core.scene import Bounds, Box, Figure, Icon, Ink, Label, Path, Piece, Point, Scene
from fogbench.core.text import shortened
from fogbench.worlds.fiction.map_layout import (
    HEADINGS,
    Passage,
    Place,
    Router,
    is_short,
    place_rooms,
)
from fogbench.worlds.fiction.zmachine import game
from fogbench.worlds.fiction.zmachine.commands import COMPASS

_COLUMN_WIDTH, _ROW_HEIGHT = 1.25, 0.85
_WIDTH, _HEIGHT = 0.76, 0.4
"""Of a room."""
_LANE_WIDTH = 0.045
_SMALLEST, _LARGEST = 3, 4
"""Of a view that follows the player, in rooms across."""

_ROOM = Icon("Visited", (Box(0, 0, _WIDTH, _HEIGHT, Ink.FLOOR, Ink.MUTED, 0.012, rounding=0.06),))
_LATER = Icon("Not found yet", (Box(0, 0, _WIDTH, _HEIGHT, Ink.FOG, rounding=0.06),))
_HERE = Icon("The player is here", (Box(0, 0, 0.8, 0.44, None, Ink.BLUE, 0.045, rounding=0.08),))


class StoryMap:
    """The map of a story's scenes, each of which followed the command at the same place."""

    def __init__(self, scenes: Sequence[game.Scene], commands: Sequence[str]) -> None:
        self._rooms = [scene.room_id for scene in scenes]
        self._taken = {
            index: Passage.taken(start, commands[index], end)
            for index, (start, end) in enumerate(pairwise(self._rooms), start=1)
            if start != end
        }
        names = {scene.room_id: scene.room for scene in scenes}
        self._places = place_rooms([*names], dict.fromkeys(self._taken.values()))
        self._found: dict[int, int] = {}
        self._names: dict[int, Piece] = {}
        for index, scene in enumerate(scenes):
            if self._found.setdefault(scene.room_id, index) == index:
                self._names[scene.room_id] = _name(scene.room, self._places[scene.room_id])
        self._passages: dict[Passage, _DrawnPassage] = {}
        router, lanes = Router(self._places), dict[frozenset[Place], int]()
        for index, passage in self._taken.items():
            if passage not in self._passages:
                route = router.route(passage)
                crowd = max(1, *(router.crowding[point] for point in route[1:-1]))
                lane = lanes.setdefault(frozenset(route), crowd - 1)
                self._passages[passage] = _DrawnPassage(
                    index, passage.way, names[passage.end], route, lane
                )

    def whole(self, index: int) -> Scene:
        """Every room of the episode, with those that lie ahead of the scene at this index."""
        return self._scene(index, math.inf, math.inf)

    def so_far(self, index: int) -> Scene:
        return self._scene(index, index, _LARGEST)

    def _scene(self, index: int, until: float, largest: float) -> Scene:
        rooms = [room for room, found in self._found.items() if found <= until]
        passages = [drawn for drawn in self._passages.values() if drawn.found <= until]
        shapes = [drawn.line for drawn in passages]
        if index in self._taken:
            shapes.append(self._passages[self._taken[index]].just_taken)
        for room in rooms:
            icon = _ROOM if self._found[room] <= index else _LATER
            shapes += [Piece(icon, *_point(self._places[room])), self._names[room]]
        here = self._places[self._rooms[index]]
        shapes.append(Piece(_HERE, *_point(here), moves="player"))
        shapes += [drawn.label for drawn in passages if drawn.label]
        return Scene(_bounds(here, [self._places[room] for room in rooms], largest), tuple(shapes))


class _DrawnPassage:
    """An arrow. Unless it runs straight in its compass direction, a label names the way.

    A long one is only a stub that names its goal, except in the step in which it is taken.
    """

    def __init__(self, found: int, way: str, goal: str, route: Sequence[Place], lane: int) -> None:
        self.found = found
        # Passages that share a lane lie side by side in it.
        aside = _LANE_WIDTH * (0, 1, -1, 2, -2)[lane % 5]
        inner = [(x + aside, y + aside) for x, y in map(_point, route[1:-1])]
        points = (_wall(route[0], inner[0]), *inner, _wall(route[-1], inner[-1]))
        short = is_short(route)
        self.line = _piece(*_arrow(points if short else points[:2], Ink.MUTED, 0.014))
        self.just_taken = _piece(*_arrow(points, Ink.BLUE, 0.03))
        straight = all(
            (x1 - x0, y1 - y0) == HEADINGS.get(way) for (x0, y0), (x1, y1) in pairwise(route)
        )
        word = COMPASS[way].upper() if way in HEADINGS else way
        label = _label(
            [word] if short else [f"{word} to", *textwrap.wrap(goal, 11)[:2]], *points[:2]
        )
        self.label = None if straight and short else _piece(*label)


def _arrow(points: Sequence[Point], ink: Ink, weight: float) -> Iterator[Figure]:
    yield Path(tuple(points), line=ink, weight=weight)
    (x0, y0), (x, y) = points[-2:]
    back = math.atan2(y0 - y, x0 - x)
    barbs = [(x + 0.09 * math.cos(back + t), y + 0.09 * math.sin(back + t)) for t in (-0.4, 0.4)]
    yield Path(((x, y), *barbs), ink)


def _label(lines: Sequence[str], door: Point, towards: Point) -> Iterator[Figure]:
    lines = [shortened(line, 14) for line in lines]
    along = 0.55 if len(lines) == 1 else 1
    x, y = (start + along * (end - start) for start, end in zip(door, towards, strict=True))
    width, height = 0.042 * max(map(len, lines)) + 0.05, 0.08 * len(lines) + 0.02
    yield Box(x, y, width, height, Ink.PAPER, rounding=0.04, opacity=0.9)
    for row, line in enumerate(lines):
        yield Label(x, y + 0.08 * (row - (len(lines) - 1) / 2), line, 0.072, Ink.PURPLE)


def _name(name: str, place: Place) -> Piece:
    x, y = _point(place)
    lines = textwrap.wrap(name, 12, max_lines=3, placeholder="…")
    top = y - 0.115 * (len(lines) - 1) / 2
    return _piece(*(Label(x, top + 0.115 * row, line, 0.095) for row, line in enumerate(lines)))


def _piece(*figures: Figure) -> Piece:
    """Figures as one shape, which keeps a long episode's replay small."""
    return Piece(Icon("", figures), 0, 0)


def _point(place: Place) -> Point:
    return place[0] * _COLUMN_WIDTH / 2, place[1] * _ROW_HEIGHT / 2


def _wall(room: Place, towards: Point) -> Point:
    """Where a line from the room's centre leaves it."""
    x, y = _point(room)
    dx, dy = towards[0] - x, towards[1] - y
    reach = 1 / max(abs(dx) / (_WIDTH / 2), abs(dy) / (_HEIGHT / 2))
    return x + dx * reach, y + dy * reach


def _bounds(here: Place, rooms: Collection[Place], largest: float) -> Bounds:
    (left, width), (top, height) = (
        _span([room[axis] / 2 for room in rooms], here[axis] / 2, most)
        for axis, most in enumerate((largest, largest + 1))
    )
    across, down = _COLUMN_WIDTH, _ROW_HEIGHT
    return Bounds(left * across, top * down, width * across, height * down)


def _span(places: list[float], here: float, largest: float) -> tuple[float, float]:
    """Where the view begins along one axis, and its length."""
    low, high = min(places) - 0.7, max(places) + 0.7
    length = max(_SMALLEST, min(high - low, largest))
    if length >= high - low:
        return (low + high - length) / 2, length
    return min(max(low, here - length / 2), high - length), length
