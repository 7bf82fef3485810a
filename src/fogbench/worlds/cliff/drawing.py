"""The map as a picture: cliffs, the track as far as it is credited, and the agent's window."""

from collections.abc import Iterable, Sequence
from functools import cache

from fogbench.core.capabilities.drawing import BetterMove
from fogbench.core.capabilities.judge import Mistake
from fogbench.core.scene import Bounds, Box, Disc, Icon, Ink, Path, Piece, Scene, Shape, Tiles
from fogbench.core.world import Role
from fogbench.worlds.cliff.board import CELLS, FLOOR, SIDE, Cell
from fogbench.worlds.cliff.rules import MOVES, CliffWorld, State

BOUNDS = Bounds.of_grid(SIDE, SIDE)
# The middle lane, clockwise from (3, 3), as (column, row).
TRACK = (
    *((x, 3) for x in range(3, 8)),
    *((8, y) for y in range(3, 8)),
    *((x, 8) for x in range(8, 3, -1)),
    *((3, y) for y in range(8, 3, -1)),
)

_PEAKS = ((-0.3, 0.18), (-0.1, -0.2), (0.05, 0.06), (0.15, -0.08), (0.3, 0.18))
_GROUND = Icon("", (Box(0, 0, 1, 1, Ink.FLOOR, Ink.GRID, 0.03),))
_CLIFF = Icon("Cliff", (Box(0, 0, 1, 1, Ink.WALL), Path(_PEAKS, Ink.WHITE, opacity=0.16)))
_EXTRA_CLIFF = Icon("Extra cliff", (Box(0, 0, 1, 1, Ink.WALL), Path(_PEAKS, Ink.GOLD)))
_FOG = Icon("Never seen", (Box(0, 0, 1, 1, Ink.FOG), Disc(0, 0, 0.04, Ink.MUTED)))
_REMEMBERED = Icon("", (Box(0, 0, 1, 1, Ink.FOG, opacity=0.55),))
_TO_CREDIT = Icon("Track to credit", (Disc(0, 0, 0.14, None, Ink.MUTED, 0.05),))
_TICK = Path(((-0.12, 0.01), (-0.03, 0.1), (0.13, -0.09)), line=Ink.PAPER, weight=0.06)
_CREDITED = Icon("Credited track", (Disc(0, 0, 0.25, Ink.GREEN), _TICK))
_AGENT = Icon("Agent", (Disc(0, 0, 0.38, Ink.BLUE, Ink.PAPER, 0.07), Disc(0, 0, 0.13, Ink.PAPER)))
_CROSS = (Path(((-0.15, -y), (0.15, y)), line=Ink.PAPER, weight=0.09) for y in (0.15, -0.15))
_FALLEN = Icon("Fell here", (Disc(0, 0, 0.38, Ink.RED, Ink.PAPER, 0.07), *_CROSS))


def draw(
    world: CliffWorld,
    state: State,
    trail: Iterable[Cell] = (),
    seen: frozenset[Cell] | None = None,
) -> Scene:
    """With `seen`, the cells that the window has passed over, it is the agent's view."""
    side = world.rules.obs_side_len
    x, y = _place(state.cell)
    shapes: list[Shape] = [*_bare_map()]
    if seen is None:
        shapes.append(_tiles(_EXTRA_CLIFF, state.layout))
    else:
        shapes += [
            _tiles(_EXTRA_CLIFF, state.layout & seen),
            _tiles(_REMEMBERED, seen - in_window(state.cell, side)),
            _tiles(_FOG, set(CELLS) - seen),
        ]
    visits = list(zip(TRACK, state.visits, strict=True))
    shapes += [
        Path(tuple(map(_place, trail)), line=Ink.BLUE, weight=0.12, opacity=0.5),
        Tiles.at(_TO_CREDIT, SIDE, (place for place, count in visits if not count)),
        Tiles.at(_CREDITED, SIDE, (place for place, count in visits if count)),
        Piece(_window(side), x, y, side, moves="window"),
        Piece(_FALLEN if state.outcome == "fell" else _AGENT, x, y, moves="agent"),
    ]
    return Scene(BOUNDS, tuple(shapes))


def draw_window(cliffs: Sequence[int], side: int) -> Scene:
    """An observation's window alone, which does not say where on the map it lies."""
    cells = {(at % side, at // side): cliff for at, cliff in enumerate(cliffs)}
    shapes = (
        Tiles.at(_GROUND, side, (place for place, cliff in cells.items() if not cliff)),
        Tiles.at(_CLIFF, side, (place for place, cliff in cells.items() if cliff)),
        Piece(_AGENT, side // 2, side // 2),
    )
    return Scene(Bounds.of_grid(side, side), shapes)


def better_move(world: CliffWorld, state: State, role: Role, mistake: Mistake) -> BetterMove:
    return BetterMove(_place(state.cell), _place(state.cell + MOVES[mistake.better]))


@cache
def in_window(centre: Cell, side: int) -> frozenset[Cell]:
    x, y = _place(centre)
    return frozenset(
        cell for cell in CELLS if max(abs(cell % SIDE - x), abs(cell // SIDE - y)) <= side // 2
    )


@cache
def _bare_map() -> tuple[Tiles, Tiles]:
    return _tiles(_GROUND, FLOOR), _tiles(_CLIFF, set(CELLS) - set(FLOOR))


@cache
def _window(side: int) -> Icon:
    return Icon("Window", (Box(0, 0, 1, 1, None, Ink.GOLD, 0.12 / side),))


def _place(cell: Cell) -> tuple[int, int]:
    return cell % SIDE, cell // SIDE


def _tiles(icon: Icon, cells: Iterable[Cell]) -> Tiles:
    return Tiles.at(icon, SIDE, map(_place, cells))
