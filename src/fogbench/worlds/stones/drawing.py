"""A land as a picture: the bridge so far, the stones, and what the agent means to do."""

from collections.abc import Iterable, Sequence
from functools import lru_cache

from fogbench.core.capabilities.drawing import BetterMove
from fogbench.core.capabilities.judge import Mistake
from fogbench.core.scene import (
    Bounds,
    Box,
    Disc,
    Icon,
    Ink,
    Label,
    Path,
    Piece,
    Scene,
    Shape,
    Tiles,
)
from fogbench.core.world import Role
from fogbench.worlds.stones.land import Cell, Land, bounds
from fogbench.worlds.stones.rules import State, StonesWorld

_MOST_NUMBERED = 30
"""The side of the largest land whose rows and columns have room for numbers."""

_PEBBLE = ((-0.27, 0.05), (-0.17, -0.17), (0.08, -0.23), (0.26, -0.06), (0.22, 0.17), (-0.12, 0.21))
_FLOOR = Icon("Land", (Box(0, 0, 0.96, 0.96, Ink.FLOOR, Ink.GRID, 0.02, rounding=0.12),))
_STONE = Icon("Stone", (Path(_PEBBLE, Ink.MUTED, Ink.TEXT, 0.03),))
_REMEMBERED = Icon("Stone out of view, remembered", (Path((*_PEBBLE, _PEBBLE[0]), line=Ink.MUTED),))
_BRIDGE = Icon("Dropped stone", (Box(0, 0, 0.8, 0.8, Ink.MUTED, Ink.TEXT, 0.03, rounding=0.28),))
_FOG = Icon("Out of view", (Box(0, 0, 1, 1, Ink.BLACK, opacity=0.3),))
_MONSTER = Icon(
    "Monster",
    (
        Path(
            (
                (-0.36, 0),
                (-0.36, -0.42),
                (-0.16, -0.25),
                (0, -0.45),
                (0.16, -0.25),
                (0.36, -0.42),
                (0.36, 0),
            ),
            Ink.PURPLE,
        ),
        Box(0, 0.08, 0.72, 0.6, Ink.PURPLE, rounding=0.2),
        Disc(0, -0.04, 0.15, Ink.WHITE),
        Disc(0, -0.04, 0.07, Ink.BLACK),
        Box(0, 0.23, 0.36, 0.08, Ink.BLACK, rounding=0.04),
    ),
)
_SLAIN = Icon("Monster, killed", (Piece(_BRIDGE, 0, 0), Piece(_MONSTER, 0, 0, 0.7, opacity=0.6)))
_AGENT = Icon("Agent", (Disc(0, 0, 0.36, Ink.BLUE, Ink.PAPER, 0.06),))
_CARRIER = Icon(
    "Agent with a stone", (*_AGENT.figures, Piece(Icon("", (Path(_PEBBLE, Ink.PAPER),)), 0, 0, 0.7))
)
TO_DROP = Icon("Goal: drop a stone", (Box(0, 0, 0.84, 0.84, None, Ink.RED, 0.05, rounding=0.12),))
TO_PICK = Icon("Goal: pick it up", (Disc(0, 0, 0.4, None, Ink.GREEN, 0.06),))
_PLAN = Icon("Plan", (Disc(0, 0, 0.11, Ink.BLUE),))


def draw(world: StonesWorld, state: State, aims: Sequence[Shape] = ()) -> Scene:
    chart = chart_of(world.rules.land)
    return chart.scene(state, [chart.tiles(_STONE, state.stones), *aims])


def draw_view(
    world: StonesWorld, state: State, remembered: Iterable[Cell], aims: Sequence[Shape]
) -> Scene:
    chart, in_view = chart_of(world.rules.land), world.observe(state).stones
    shapes = [
        chart.fog(state.at, world.rules.view_distance),
        chart.tiles(_STONE, in_view),
        chart.tiles(_REMEMBERED, set(remembered) - set(in_view)),
    ]
    return chart.scene(state, [*shapes, *aims])


def better_move(world: StonesWorld, state: State, role: Role, mistake: Mistake) -> BetterMove:
    place, cell = chart_of(world.rules.land).place, mistake.better.taken_at(state.at).cell
    return BetterMove(place(state.at), place(cell), mistake.target and place(mistake.target))


class Chart:
    """A land with a rim of water. North is up."""

    def __init__(self, land: Land) -> None:
        columns, rows = bounds([*land.cells, land.monster])
        self._monster = land.monster
        self._columns = range(columns.start - 1, columns.stop + 1)
        self._rows = range(rows.stop, rows.start - 2, -1)
        width, height = len(self._columns), len(self._rows)
        self._bounds = Bounds(-1, -0.5, width + 0.5, height + 0.5)
        # An agent stands on the same few cells in cycle after cycle.
        self.fog = lru_cache(maxsize=256)(self._fog)
        self._ground: list[Shape] = [
            Box((width - 1) / 2, (height - 1) / 2, width, height, Ink.WATER),
            self.tiles(_FLOOR, land.cells),
        ]
        if max(width, height) <= _MOST_NUMBERED:
            self._ground += [
                *(
                    Label(at, height - 0.22, str(x), 0.32, Ink.MUTED)
                    for at, x in enumerate(self._columns)
                ),
                *(Label(-0.76, at, str(y), 0.32, Ink.MUTED) for at, y in enumerate(self._rows)),
            ]

    def scene(self, state: State, shapes: Sequence[Shape]) -> Scene:
        monster = _SLAIN if self._monster in state.dropped else _MONSTER
        return Scene(
            self._bounds,
            (
                *self._ground,
                self.tiles(_BRIDGE, state.dropped),
                self.tiles(monster, [self._monster]),
                *shapes,
                Piece(_CARRIER if state.holding else _AGENT, *self.place(state.at), moves="agent"),
            ),
        )

    def tiles(self, icon: Icon, cells: Iterable[Cell]) -> Tiles:
        shown = (cell for cell in cells if cell[0] in self._columns and cell[1] in self._rows)
        return Tiles.at(icon, len(self._columns), map(self.place, shown))

    def goals(self, icon: Icon, cells: Sequence[Cell], ink: Ink) -> list[Shape]:
        """Each is numbered by its turn."""
        shapes: list[Shape] = [self.tiles(icon, cells)]
        for turn, (column, row) in enumerate(map(self.place, cells), start=1):
            x, y = column + 0.38, row - 0.38
            shapes += [Disc(x, y, 0.2, ink), Label(x, y, str(turn), 0.27, Ink.PAPER)]
        return shapes

    def plan(self, cells: Sequence[Cell]) -> list[Shape]:
        route = Path(tuple(map(self.place, cells)), line=Ink.BLUE, weight=0.07)
        return [route, self.tiles(_PLAN, cells[1:])]

    def place(self, cell: Cell) -> tuple[int, int]:
        return cell[0] - self._columns.start, self._rows.start - cell[1]

    def _fog(self, at: Cell, view_distance: int) -> Tiles:
        x, y = at
        reach = min(view_distance - 1, len(self._columns) + len(self._rows))
        diamond = (
            (x + east, y + north)
            for north in range(-reach, reach + 1)
            for east in range(abs(north) - reach, reach - abs(north) + 1)
        )
        in_view = self.tiles(_FOG, diamond)
        everywhere = 2 ** (len(self._columns) * len(self._rows)) - 1
        return in_view._replace(cells=everywhere - in_view.cells)


chart_of = lru_cache(maxsize=4)(Chart)
