"""The value of every move from every belief, by dynamic programming from the last room back.

The only moves worth weighing are to wait out the episode, to walk and then enter a new room, and
to walk and then shoot. A value here is the expected return of the whole episode, if each step so
far has cost 1.

Elapsed time matters, because waiting out the episode costs the same in all however late it begins.
So a policy's value is a line, `height - slope × step`, whose slope is the chance that it does not
end by waiting. The best value is the highest of many lines. Each move keeps the lines that are
highest at a few reference steps, and the highest of those is nearly always the highest of all.
"""

from collections.abc import Iterator
from itertools import groupby
from typing import NamedTuple

import numpy as np

from fogbench.worlds.wumpus.judge.beliefs import (
    Floats,
    Masks,
    Place,
    after_entering,
    breeze_patterns,
    distances,
    mirrored,
    move_poses,
    wumpus_weights,
)
from fogbench.worlds.wumpus.rules import DEATH_PAYOFF, GOLD_PAYOFF, SHOT_PAYOFF, STEP_PAYOFF
from fogbench.worlds.wumpus.solver.masks import FORWARD, LINE, MIRRORED_POSE, RULES

WAITING = STEP_PAYOFF * RULES.max_steps
_REFERENCE_STEPS = np.array([0, 20, 180, 600])
_STEPS_FOR_A_ROOM = np.array([1.5, 3, 3, 3])
"""Each reference moves on by this much for each visited room, as play does."""
REFERENCES = len(_REFERENCE_STEPS)


class Block(NamedTuple):
    place: Place
    breezes: Masks
    wumpus: Masks
    mass: Floats
    """By breezes and wumpus: the share of all caves that fit, with the gold still to be found."""
    lines: Floats
    """Height and slope times mass, by breezes, wumpus, reference and move. Waiting is move 0."""


def origins(place: Place) -> list[int]:
    """The pose from which each move but waiting is made."""
    entries, shots = move_poses(place)
    return [*entries, *shots]


def solved_blocks(sets: dict[Place, Masks]) -> Iterator[Block]:
    """Solves the blocks with the most visited rooms first, and holds two sizes at a time."""
    order = sorted(sets, key=lambda place: (-place.visited.bit_count(), place))
    later: dict[Place, Block] = {}
    for _, places in groupby(order, key=lambda place: place.visited.bit_count()):
        layer: dict[Place, Block] = {}
        for place in places:
            block = layer[place] = _solve_entries(place, sets[place], later)
            if place.alive:
                _solve_shots(block, layer[place._replace(alive=False)])
            yield block
        later = layer


def _solve_entries(place: Place, wumpus: Masks, later: dict[Place, Block]) -> Block:
    breezes, chances = breeze_patterns(place.visited)
    weights = wumpus_weights(wumpus)
    mass = chances @ weights.T
    lines = np.zeros((2, *mass.shape, REFERENCES, 1 + len(origins(place))), np.float32)
    # Shots start out as waiting too, and stay so where they cannot hit.
    lines[0] = (WAITING * mass)[:, :, None, None]
    for move, pose in enumerate(move_poses(place)[0], start=1):
        room = int(FORWARD[pose]) // 4
        found = np.outer(chances[:, room], weights[:, room])[:, :, None]
        height, slope, went_on = _going_on(place, breezes, wumpus, pose, later)
        died = mass[:, :, None] - found - went_on
        ending = (STEP_PAYOFF + GOLD_PAYOFF) * found + DEATH_PAYOFF * died
        lines[0, ..., move] = height + ending
        lines[1, ..., move] = slope + found + died
    return Block(place, breezes, wumpus, mass, lines)


def _going_on(
    place: Place, breezes: Masks, wumpus: Masks, pose: int, later: dict[Place, Block]
) -> Floats:
    """Height, slope and mass, summed over what is felt on entering a room that has no gold."""
    arrival = int(FORWARD[pose])
    visited = place.visited | 1 << arrival // 4
    felt = np.array([breezes, breezes | 1 << arrival // 4])
    smelt = np.array(after_entering(wumpus, arrival // 4, place.alive))
    if mirrored(visited) < visited:
        visited, arrival = mirrored(visited), int(MIRRORED_POSE[arrival])
        felt, smelt = mirrored(felt), mirrored(smelt)
    block = later.get(Place(visited, place.alive))
    if block is None:
        return np.zeros((3, 1, 1, 1))
    # A last row and column of zeros stand for what cannot be felt.
    table = np.zeros((3, len(block.breezes) + 1, len(block.wumpus) + 1, REFERENCES))
    table[:2, :-1, :-1] = _best_next(block, block.lines, np.array([arrival]))
    table[2, :-1, :-1] = block.mass[:, :, None]
    by_breezes = table[:, _positions(block.breezes, felt)].sum(axis=1)
    total: Floats = by_breezes[:, :, _positions(block.wumpus, smelt)].sum(axis=2)
    return total


def _solve_shots(block: Block, dead: Block) -> None:
    """A miss leaves the wumpus fewer rooms, so the smallest sets are solved first."""
    entries, shots = move_poses(block.place)
    poses = np.array(shots)
    sizes = np.array([wumpus.bit_count() for wumpus in block.wumpus.tolist()])
    for size in np.unique(sizes):
        rows, columns = np.nonzero((block.wumpus[:, None] & LINE[poses]) * (sizes == size)[:, None])
        wumpus, pose = block.wumpus[rows], poses[columns]
        hit, miss = _positions(dead.wumpus, wumpus & LINE[pose]), wumpus & ~LINE[pose]
        lines = _best_next(dead, dead.lines[:, :, hit], pose)
        may_miss = miss > 0
        missed = block.lines[:, :, _positions(block.wumpus, miss[may_miss])]
        lines[:, :, may_miss] += _best_next(block, missed, pose[may_miss])
        lines[0] += (SHOT_PAYOFF - STEP_PAYOFF) * block.mass[:, rows, None]
        block.lines[:, :, rows, :, 1 + len(entries) + columns] = np.moveaxis(lines, 2, 0)


def _best_next(block: Block, lines: Floats, poses: Masks) -> Floats:
    """The best lines from a pose, as seen a step earlier. Each set may have its own pose."""
    visited = block.place.visited
    walks = np.zeros((len(poses), 1, lines.shape[-1]), np.float32)
    walks[:, 0, 1:] = 1 + distances(visited)[poses][:, origins(block.place)]
    now = (_REFERENCE_STEPS + _STEPS_FOR_A_ROOM * visited.bit_count()).astype(np.float32)[:, None]
    scores = lines[1] * -(walks + now)
    scores += lines[0]
    best = scores.argmax(axis=-1)
    chosen = best + np.arange(best.size).reshape(best.shape) * lines.shape[-1]
    slopes = lines[1].take(chosen)
    walked = walks[np.arange(len(poses))[:, None], 0, best]
    return np.array([lines[0].take(chosen) - slopes * walked, slopes])


def _positions(ordered: Masks, wanted: Masks) -> Masks:
    """Where each wanted mask is, or -1 if it is not there."""
    places = np.minimum(ordered.searchsorted(wanted), len(ordered) - 1)
    return np.where(ordered[places] == wanted, places, -1)
