"""The best way to finish a lap, from anywhere and for every layout, if the layout were known."""

from collections.abc import Sequence
from functools import cache
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogbench.worlds.cliff.board import (
    CELLS,
    CREDITS,
    FLOOR,
    SIDE,
    TRACK_LENGTH,
    Cell,
    Layout,
    all_layouts,
    is_cliff,
)
from fogbench.worlds.cliff.rules import MOVES, Action

Numbers: TypeAlias = NDArray[np.int64]

WALKS = (Action.UP, Action.RIGHT, Action.DOWN, Action.LEFT)
NO_LAP = 1 << 28
"""The price of what cannot lead to a lap."""
_STEP_BITS = 8
"""A price's low bits count its steps."""


class LapProgress(NamedTuple):
    cell: Cell
    credited: frozenset[int] = frozenset()

    def after(self, action: Action) -> "LapProgress":
        cell = self.cell + MOVES[action]
        return LapProgress(cell, self.credited.union(CREDITS[cell])) if cell in CREDITS else FALLEN

    @property
    def is_lap(self) -> bool:
        return len(self.credited) == TRACK_LENGTH


FALLEN = LapProgress(0)


class Prices(NamedTuple):
    """The weights that an agent puts on steps and on cost."""

    step: int
    cliff_nearby: int


def steps_of(price: Numbers) -> Numbers:
    return price % (1 << _STEP_BITS)


def cliffs_of(price: Numbers, prices: Prices) -> Numbers:
    """The cliffs passed on a lap of this price, each counted for every step beside it."""
    return ((price >> _STEP_BITS) - prices.step * steps_of(price)) // prices.cliff_nearby


def cliff_maps(layouts: Sequence[Layout]) -> tuple[NDArray[np.bool_], Numbers]:
    """By cell and layout: whether it is a cliff, and the cliffs in the 3×3 square around it."""
    cliffs = np.array([[is_cliff(layout, cell) for layout in layouts] for cell in CELLS])
    shifts = [across + down * SIDE for across in (-1, 0, 1) for down in (-1, 0, 1)]
    return cliffs, np.sum([np.roll(cliffs, shift, axis=0) for shift in shifts], axis=0)


class _Layouts:
    """Only one of each eight layouts is solved, as the rest are its turns and reflections."""

    def __init__(self, extra_cliffs: int) -> None:
        solved: dict[Layout, int] = {}
        symmetries, columns = [], []
        for layout in all_layouts(extra_cliffs):
            images = [sorted(symmetry[cell] for cell in layout) for symmetry in _SYMMETRIES]
            symmetries.append(images.index(min(images)))
            columns.append(solved.setdefault(frozenset(min(images)), len(solved)))
        self._symmetries, self._columns = np.array(symmetries), np.array(columns)
        self.solved = list(solved)

    def after_walks(self, table: NDArray[Any], progress: LapProgress, layouts: Numbers) -> Numbers:
        """Reads a table where each walk leads, by walk and index of `all_layouts`."""
        graph = _graph()
        images = graph.images[graph.following[graph.numbers[progress]]]
        found = table[images[:, self._symmetries[layouts]], self._columns[layouts]]
        return np.asarray(found, np.int64)


_layouts = cache(_Layouts)


class LapTable:
    def __init__(self, extra_cliffs: int, prices: Prices) -> None:
        self._layouts = _layouts(extra_cliffs)
        self._table = _solve(_graph(), self._layouts.solved, prices)

    def prices(self, progress: LapProgress, layouts: Numbers) -> Numbers:
        """The price of each walk and the best lap after it, by walk and index of `all_layouts`."""
        return self._layouts.after_walks(self._table, progress, layouts)


class ReachTable:
    """How much of the track can be credited in so many steps, where a lap may be out of reach."""

    def __init__(self, extra_cliffs: int) -> None:
        self._layouts, graph = _layouts(extra_cliffs), _graph()
        cliffs, _ = cliff_maps(self._layouts.solved)
        self._standing = ~cliffs[[progress.cell for progress in graph.numbers]]
        credited = np.array([len(progress.credited) for progress in graph.numbers], np.int8)
        self._by_steps = [credited[:, None] * self._standing]
        self._settled = False

    def credits(self, progress: LapProgress, layouts: Numbers, steps: int) -> Numbers:
        """The most parts credited after each walk and `steps` more. It is 0 for a fall."""
        while len(self._by_steps) <= steps and not self._settled:
            last = self._by_steps[-1]
            further = np.maximum(last, last[_graph().following].max(axis=1) * self._standing)
            self._settled = np.array_equal(further, last)
            self._by_steps.append(further)
        table = self._by_steps[min(steps, len(self._by_steps) - 1)]
        return self._layouts.after_walks(table, progress, layouts)


lap_table = cache(LapTable)
reach_table = cache(ReachTable)


class _Graph(NamedTuple):
    """The 11,000 or so cases of progress, numbered."""

    numbers: dict[LapProgress, int]
    following: Numbers
    """By number and walk."""
    images: Numbers
    """By number and symmetry."""


def _symmetries() -> list[list[Cell]]:
    grid = np.arange(len(CELLS)).reshape(SIDE, SIDE)
    return [np.rot90(side, turns).ravel().tolist() for side in (grid, grid.T) for turns in range(4)]


_SYMMETRIES = _symmetries()


@cache
def _graph() -> _Graph:
    found = [FALLEN, *map(LapProgress, FLOOR)]
    numbers = {progress: number for number, progress in enumerate(found)}
    following = []
    for progress in found:
        is_over = progress == FALLEN or progress.is_lap
        reached = [FALLEN if is_over else progress.after(walk) for walk in WALKS]
        for new in reached:
            if new not in numbers:
                numbers[new] = len(found)
                found.append(new)
        following.append([numbers[new] for new in reached])

    crediting_only = {tracks[0]: cell for cell, tracks in CREDITS.items() if len(tracks) == 1}
    images = []
    for symmetry in _SYMMETRIES:
        track_image = {track: CREDITS[symmetry[cell]][0] for track, cell in crediting_only.items()}
        arcs = {arc: frozenset(track_image[t] for t in arc) for arc in {p.credited for p in found}}
        images.append([numbers.get((symmetry[cell], arcs[arc]), 0) for cell, arc in found])  # type: ignore[call-overload]
    return _Graph(numbers, np.array(following), np.array(images).T)


def _solve(graph: _Graph, layouts: list[Layout], prices: Prices) -> NDArray[np.int32]:
    """By progress and layout: the price of the step that led there, and of the best lap after."""
    cliffs, around = cliff_maps(layouts)
    on_floor = (prices.step + prices.cliff_nearby * around << _STEP_BITS) + 1
    by_cell = np.where(cliffs, NO_LAP, on_floor).astype(np.int32)
    cells = np.array([progress.cell for progress in graph.numbers])
    credited = np.array([len(progress.credited) for progress in graph.numbers])
    table = np.where((credited == TRACK_LENGTH)[:, None], by_cell[cells], np.int32(NO_LAP))
    # Credits are never lost, so value iteration can settle one count of them at a time.
    for count in reversed(range(1, TRACK_LENGTH)):
        unsettled = level = np.flatnonzero(credited == count)
        while len(unsettled):
            best = table[graph.following[unsettled]].min(axis=1) + by_cell[cells[unsettled]]
            improved = np.zeros(len(table), np.bool_)
            improved[unsettled] = (best < table[unsettled]).any(axis=1)
            table[unsettled] = np.minimum(best, NO_LAP)
            unsettled = level[improved[graph.following[level]].any(axis=1)]
    return table
