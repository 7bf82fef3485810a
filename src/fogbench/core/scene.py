"""A picture as data: the browser's viewer, GIFs and Gymnasium all show the same scenes.

One unit is the side of a cell. The centre of the cell in column c and row r is at (c, r), and y
grows downwards. Shapes are values, so a replay stores each one once however often it recurs.

>>> from fogbench import scene
>>> coin = scene.Disc(x=1, y=0, radius=0.3, fill=scene.Ink.GOLD)
>>> scene.Scene(scene.Bounds.of_grid(columns=2, rows=1), (coin,)).bounds.width
2
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from enum import StrEnum, auto
from typing import Literal, NamedTuple, TypeAlias

Point: TypeAlias = tuple[float, float]


class Ink(StrEnum):
    """A colour by its purpose. Each theme gives it a value. Let no meaning rest on it alone."""

    PAPER = auto()
    FLOOR = auto()
    GRID = auto()
    FOG = auto()
    WALL = auto()
    WATER = auto()
    TEXT = auto()
    MUTED = auto()
    BLACK = auto()
    WHITE = auto()
    BLUE = auto()
    GREEN = auto()
    GOLD = auto()
    RED = auto()
    PURPLE = auto()


class Box(NamedTuple):
    """A rectangle about the centre (x, y)."""

    x: float
    y: float
    width: float
    height: float
    fill: Ink | None = None
    line: Ink | None = None
    weight: float = 0.04
    rounding: float = 0
    opacity: float = 1


class Disc(NamedTuple):
    x: float
    y: float
    radius: float
    fill: Ink | None = None
    line: Ink | None = None
    weight: float = 0.04
    opacity: float = 1


class Path(NamedTuple):
    """A line through points. With a fill it is closed."""

    points: tuple[Point, ...]
    fill: Ink | None = None
    line: Ink | None = None
    weight: float = 0.04
    opacity: float = 1


class Label(NamedTuple):
    x: float
    y: float
    text: str
    size: float = 0.3
    fill: Ink = Ink.TEXT
    align: Literal["start", "middle", "end"] = "middle"


Figure: TypeAlias = Box | Disc | Path | Label


@dataclass(frozen=True, eq=False)
class Icon:
    """Figures that fit the cell about (0, 0). Make each once. Named ones are listed in the key."""

    name: str
    figures: tuple["Figure | Piece", ...]


class Piece(NamedTuple):
    """An icon in one place."""

    icon: Icon
    x: float
    y: float
    scale: float = 1
    opacity: float = 1
    moves: str = ""
    """Pieces that have the same word here are one thing, which glides from step to step."""


class Tiles(NamedTuple):
    """An icon in many cells of a grid."""

    icon: Icon
    columns: int
    cells: int
    """Bit `row * columns + column` is set for each. A tournament draws millions of these sets."""

    @classmethod
    def at(cls, icon: Icon, columns: int, places: Iterable[tuple[int, int]]) -> "Tiles":
        """The icon at each (column, row)."""
        return cls(icon, columns, sum({1 << (row * columns + column) for column, row in places}))

    def pieces(self) -> Iterator[Piece]:
        for cell in range(self.cells.bit_length()):
            if self.cells >> cell & 1:
                yield Piece(self.icon, cell % self.columns, cell // self.columns)


Shape: TypeAlias = Figure | Piece | Tiles


class Bounds(NamedTuple):
    left: float
    top: float
    width: float
    height: float

    @classmethod
    def of_grid(cls, columns: int, rows: int, margin: float = 0) -> "Bounds":
        return cls(-0.5 - margin, -0.5 - margin, columns + 2 * margin, rows + 2 * margin)


class Scene(NamedTuple):
    bounds: Bounds
    shapes: tuple[Shape, ...]
    """From back to front."""
