"""The map: its cells, its fixed cliffs and the track."""

from functools import cache
from itertools import combinations
from typing import TypeAlias

Cell: TypeAlias = int
"""row × 12 + column, counted from the top left."""
Layout: TypeAlias = frozenset[Cell]
"""Where the extra cliffs are."""

SIDE = 12
CELLS = range(SIDE * SIDE)
TRACK_LENGTH = 20
MAX_EXTRA_CLIFFS = 2

# The track is the middle lane, numbered clockwise from (3, 3). These are the track cells credited
# by standing in rows and columns 2 to 9. A dash is a cliff, as is all that lies further out.
_CREDIT_MAP = """
     0   0   1         2   3   4        5   5
     0   0   1         2   3   4        5   5
    19  19  19,0,1     2   3   4,5,6    6   6
    18  18  18         -   -   7        7   7
    17  17  17         -   -   8        8   8
    16  16  14,15,16  13  12   9,10,11  9   9
    15  15  14        13  12  11       10  10
    15  15  14        13  12  11       10  10
"""

CREDITS: dict[Cell, tuple[int, ...]] = {
    row * SIDE + column: tuple(map(int, entry.split(",")))
    for row, line in enumerate(_CREDIT_MAP.strip().splitlines(), start=2)
    for column, entry in enumerate(line.split(), start=2)
    if entry != "-"
}
FLOOR: tuple[Cell, ...] = tuple(CREDITS)


@cache
def all_layouts(extra_cliffs: int) -> tuple[Layout, ...]:
    return tuple(map(frozenset, combinations(FLOOR, extra_cliffs)))


def is_cliff(layout: Layout, cell: Cell) -> bool:
    return cell not in CREDITS or cell in layout


def window(layout: Layout, centre: Cell, side: int) -> bytearray:
    """The square around a cell, row by row: 1 for a cliff and for what is off the map."""
    without_extras, floor = _plain_window(centre, side)
    seen = bytearray(without_extras)
    for cliff in layout:
        if cliff in floor:
            seen[floor[cliff]] = 1
    return seen


def cliffs_around(layout: Layout, cell: Cell) -> int:
    """The cliffs in the 3×3 square."""
    return 9 - len(_FLOOR_AROUND[cell] - layout)


@cache
def floor_in_window(centre: Cell, side: int) -> dict[Cell, int]:
    """The floor cells that a window shows, each with its place in the window."""
    top, left = (coordinate - side // 2 for coordinate in divmod(centre, SIDE))
    return {
        cell: (cell // SIDE - top) * side + (cell % SIDE - left)
        for cell in FLOOR
        if 0 <= cell // SIDE - top < side and 0 <= cell % SIDE - left < side
    }


@cache
def _plain_window(centre: Cell, side: int) -> tuple[bytes, dict[Cell, int]]:
    """The window with no extra cliffs, and the floor in it."""
    floor = floor_in_window(centre, side)
    places = set(floor.values())
    return bytes(place not in places for place in range(side * side)), floor


_FLOOR_AROUND = {cell: frozenset(floor_in_window(cell, 3)) for cell in FLOOR}
