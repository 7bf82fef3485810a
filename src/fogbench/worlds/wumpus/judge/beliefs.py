"""Every belief about the standard cave, in blocks that NumPy can work on at once.

A block holds the beliefs with the same visited rooms, and with the wumpus alive or dead. They are
every pair of a pattern of breezes and a set of rooms for the wumpus. Of a block and its mirror
image, only the one with the smaller mask is kept.
"""

from collections import defaultdict
from functools import lru_cache
from typing import Any, NamedTuple, TypeAlias, TypeVar

import numpy as np
from numpy.typing import NDArray

from fogbench.worlds.wumpus.solver.masks import (
    BESIDE,
    EVERY_ROOM,
    FORWARD,
    LINE,
    PIT,
    POSES,
    ROOMS,
    TURNS,
)

Masks: TypeAlias = NDArray[np.int64]
Floats: TypeAlias = NDArray[np.floating[Any]]
M = TypeVar("M", int, Masks)

ONE_VISITED = 1 << ROOMS
"""Above its mask, a wumpus's set counts the visited rooms in which the dead wumpus may lie."""
_EACH_ROOM = np.arange(ROOMS)
_FAR = 100


class Place(NamedTuple):
    """Names a block."""

    visited: int
    alive: bool


def mirrored(mask: M) -> M:
    """The same rooms with x and y exchanged. Higher bits stay as they are."""
    swap = (mask ^ mask >> 3) & 0x0A0A
    mask = mask ^ (swap | swap << 3)
    swap = (mask ^ mask >> 6) & 0x00CC
    return mask ^ (swap | swap << 6)


def after_entering(wumpus: Masks, room: int, alive: bool) -> list[Masks]:
    """The wumpus's sets after surviving a step into a room, for each stench that can be felt."""
    if alive:
        return [wumpus & ~(1 << room | BESIDE[room]), wumpus & BESIDE[room]]
    return [(wumpus & ~(1 << room)) + (wumpus >> room & 1) * ONE_VISITED]


@lru_cache(maxsize=2048)
def move_poses(place: Place) -> tuple[list[int], list[int]]:
    """The poses from which to enter a new room, and those from which to shoot at one."""
    visited = place.visited
    poses = [pose for pose in range(POSES) if visited >> pose // 4 & 1 and FORWARD[pose] >= 0]
    entries = [pose for pose in poses if not visited >> FORWARD[pose] // 4 & 1]
    return entries, [pose for pose in poses if place.alive and LINE[pose] & ~visited]


@lru_cache(maxsize=2048)
def distances(visited: int) -> NDArray[np.uint8]:
    """The fewest actions from each pose to each other, through visited rooms."""
    poses = np.arange(POSES)
    can_advance = (FORWARD >= 0) & (visited >> FORWARD // 4 % ROOMS & 1 == 1)
    following = np.array([np.where(can_advance, FORWARD, poses), *TURNS.T])
    found = np.where(np.eye(POSES), 0, _FAR).astype(np.uint8)
    while not np.array_equal(shorter := np.minimum(found, found[following].min(axis=0) + 1), found):
        found = shorter
    return found


def breeze_patterns(visited: int) -> tuple[Masks, Floats]:
    """Each possible set of breezy rooms, and its chance if the gold is in each room."""
    pits, breezes, chances = np.zeros(1, np.int64), np.zeros(1, np.int64), np.ones(1)
    for room in range(1, ROOMS):
        if visited >> room & 1:
            chances = chances * (1 - PIT)
        else:
            pits = np.concatenate([pits, pits | 1 << room])
            breezes = np.concatenate([breezes, breezes | BESIDE[room] & visited])
            chances = np.concatenate([chances * (1 - PIT), chances * PIT])
    patterns, numbers = np.unique(breezes, return_inverse=True)
    # The gold's room is free of a pit for certain, so it gives no factor.
    may_hold_gold = ~(pits | visited)[:, None] >> _EACH_ROOM & 1
    by_gold_room = np.zeros((len(patterns), ROOMS))
    np.add.at(by_gold_room, numbers, may_hold_gold * chances[:, None] / (1 - PIT))
    return patterns, by_gold_room


def wumpus_weights(wumpus: Masks) -> Floats:
    """By set and gold's room, the chance that the wumpus is in the set and the gold is there."""
    inside = wumpus[:, None] >> _EACH_ROOM & 1
    places = inside.sum(axis=1) + wumpus // ONE_VISITED
    weights: Floats = (places[:, None] - inside) / ((ROOMS - 1) * (ROOMS - 2))
    return weights


def wumpus_sets(start: Place, first: list[int]) -> dict[Place, Masks]:
    """Every block that can follow from these sets at `start`, with its sets in rising order."""
    found: dict[Place, Masks] = {}
    layer: dict[Place, set[int]] = {start: set(first)}
    while layer:
        _add_shots(layer)
        following: dict[Place, set[int]] = defaultdict(set)
        for place, sets in layer.items():
            wumpus = found[place] = np.array(sorted(sets - {0}))
            for room in {int(FORWARD[pose]) // 4 for pose in move_poses(place)[0]}:
                visited = place.visited | 1 << room
                after = np.concatenate(after_entering(wumpus, room, place.alive))
                for image, seen in ((visited, after), (mirrored(visited), mirrored(after))):
                    if image <= mirrored(image) and image != EVERY_ROOM and seen.any():
                        following[Place(image, place.alive)].update(seen.tolist())
        layer = following
    return found


def _add_shots(layer: dict[Place, set[int]]) -> None:
    for place in [place for place in layer if place.alive]:
        living, dead = layer[place], layer.setdefault(place._replace(alive=False), set())
        lines = {int(LINE[pose]) for pose in move_poses(place)[1]}
        for line in lines:
            living |= {wumpus & ~line for wumpus in living}
        dead |= {wumpus & line for wumpus in living for line in lines}
