"""The only moves worth weighing: walk, then enter a new room; or walk, then shoot."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fogbench.core.kernels import uncached_kernel
from fogbench.worlds.wumpus.rules import DEATH_PAYOFF, GOLD_PAYOFF, SHOT_PAYOFF, STEP_PAYOFF
from fogbench.worlds.wumpus.solver.bits import gold_mass, pack, pit_chances, unpack
from fogbench.worlds.wumpus.solver.masks import BESIDE, EVERY_ROOM, FORWARD, LINE, POSES

IMPOSSIBLE = -1


class Move(NamedTuple):
    origin: int
    """The pose from which its last action is taken."""
    destination: int
    """The same pose, for a shot."""
    payoff: float
    """Of that action and of grabbing gold found by it, summed over caves by their share."""
    beliefs: tuple[int, int, int, int]
    """After entering, by breeze + 2 × stench. After a shot, by scream."""


@uncached_kernel
def known_pit_chances(cache: Any, visited: int, breezy: int) -> NDArray[np.float64]:
    key = visited | breezy << 16
    if key not in cache:
        cache[key] = pit_chances(visited, breezy)
    chances: NDArray[np.float64] = cache[key]
    return chances


@uncached_kernel
def mass(cache: Any, belief: int) -> float:
    visited, breezy, wumpus, _ = unpack(belief)
    return gold_mass(known_pit_chances(cache, visited, breezy), wumpus, EVERY_ROOM)


@uncached_kernel
def moves(cache: Any, belief: int) -> list[Move]:
    visited, _, wumpus, alive = unpack(belief)
    found = []
    for pose in range(POSES):
        if not visited >> (pose >> 2) & 1 or FORWARD[pose] < 0:
            continue
        if not visited >> (FORWARD[pose] >> 2) & 1:
            found.append(_enter(cache, belief, pose))
        if alive and wumpus & LINE[pose]:
            found.append(_shoot(cache, belief, pose))
    return found


@uncached_kernel
def _enter(cache: Any, belief: int, pose: int) -> Move:
    visited, breezy, wumpus, alive = unpack(belief)
    room = FORWARD[pose] >> 2
    here = 1 << room
    chances = known_pit_chances(cache, visited, breezy)
    found_gold = gold_mass(chances, wumpus, here)
    by_stench = (wumpus & ~here & ~BESIDE[room], wumpus & BESIDE[room]) if alive else (wumpus, 0)
    after = np.full(4, IMPOSSIBLE)
    survived = found_gold
    for breeze in range(2):
        then = known_pit_chances(cache, visited | here, breezy | here * breeze)
        for stench in range(2):
            share = gold_mass(then, by_stench[stench], EVERY_ROOM)
            if share > 0:
                survived += share
                packed = pack(visited | here, breezy | here * breeze, by_stench[stench], alive)
                after[breeze + 2 * stench] = packed
    died = gold_mass(chances, wumpus, EVERY_ROOM) - survived
    payoff = STEP_PAYOFF * survived + GOLD_PAYOFF * found_gold + DEATH_PAYOFF * died
    return Move(pose, FORWARD[pose], payoff, (after[0], after[1], after[2], after[3]))


@uncached_kernel
def _shoot(cache: Any, belief: int, pose: int) -> Move:
    visited, breezy, wumpus, _ = unpack(belief)
    chances = known_pit_chances(cache, visited, breezy)
    miss, hit = wumpus & ~LINE[pose], wumpus & LINE[pose]
    missed, killed = gold_mass(chances, miss, EVERY_ROOM), gold_mass(chances, hit, EVERY_ROOM)
    after_miss = pack(visited, breezy, miss, 1) if missed > 0 else IMPOSSIBLE
    after_kill = pack(visited, breezy, hit, 0) if killed > 0 else IMPOSSIBLE
    beliefs = (after_miss, after_kill, IMPOSSIBLE, IMPOSSIBLE)
    return Move(pose, pose, SHOT_PAYOFF * (missed + killed), beliefs)
