"""The best reply to a mix of routes, by the steps until the capture.

Two routes are followed to their first meeting, and a table says how many steps remain from there.
A seeker's route may end first. It then goes to one more cell, past the board's last, from which
it meets every hider at a high price: its play after the book is not trusted.
"""

from typing import NamedTuple

import numpy as np

from fogbench.core.kernels import kernel
from fogbench.worlds.hideseek.agents.champion.board import Cells, Mask, Values
from fogbench.worlds.hideseek.agents.champion.book import Route
from fogbench.worlds.hideseek.agents.champion.training.simulator import Routes

_DECISIVE_STEPS = 16
"""Most enemies are met within these, so the search is narrower after them."""
_NOTHING = 1e-9
_EFFORT = 1e-4
"""What a move costs the Ghost, so that it stays still where nothing is to be gained."""


class Outlook(NamedTuple):
    """The game as one side has it. Tables are by the enemy's cell and then its own."""

    moves: Cells
    meets: Mask
    remaining: Values
    """The steps from a meeting to the capture."""
    sign: float
    """+1 for Pacman, which wants few steps, and −1 for the Ghost."""
    unmet: float
    """The steps that remain if two routes run out without a meeting."""


@kernel
def steps_against(route: Route, enemies: Routes, side: Outlook) -> Values:
    """The game's length against each enemy. The routes are all as long."""
    steps = np.full(len(enemies), len(route) - 1 + side.unmet)
    for enemy in range(len(enemies)):
        for step in range(1, len(route)):
            if side.meets[enemies[enemy, step], route[step]]:
                steps[enemy] = step + side.remaining[enemies[enemy, step], route[step]]
                break
    return steps


@kernel
def best_reply(
    beginning: Route, enemies: Routes, chances: Values, side: Outlook, guess: float, width: int
) -> Route:
    """A route with this beginning, which ends when it has met every enemy or is as long as theirs.

    A beam search: for each step and cell it keeps the `width` best ways there that have met
    different enemies. To compare them, it takes an enemy not yet met to last `guess` more steps.
    """
    moves, meets, remaining, sign, _ = side
    slots, count, last = len(moves) * width, len(enemies), enemies.shape[1] - 1
    # Slot `cell * width + n` holds a way to the cell: the steps banked from the enemies that it
    # has met, the chance of the others, and which those are.
    banked, left, score = np.zeros(slots), np.zeros(slots), np.full(slots, np.inf)
    unmet, next_unmet = np.ones((slots, count), np.bool_), np.ones((slots, count), np.bool_)
    left[beginning[0] * width], score[beginning[0] * width] = chances.sum(), 0
    met_from = [np.flatnonzero(row[: len(moves)]) for row in meets]
    came_from = np.zeros((last + 1, slots), np.int32)
    best, best_step, best_source, best_cell = np.inf, 0, 0, 0
    for step in range(1, last + 1):
        met, met_count = _met_on_each_cell(enemies[:, step], met_from, len(moves))
        ahead = step + (guess if step < last else side.unmet)
        room = width if step < len(beginning) + _DECISIVE_STEPS else max(width // 8, min(width, 2))
        live = np.flatnonzero(score < np.inf)
        next_banked, next_left, score = np.zeros(slots), np.zeros(slots), np.full(slots, np.inf)
        for source in live:
            here = source // width
            for index in range(moves.shape[1]):
                cell = moves[here, index]
                if (index and cell == here) or (step < len(beginning) and cell != beginning[step]):
                    continue
                cost, rest = banked[source] + _EFFORT * (sign < 0 and index > 0), left[source]
                for at in range(met_count[cell]):
                    enemy = met[cell, at]
                    chance = chances[enemy] * unmet[source, enemy]
                    cost += sign * chance * (step + remaining[enemies[enemy, step], cell])
                    rest -= chance
                hoped = cost + sign * rest * ahead
                if rest < _NOTHING or step == last:
                    if hoped < best:
                        best, best_step, best_source, best_cell = hoped, step, int(source), cell
                elif sign < 0 or cost + rest * (step + 1) < best:
                    slot = _slot_to_beat(cell * width, room, rest, next_left, score)
                    if hoped < score[slot]:
                        next_banked[slot], next_left[slot], score[slot] = cost, rest, hoped
                        came_from[step, slot] = source
        kept = np.flatnonzero(score < np.inf)
        if not len(kept):
            break
        _carry_unmet(kept, width, came_from[step], unmet, next_unmet, met, met_count)
        banked, left, unmet, next_unmet = next_banked, next_left, next_unmet, unmet
    return _trace_back(came_from, width, best_step, best_source, best_cell)


@kernel
def _met_on_each_cell(enemy_cells: Route, met_from: list[Cells], size: int) -> tuple[Routes, Cells]:
    met, counts = np.empty((size, len(enemy_cells)), np.int16), np.zeros(size, np.intp)
    for enemy in range(len(enemy_cells)):
        for cell in met_from[enemy_cells[enemy]]:
            met[cell, counts[cell]] = enemy
            counts[cell] += 1
    return met, counts


@kernel
def _slot_to_beat(first: int, width: int, rest: float, left: Values, score: Values) -> int:
    """The slot of a way that has as much chance left, and so the same enemies; or the worst."""
    worst = first
    for slot in range(first, first + width):
        if abs(left[slot] - rest) < _NOTHING / 1000:
            return slot
        if score[slot] > score[worst]:
            worst = slot
    return worst


@kernel
def _carry_unmet(
    slots: Cells, width: int, sources: Cells, before: Mask, after: Mask, met: Routes, counts: Cells
) -> None:
    for slot in slots:
        source, target, cell = before[sources[slot]], after[slot], slot // width
        for enemy in range(len(source)):
            target[enemy] = source[enemy]
        for at in range(counts[cell]):
            target[met[cell, at]] = False


@kernel
def _trace_back(came_from: Cells, width: int, steps: int, source: int, end: int) -> Route:
    route = np.empty(steps + 1, np.int16)
    route[steps] = end
    for step in range(steps - 1, -1, -1):
        route[step] = source // width
        source = came_from[step, source]
    return route
