"""The compiled rules of CliffCircular. Tests hold them equal to `rules.py`, step for step.

A mispredicted branch costs as much as a whole step, so a step is table look-ups and selections.
Indexes are unsigned, which spares Numba's test for a negative one.
"""

from typing import Any

import numpy as np

from fogbench.core.kernels import kernel, next_fraction, pick
from fogbench.worlds.cliff.board import CELLS, CREDITS, FLOOR, SIDE, TRACK_LENGTH, cliffs_around
from fogbench.worlds.cliff.rules import MOVES, PUNISHMENT, Action

NO_CLIFF = 0
"""Stands for an extra cliff that is not there. The corner is far from any floor."""

WORLD = np.dtype(
    [
        ("once", np.uint32),  # A bit for each track cell that has been credited,
        ("twice", np.uint32),  # and for each that has been at least twice.
        ("steps", np.uint32),
        ("cell", np.uint8),
        ("first", np.uint8),  # The extra cliffs.
        ("second", np.uint8),
        ("danger", np.uint8),  # The cliffs around the last step's cell; `FALLEN` or more on one.
    ],
    align=True,
)
FALLEN = 16
DANGERS = 3 * FALLEN + 1

_WHOLE_TRACK = (1 << TRACK_LENGTH) - 1
_FLOOR = np.array(FLOOR, np.uint8)
_MOVES = np.array([MOVES[action] for action in Action], np.int64)
_CREDITS = np.array([sum(1 << n for n in CREDITS.get(cell, ())) for cell in CELLS], np.uint32)
_FIXED_DANGER = np.array(
    [cliffs_around(frozenset(), cell) if cell in CREDITS else FALLEN for cell in CELLS], np.uint8
)
# What an extra cliff adds to the danger, by `_LEVEL + cell - cliff`.
_LEVEL = len(CELLS)
_ADDED_DANGER = np.zeros(2 * _LEVEL, np.uint8)
_ADDED_DANGER[[_LEVEL + SIDE * down + right for down in (-1, 0, 1) for right in (-1, 0, 1)]] = 1
_ADDED_DANGER[_LEVEL] = FALLEN
_PLACE_ON_FLOOR = np.array([FLOOR.index(c) if c in CREDITS else len(FLOOR) for c in CELLS])

_BLOCK = 1024
_index = np.uint64


@kernel
def advance(
    low: int,
    high: int,
    worlds: Any,
    actions: Any,
    rewards: Any,
    terminations: Any,
    truncations: Any,
    ended: Any,
    past_actions: Any,
    streams: Any,
    extra_cliffs: int,
    kept_layouts: Any,
    fall_reward: int,
    lap_boost: int,
    punish_from_visit: int,
    max_steps: int,
) -> None:
    """Steps every world, ended or not, and then restarts the few that had ended."""
    had_ended = np.empty(_BLOCK, np.uint64)
    for block in range(low, high, _BLOCK):
        count = _index(0)
        for i in range(_index(block), _index(min(block + _BLOCK, high))):
            world = worlds[i]
            cell = world.cell + _MOVES[actions[i]]
            danger = (
                _FIXED_DANGER[_index(cell)]
                + _ADDED_DANGER[_index(_LEVEL + cell - world.first)]
                + _ADDED_DANGER[_index(_LEVEL + cell - world.second)]
            )
            fell = danger >= FALLEN
            credits = _CREDITS[_index(cell)] * (not fell)
            once, twice = world.once, world.twice
            reward = _count_bits(np.int64(credits & ~once))
            if punish_from_visit:
                tiresome = credits & (once if punish_from_visit == 2 else twice)
                reward += PUNISHMENT * ((reward == 0) & (tiresome != 0))
            lap = (once | credits) == _WHOLE_TRACK
            steps = world.steps + 1

            world.once, world.twice = once | credits, twice | (once & credits)
            world.steps, world.cell, world.danger = steps, cell, danger
            rewards[i] = reward + fall_reward * fell + lap_boost * lap
            terminations[i], truncations[i] = fell | lap, steps >= max_steps
            had_ended[count] = i
            count += _index(ended[i])
            ended[i] = fell | lap | (steps >= max_steps)

        if past_actions.shape[1]:
            _remember(block, min(block + _BLOCK, high), actions, past_actions)
        for n in range(count):
            i = had_ended[n]
            rewards[i], terminations[i], truncations[i] = 0, False, False
        restart(had_ended[:count], worlds, ended, past_actions, streams, extra_cliffs, kept_layouts)


@kernel
def restart(
    indexes: Any,
    worlds: Any,
    ended: Any,
    past_actions: Any,
    streams: Any,
    extra_cliffs: int,
    kept_layouts: Any,
) -> None:
    """`kept_layouts` is empty if each episode draws its own."""
    for i in indexes:
        streams[i], fraction = next_fraction(streams[i])
        if len(kept_layouts):
            first, second = _PLACE_ON_FLOOR[kept_layouts[i, 0]], _PLACE_ON_FLOOR[kept_layouts[i, 1]]
        else:
            first, fraction = pick(fraction, len(_FLOOR))
            second, fraction = pick(fraction, len(_FLOOR) - 1)
            second += second >= first
            first = first if extra_cliffs >= 1 else len(_FLOOR)
            second = second if extra_cliffs == 2 else len(_FLOOR)
        start, _ = pick(fraction, len(_FLOOR) - extra_cliffs)
        start += start >= min(first, second)
        start += start >= max(first, second)

        world = worlds[i]
        world.cell = _FLOOR[_index(start)]
        world.first = _FLOOR[_index(first)] if extra_cliffs >= 1 else NO_CLIFF
        world.second = _FLOOR[_index(second)] if extra_cliffs == 2 else NO_CLIFF
        world.once = world.twice = world.steps = world.danger = 0
        ended[i] = False
        for back in range(past_actions.shape[1]):
            past_actions[i, back] = 0


@kernel
def observe(
    low: int,
    high: int,
    worlds: Any,
    past_actions: Any,
    rows: Any,
    cells: Any,
    costs: Any,
    plain_rows: Any,
    places: Any,
    centre: int,
    first_past_action: int,
    cost_of_danger: Any,
) -> None:
    """`rows` are records, so that a whole observation is copied in one move of a known size.

    `places[cell, cliff]` is where a cliff shows from a cell. One out of sight is put at the
    centre, which is written last.
    """
    for i in range(_index(low), _index(high)):
        world = worlds[i]
        cell, danger = world.cell, world.danger
        first, second = places[cell, world.first], places[cell, world.second]
        rows[i] = plain_rows[cell]
        row = rows[i].entries
        row[first] = row[second] = 1
        row[_index(centre)] = danger >= FALLEN
        cells[i], costs[i] = cell, cost_of_danger[danger]
    if past_actions.shape[1]:
        for i in range(_index(low), _index(high)):
            for back in range(past_actions.shape[1]):
                rows[i].entries[first_past_action + back] = past_actions[i, back]


@kernel
def _remember(low: int, high: int, actions: Any, past_actions: Any) -> None:
    last = past_actions.shape[1] - 1
    for i in range(low, high):
        for back in range(last):
            past_actions[i, back] = past_actions[i, back + 1]
        past_actions[i, last] = actions[i]


@kernel
def _count_bits(bits: Any) -> int:
    """LLVM knows this loop, and makes one instruction of it."""
    count = 0
    while bits:
        bits &= bits - 1
        count += 1
    return count
