"""The things in a cave."""

import math

from fogbench.core.scene import Box, Disc, Icon, Ink, Label, Path, Piece
from fogbench.worlds.wumpus.board import DIRECTIONS, Direction


def _wave(across: float, upright: bool, ink: Ink) -> Path:
    wave = [(along / 20, across + 0.07 * math.sin(along * 0.7)) for along in range(-8, 9)]
    return Path(tuple((y, x) if upright else (x, y) for x, y in wave), line=ink, weight=0.09)


def _agent(facing: Direction) -> Icon:
    dx, dy = facing[0], -facing[1]
    dart = [(0.27, 0), (-0.19, 0.21), (-0.08, 0), (-0.19, -0.21)]
    points = tuple((on * dx - side * dy, on * dy + side * dx) for on, side in dart)
    return Icon("Agent", (Disc(0, 0, 0.42, Ink.BLUE, Ink.PAPER, 0.06), Path(points, Ink.PAPER)))


def _cross(x: float, y: float, arm: float, ink: Ink, weight: float) -> tuple[Path, ...]:
    return tuple(
        Path(((x - arm, y - lean), (x + arm, y + lean)), line=ink, weight=weight)
        for lean in (arm, -arm)
    )


_BODY: tuple[Box | Disc | Path, ...] = (
    Path(((-0.34, -0.12), (-0.38, -0.45), (-0.1, -0.28)), Ink.PURPLE),
    Path(((0.34, -0.12), (0.38, -0.45), (0.1, -0.28)), Ink.PURPLE),
    Box(0, 0.05, 0.78, 0.72, Ink.PURPLE, rounding=0.28),
    Box(0, 0.21, 0.46, 0.17, Ink.BLACK, rounding=0.07),
    *(Path(((x - 0.05, 0.125), (x + 0.05, 0.125), (x, 0.24)), Ink.WHITE) for x in (-0.11, 0.11)),
    *(Disc(x, -0.07, 0.11, Ink.WHITE) for x in (-0.15, 0.15)),
)
_SPARKLE = tuple(
    (reach * math.cos(turn * math.pi / 4), reach * math.sin(turn * math.pi / 4))
    for turn, reach in enumerate([0.48, 0.17] * 4)
)

ROOM = Icon("", (Box(0, 0, 0.95, 0.95, Ink.FLOOR, Ink.GRID, 0.012, rounding=0.07),))
UNVISITED = Icon("Not visited", (Box(0, 0, 0.95, 0.95, Ink.FOG, rounding=0.07),))
AGENT = {facing: _agent(facing) for facing in DIRECTIONS}
PIT = Icon("Pit", (Disc(0, 0, 0.42, Ink.WALL, Ink.MUTED, 0.05), Disc(0, 0.05, 0.33, Ink.BLACK)))
WUMPUS = Icon("Wumpus", (*_BODY, *(Disc(x, -0.05, 0.05, Ink.BLACK) for x in (-0.13, 0.13))))
_SLAIN = Icon(
    "",
    (
        *_BODY,
        *_cross(-0.15, -0.07, 0.05, Ink.BLACK, 0.04),
        *_cross(0.15, -0.07, 0.05, Ink.BLACK, 0.04),
    ),
)
DEAD_WUMPUS = Icon("Dead wumpus", (Piece(_SLAIN, 0, 0, opacity=0.5),))
GOLD = Icon(
    "Gold",
    tuple(
        Path(
            (
                (x - 0.15, y - 0.13),
                (x + 0.15, y - 0.13),
                (x + 0.22, y + 0.13),
                (x - 0.22, y + 0.13),
            ),
            Ink.GOLD,
            Ink.BLACK,
            0.025,
        )
        for x, y in ((-0.23, 0.16), (0.23, 0.16), (0, -0.12))
    ),
)
BREEZE = Icon("Breeze", tuple(_wave(y, False, Ink.BLUE) for y in (-0.25, 0, 0.25)))
STENCH = Icon("Stench", tuple(_wave(x, True, Ink.PURPLE) for x in (-0.25, 0, 0.25)))
GLITTER = Icon("Glitter", (Path(_SPARKLE, Ink.GOLD, Ink.BLACK, 0.025),))
DEATH = Icon(
    "Died here", (Disc(0, 0, 0.42, Ink.RED, Ink.PAPER, 0.06), *_cross(0, 0, 0.16, Ink.PAPER, 0.1))
)
SAFE = Icon("Known to be safe", (Box(0, 0, 0.92, 0.92, None, Ink.GREEN, 0.035, rounding=0.06),))
MISTAKE = Icon("Avoidable risk", (Disc(0, 0, 0.48, Ink.RED), Label(0, 0, "??", 0.58, Ink.PAPER)))
