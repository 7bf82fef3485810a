"""An upper bound on the value of every belief and pose, by dynamic programming.

Elapsed time matters only because waiting out the episode gets cheaper as it passes. So a value
is convex in time, and the chord from step 0 to `HORIZON` lies above it. Keeping that chord in
place of the value leaves time out of the table, and the bound is nearly tight.
"""

from typing import Any

import numpy as np
from numba import types
from numba.typed import Dict

from fogbench.core.kernels import uncached_kernel
from fogbench.worlds.wumpus.rules import STEP_PAYOFF
from fogbench.worlds.wumpus.solver.bits import count, mirrored, walking_distances
from fogbench.worlds.wumpus.solver.masks import EVERY_ROOM, MIRRORED_POSE, POSES, RULES
from fogbench.worlds.wumpus.solver.moves import IMPOSSIBLE, Move, mass, moves

HORIZON = 150
"""Policies are weighed that stop exploring by this step. The best stops long before."""
MAX_STEPS = RULES.max_steps


def new_tables() -> Any:
    """Empty tables: pit chances, walking distances, and each belief's chord for each pose."""
    return (
        Dict.empty(types.int64, types.float64[::1]),
        Dict.empty(types.int64, types.uint8[:, ::1]),
        Dict.empty(types.int64, types.float64[:, ::1]),
    )


@uncached_kernel
def fill_bounds(tables: Any, belief: int) -> None:
    """Works out the chords of this belief and of all that can follow it."""
    chances, _, chords = tables
    unsolved = [_canonical(belief)]
    while unsolved:
        belief, waiting = unsolved[-1], len(unsolved)
        if belief in chords:
            unsolved.pop()
            continue
        options = moves(chances, belief)
        for move in options:
            for after in move.beliefs:
                if after != IMPOSSIBLE and _canonical(after) not in chords:
                    unsolved.append(_canonical(after))
        if len(unsolved) == waiting:
            chords[belief] = _best_chords(tables, belief, options)


@uncached_kernel
def move_bound(tables: Any, move: Move) -> tuple[float, float]:
    """A move's bound as a line: its height and its slope in the step at which it is made."""
    height, slope = move.payoff, 0.0
    for after in move.beliefs:
        if after != IMPOSSIBLE:
            kept = _canonical(after)
            pose = move.destination if kept == after else MIRRORED_POSE[move.destination]
            at_start, at_horizon = tables[2][kept][_row(kept, pose)]
            slope += (at_horizon - at_start) / HORIZON
            height += at_start + (at_horizon - at_start) / HORIZON
    return height, slope


@uncached_kernel
def distances_within(tables: Any, belief: int) -> Any:
    visited = belief & EVERY_ROOM
    if visited not in tables[1]:
        tables[1][visited] = walking_distances(visited)
    return tables[1][visited]


@uncached_kernel
def _best_chords(tables: Any, belief: int, options: list[Move]) -> Any:
    share, distances = mass(tables[0], belief), distances_within(tables, belief)
    poses = [pose for pose in range(POSES) if belief >> (pose >> 2) & 1]
    best = np.empty((len(poses), 2))
    best[:, 0] = STEP_PAYOFF * share * MAX_STEPS
    best[:, 1] = STEP_PAYOFF * share * (MAX_STEPS - HORIZON)
    for move in options:
        height, slope = move_bound(tables, move)
        for row, pose in enumerate(poses):
            at_start = height + (slope + STEP_PAYOFF * share) * distances[pose, move.origin]
            best[row, 0] = max(best[row, 0], at_start)
            best[row, 1] = max(best[row, 1], at_start + slope * HORIZON)
    return best


@uncached_kernel
def _canonical(belief: int) -> int:
    return min(belief, mirrored(belief))


@uncached_kernel
def _row(belief: int, pose: int) -> int:
    """Only the poses in visited rooms have a row."""
    return 4 * count(belief & ((1 << (pose >> 2)) - 1)) + (pose & 3)
