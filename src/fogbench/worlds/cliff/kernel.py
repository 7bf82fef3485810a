"""The compiled rules of CliffCircular. Tests hold them equal to `rules.py`, step for step.

One mispredicted branch costs more than a whole step. So the rules are short loops of arithmetic,
which LLVM turns into vector instructions, and they step even the worlds that had ended. Those are
restarted afterwards. Indexes are unsigned, which spares Numba's test for a negative one.
"""

from typing import Any, NamedTuple

import numpy as np

from fogbench.core.capabilities.vector import Array
from fogbench.core.kernels import indexes_of, kernel, next_fraction, pick
from fogbench.worlds.cliff.board import CELLS, CREDITS, FLOOR, SIDE, TRACK_LENGTH, cliffs_around
from fogbench.worlds.cliff.rules import PUNISHMENT, Action

NO_CLIFF = 0
"""Stands for an extra cliff that is not there. The corner is far from any floor."""
FALLEN = 16
"""A cell's danger is the number of cliffs around it, but this or more on a cliff."""
DANGERS = 3 * FALLEN + 1


class Worlds(NamedTuple):
    """Each array has an entry for each world."""

    cell: Array
    first_cliff: Array
    second_cliff: Array
    danger: Array
    """Of the last step."""
    once: Array
    """A bit for each track cell that has been credited."""
    twice: Array
    steps: Array
    past_actions: Array
    kept_layouts: Array
    """Empty if each episode draws its own."""
    streams: Array
    ended: Array


_UP, _RIGHT, _DOWN, _LEFT = map(int, (Action.UP, Action.RIGHT, Action.DOWN, Action.LEFT))
_WHOLE_TRACK = (1 << TRACK_LENGTH) - 1
_FLOOR = np.array(FLOOR, np.uint8)
_PLACE_ON_FLOOR = np.array([FLOOR.index(c) if c in CREDITS else len(FLOOR) for c in CELLS])
# For each cell, its credits in the low bits, and above them its danger with no extra cliffs.
_FACTS = np.array(
    [
        sum(1 << track for track in CREDITS.get(cell, ()))
        | (cliffs_around(frozenset(), cell) if cell in CREDITS else FALLEN) << TRACK_LENGTH
        for cell in CELLS
    ],
    np.uint32,
)
_BLOCK = 4096
"""So many worlds stay in the cache from one loop to the next."""

_index, _u8, _u32 = np.uint64, np.uint8, np.uint32


@kernel
def advance(
    start: int,
    stop: int,
    arrays: tuple[Array, ...],
    actions: Array,
    rewards: Array,
    terminations: Array,
    truncations: Array,
    extra_cliffs: int,
    fall_reward: int,
    lap_boost: int,
    punish_from_visit: int,
    max_steps: int,
) -> None:
    """`arrays` are the `Worlds` as a plain tuple, which Numba takes in half the time.

    `punish_from_visit` is 0 for no punishment.
    """
    worlds = Worlds(*arrays)
    cell, danger, ended = worlds.cell, worlds.danger, worlds.ended
    first_cliff, second_cliff = worlds.first_cliff, worlds.second_cliff
    once, twice, steps = worlds.once, worlds.twice, worlds.steps
    facts, gains = np.empty(_BLOCK, np.uint32), np.empty(_BLOCK, np.int8)
    scratch = np.empty(_BLOCK, np.uint64)
    for block in range(start, stop, _BLOCK):
        low, high = _index(block), _index(min(block + _BLOCK, stop))
        had_ended = indexes_of(ended, low, high, scratch)

        for i in range(low, high):
            down = (actions[i] == _DOWN) - (actions[i] == _UP)
            cell[i] += SIDE * down + (actions[i] == _RIGHT) - (actions[i] == _LEFT)
        for i in range(low, high):
            facts[i - low] = _FACTS[cell[i]]
        for i in range(low, high):
            added = _danger_from(first_cliff[i], cell[i]) + _danger_from(second_cliff[i], cell[i])
            danger[i] = (facts[i - low] >> TRACK_LENGTH) + added

        for i in range(low, high):
            before, before_twice = once[i], twice[i]
            credits = _u32(facts[i - low] & _WHOLE_TRACK * (danger[i] < FALLEN))
            new = _u32(credits & ~before)
            beyond_one = _u32(new & (new - 1))
            beyond_two = _u32(beyond_one & (beyond_one - 1))
            tiresome = _u32(credits & (before if punish_from_visit == 2 else before_twice))
            punished = (punish_from_visit != 0) & (new == 0) & (tiresome != 0)
            newly_credited = (new != 0) + (beyond_one != 0) + (beyond_two != 0)
            gains[i - low] = newly_credited + PUNISHMENT * punished
            once[i], twice[i] = before | credits, before_twice | (before & credits)
        for i in range(low, high):
            fell, lap = danger[i] >= FALLEN, once[i] == _WHOLE_TRACK
            rewards[i] = np.int32(gains[i - low] + fall_reward * fell + lap_boost * lap)
            terminations[i] = fell | lap
        for i in range(low, high):
            taken = _u32(steps[i] + 1)
            truncated = taken >= _u32(max_steps)
            steps[i], truncations[i], ended[i] = taken, truncated, truncated | terminations[i]

        _remember(low, high, actions, worlds.past_actions)
        for i in had_ended:
            rewards[i], terminations[i], truncations[i] = 0, False, False
        restart(had_ended, worlds, extra_cliffs)


