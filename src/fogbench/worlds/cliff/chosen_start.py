"""An episode whose start or extra cliffs the user has chosen, with `reset(options=...)`."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fogbench.core.errors import InputError
from fogbench.core.options import Kind, read_value
from fogbench.core.seeds import Rng
from fogbench.worlds.cliff.board import FLOOR, MAX_EXTRA_CLIFFS, SIDE, Cell, Layout
from fogbench.worlds.cliff.rules import CliffWorld, State, random_start

_ON_THE_FLOOR = (
    "as an index or (row, column): rows and columns 2 to 9, less the cliffs at their centre"
)


def chosen_start(world: CliffWorld, rng: Rng, options: Mapping[str, Any]) -> State:
    """What `state` and `extra_cliffs` leave open is drawn as usual."""
    cell, cliffs = options.get("state"), options.get("extra_cliffs")
    if cell is not None:
        cell = read_value("state", _FLOOR_CELL, cell)
    if cliffs is None:
        layout = world.next_layout(rng, [other for other in FLOOR if other != cell])
    else:
        layout = read_value("extra_cliffs", _LAYOUT, cliffs)
    if cell in layout:
        raise InputError(
            f"state cannot be {cell}, which is one of the extra cliffs {sorted(layout)}. "
            "It must be a floor cell."
        )
    return world.start_at(layout, random_start(layout, rng) if cell is None else cell)


def _read_floor_cell(value: Any) -> Cell:
    numbers = np.asarray(value)
    if numbers.dtype.kind not in "iu":
        raise TypeError
    if numbers.shape == (2,) and 0 <= numbers[1] < SIDE:
        cell = int(numbers[0]) * SIDE + int(numbers[1])
    else:
        cell = numbers.item()
    if cell not in FLOOR:
        raise ValueError
    return cell


def _read_layout(value: Any) -> Layout:
    if len(value) > MAX_EXTRA_CLIFFS:
        raise ValueError
    layout = frozenset(map(_read_floor_cell, value))
    if len(layout) < len(value):
        raise ValueError
    return layout


_FLOOR_CELL = Kind(f"a floor cell and no cliff, {_ON_THE_FLOOR}", _read_floor_cell)
_LAYOUT = Kind(
    f"a list of at most {MAX_EXTRA_CLIFFS} different floor cells, each {_ON_THE_FLOOR}",
    _read_layout,
)
