"""Compiled play of many routes at once, as far as their first meeting.

A meeting is a sighting or a capture. Its worth is the discounted capture that follows from it: 1
for a capture now, and `DISCOUNT` times less for each step of delay. Pacman wants the worth high,
and the Ghost wants it low.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogbench.core.kernels import kernel
from fogbench.worlds.hideseek.agents.champion.board import Cells, Mask, Values
from fogbench.worlds.hideseek.agents.champion.book import Route

DISCOUNT = 0.995
Routes: TypeAlias = NDArray[np.int16]
"""A route in each row."""


class SideTables(NamedTuple):
    """The game as one side has it. Tables are by its own cell and then the enemy's."""

    moves: Cells
    meets: Mask
    worth: Values
    sign: float
    """+1 for Pacman and −1 for the Ghost."""
    outlook: Values
    """At each step, a guess at the worth of an enemy that has not been met yet."""
    effort: float
    """What a move costs. It keeps a route from dodging the very enemies of one sample."""


@kernel
def mean_worth(routes: Routes, enemies: Routes, side: SideTables) -> float:
    """Plays every route against every enemy's."""
    total = 0.0
    steps = enemies.shape[1] - 1
    for route in routes:
        for enemy in enemies:
            worth = side.outlook[steps] * DISCOUNT**steps
            for step in range(1, steps + 1):
                own = route[min(step, len(route) - 1)]
                if side.meets[own, enemy[step]]:
                    worth = side.worth[own, enemy[step]] * DISCOUNT**step
                    break
            total += worth
    return total / (len(routes) * len(enemies))


@kernel
def best_route(start: int, length: int, enemies: Routes, side: SideTables) -> Route:
    """A route of `length` steps that does well against `enemies`, and then stays where it is.

    A beam search: for each step and cell it keeps the best way there, with the enemies that this
    way has yet to meet.
    """
    size, count, steps = len(side.moves), len(enemies), enemies.shape[1] - 1
    banked, unmet = np.full(size, -np.inf), np.ones((size, count), dtype=np.uint8)
    banked[start], left = 0.0, np.full(size, count)
    next_unmet = np.empty_like(unmet)
    came_from = np.zeros((steps + 1, size), dtype=np.int16)
    met_from = [np.flatnonzero(row) for row in side.meets]
    score = banked.copy()
    for step in range(1, steps + 1):
        order, first = _by_cell(enemies[:, step], size)
        scale = side.sign * DISCOUNT**step / count
        next_banked, next_left, score = np.full(size, -np.inf), left.copy(), np.full(size, -np.inf)
        for cell in range(size):
            for index in range(side.moves.shape[1] if step <= length else 1):
                source = side.moves[cell, index]
                if banked[source] == -np.inf or (index and source == cell):
                    continue
                gain, remaining = banked[source] - side.effort * (source != cell), left[source]
                for there in met_from[cell]:
                    for at in range(first[there], first[there + 1]):
                        met = unmet[source, order[at]]
                        gain += met * scale * side.worth[cell, there]
                        remaining -= met
                if gain + scale * remaining * side.outlook[step] > score[cell]:
                    score[cell] = gain + scale * remaining * side.outlook[step]
                    next_banked[cell], next_left[cell] = gain, remaining
                    came_from[step, cell] = source
            if score[cell] > -np.inf:
                _meet(unmet[came_from[step, cell]], next_unmet[cell], met_from[cell], order, first)
        banked, left, unmet, next_unmet = next_banked, next_left, next_unmet, unmet
    return trace_back(came_from, int(score.argmax()))[: length + 1]


@kernel
def _by_cell(cells: NDArray[np.int16], size: int) -> tuple[Cells, Cells]:
    """A counting sort: the enemies on cell `c` are `order[first[c] : first[c + 1]]`."""
    first = np.zeros(size + 2, dtype=np.intp)
    for cell in cells:
        first[cell + 2] += 1
    first = first.cumsum()
    order = np.empty(len(cells), dtype=np.intp)
    for enemy, cell in enumerate(cells):
        order[first[cell + 1]] = enemy
        first[cell + 1] += 1
    return order, first


@kernel
def _meet(
    before: NDArray[np.uint8], after: NDArray[np.uint8], cells: Cells, order: Cells, first: Cells
) -> None:
    for enemy in range(len(before)):
        after[enemy] = before[enemy]
    for cell in cells:
        for at in range(first[cell], first[cell + 1]):
            after[order[at]] = 0


@kernel
def trace_back(came_from: Routes, end: int) -> Route:
    route = np.empty(len(came_from), dtype=np.int16)
    route[-1] = end
    for step in range(len(route) - 1, 0, -1):
        route[step - 1] = came_from[step, route[step]]
    return route
