"""Beliefs as bits.

A belief packs what is known of the cave into one number: the rooms visited, the breezy ones, the
wumpus's possible rooms, and whether it lives. Its mass is the share of all caves that fit it and
whose gold is still to be found.
"""

import numpy as np
from numpy.typing import NDArray

from fogbench.core.kernels import uncached_kernel
from fogbench.worlds.wumpus.solver.masks import (
    BESIDE,
    EVERY_ROOM,
    FORWARD,
    PIT,
    POSES,
    ROOMS,
    TURNS,
)


@uncached_kernel
def pack(visited: int, breezy: int, wumpus: int, alive: int) -> int:
    if not alive:
        # Of a dead wumpus's possible rooms among the visited, only their number still matters.
        hidden, spare = count(wumpus & visited), visited
        wumpus &= ~visited
        for _ in range(hidden):
            wumpus |= spare & -spare
            spare &= spare - 1
    return visited | breezy << 16 | wumpus << 32 | alive << 48


@uncached_kernel
def unpack(belief: int) -> tuple[int, int, int, int]:
    return belief & EVERY_ROOM, belief >> 16 & EVERY_ROOM, belief >> 32 & EVERY_ROOM, belief >> 48


@uncached_kernel
def mirrored(belief: int) -> int:
    """The same belief with x and y exchanged."""
    swap = (belief ^ belief >> 3) & 0x0A0A_0A0A_0A0A
    belief ^= swap | swap << 3
    swap = (belief ^ belief >> 6) & 0x00CC_00CC_00CC
    visited, breezy, wumpus, alive = unpack(belief ^ (swap | swap << 6))
    return pack(visited, breezy, wumpus, alive)


@uncached_kernel
def count(mask: int) -> int:
    members = 0
    while mask:
        mask &= mask - 1
        members += 1
    return members


@uncached_kernel
def pit_chances(visited: int, breezy: int) -> NDArray[np.float64]:
    """For each new room, the chance of these breezes and calms if the gold is there."""
    pit_free, suspects = visited, 0
    for room in range(ROOMS):
        if breezy >> room & 1:
            suspects |= BESIDE[room]
        elif visited >> room & 1:
            pit_free |= BESIDE[room]
    suspects &= ~pit_free
    chances = np.zeros(ROOMS)
    pits = suspects
    while True:
        drafts = 0
        for room in range(ROOMS):
            drafts |= BESIDE[room] * (pits >> room & 1)
        if breezy & ~drafts == 0:
            # The start never has a pit, so it gives no factor.
            chance = PIT ** count(pits) * (1 - PIT) ** (count(pit_free | suspects & ~pits) - 1)
            for gold in range(ROOMS):
                if not (visited | pits) >> gold & 1:
                    chances[gold] += (
                        chance / (1 - PIT) if (pit_free | suspects) >> gold & 1 else chance
                    )
        if pits == 0:
            return chances
        pits = (pits - 1) & suspects


@uncached_kernel
def gold_mass(chances: NDArray[np.float64], wumpus: int, gold_rooms: int) -> float:
    """The share of all caves that fit a belief and have the gold in one of these rooms."""
    places, total = count(wumpus), 0.0
    for gold in range(ROOMS):
        if gold_rooms >> gold & 1:
            total += chances[gold] * (places - (wumpus >> gold & 1))
    return total / (15 * 14)


@uncached_kernel
def walking_distances(visited: int) -> NDArray[np.uint8]:
    """The fewest actions from each pose to each other, through visited rooms."""
    distances = np.full((POSES, POSES), 255, np.uint8)
    for start in range(POSES):
        distances[start, start] = 0
        queue = [start]
        for pose in queue:
            for reached in (FORWARD[pose], TURNS[pose, 0], TURNS[pose, 1]):
                if (
                    reached >= 0
                    and visited >> (reached >> 2) & 1
                    and distances[start, reached] == 255
                ):
                    distances[start, reached] = distances[start, pose] + 1
                    queue.append(reached)
    return distances
