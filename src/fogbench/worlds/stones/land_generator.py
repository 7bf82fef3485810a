"""Lands that need no file: the default one, and archipelagos from a seed."""

from itertools import product

from fogbench.core.seeds import Rng, derive_seed
from fogbench.worlds.stones.land import START, Cell, Land, neighbours

_PLOT = 5
"""Each island has a square plot of this side, whose last row and column stay water."""
_WALK = 40


def drawn_land(picture: str) -> Land:
    """The land in a picture of `#` (land), `M` and `~` (water), whose bottom left is (1,1)."""
    marks = {
        (x, y): mark
        for y, row in enumerate(reversed(picture.split()), start=1)
        for x, mark in enumerate(row, start=1)
    }
    (monster,) = (cell for cell, mark in marks.items() if mark == "M")
    return Land(tuple(cell for cell, mark in marks.items() if mark == "#"), monster)


DEFAULT_LAND = drawn_land("""
    ~###~~#~M
    ####~###~
    ~##~~###~
    ~~~~~~~~~
    ###~~##~#
    ####~####
    ###~~~###
    #####~~#~
    ####~~~~~
""")


def generate_land(seed: int, size: int = 10) -> Land:
    """Islands within 0 to `size` - 1, with the monster in the far corner."""
    rng = Rng(derive_seed(seed, "land"))
    sides = [range(low, min(low + _PLOT - 1, size)) for low in range(0, size, _PLOT)]
    monster = (size - 1, size - 1)
    cells: set[Cell] = set()
    for columns, rows in product(sides, sides):
        plot = list(product(columns, rows))
        cell = START if START in plot else rng.choice(plot)
        for _ in range(_WALK):
            cells.add(cell)
            cell = rng.choice([near for near in neighbours(cell) if near in plot] or [cell])
    return Land(tuple(sorted(cells - {monster})), monster)