@kernel
def restart(indexes: Array, worlds: Worlds, extra_cliffs: int) -> None:
    kept, floor = worlds.kept_layouts, len(_FLOOR)
    for i in indexes:
        worlds.streams[i], fraction = next_fraction(worlds.streams[i])
        # Places in the list of floor cells. A cliff that is not there lies past its end.
        if len(kept):
            first, second = _PLACE_ON_FLOOR[kept[i, 0]], _PLACE_ON_FLOOR[kept[i, 1]]
        else:
            first, fraction = pick(fraction, floor)
            second, fraction = pick(fraction, floor - 1)
            second += second >= first
            first = first if extra_cliffs >= 1 else floor
            second = second if extra_cliffs == 2 else floor
        place, _ = pick(fraction, floor - extra_cliffs)
        place += place >= min(first, second)
        place += place >= max(first, second)

        worlds.cell[i] = _FLOOR[_index(place)]
        worlds.first_cliff[i] = _FLOOR[_index(first)] if extra_cliffs >= 1 else NO_CLIFF
        worlds.second_cliff[i] = _FLOOR[_index(second)] if extra_cliffs == 2 else NO_CLIFF
        worlds.once[i] = worlds.twice[i] = worlds.steps[i] = worlds.danger[i] = 0
        worlds.ended[i] = False
    if worlds.past_actions.shape[1]:
        for i in indexes:
            worlds.past_actions[i] = 0


@kernel
def observe(
    start: int,
    stop: int,
    cell: Array,
    first_cliff: Array,
    second_cliff: Array,
    danger: Array,
    past_actions: Array,
    rows: Any,
    cells: Array,
    costs: Array,
    plain_rows: Array,
    places: Array,
    centre: int,
    first_past_action: int,
    cost_of_danger: Array,
) -> None:
    """`rows` are records, so that a whole observation is copied in one move of a known size.

    `places` says where a cliff shows from a cell. One that is out of sight is put at the centre,
    which is written last.
    """
    low, high = _index(start), _index(stop)
    for i in range(low, high):
        here, fallen = cell[i], danger[i] >= FALLEN
        first = places[_index(here * SIDE * SIDE + first_cliff[i])]
        second = places[_index(here * SIDE * SIDE + second_cliff[i])]
        rows[i] = plain_rows[here]
        row = rows[i].entries
        row[first] = row[second] = 1
        row[_index(centre)] = fallen
    for i in range(low, high):
        cells[i] = cell[i]
    for i in range(low, high):
        costs[i] = cost_of_danger[danger[i]]
    if past_actions.shape[1]:
        for i in range(low, high):
            for back in range(past_actions.shape[1]):
                rows[i].entries[first_past_action + back] = past_actions[i, back]


@kernel
def _danger_from(cliff: Any, cell: Any) -> Any:
    apart = _u8(max(cliff, cell) - min(cliff, cell))
    adjacent = (apart == 1) | (_u8(apart - (SIDE - 1)) <= 2)
    return _u8(FALLEN * (apart == 0) + adjacent)


@kernel
def _remember(low: Any, high: Any, actions: Array, past_actions: Array) -> None:
    last = past_actions.shape[1] - 1
    if last >= 0:
        for i in range(low, high):
            for back in range(last):
                past_actions[i, back] = past_actions[i, back + 1]
            past_actions[i, last] = actions[i]
