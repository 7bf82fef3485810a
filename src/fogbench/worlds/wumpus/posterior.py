"""The exact probability of a pit, the wumpus and the gold in each room, given the evidence.

Under the standard rules the three are not independent, since the gold shares a room with neither
of the others.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from fogbench.worlds.wumpus.board import START, Board, Room
from fogbench.worlds.wumpus.frontier import (
    EMPTY,
    GOLD,
    GOLD_ELSEWHERE,
    NOWHERE,
    PIT,
    USUAL_PIT_PROBABILITY,
    Link,
    chain,
    sum_caves,
)
from fogbench.worlds.wumpus.knowledge import Evidence, Knowledge
from fogbench.worlds.wumpus.textbook.evidence import TextbookEvidence
from fogbench.worlds.wumpus.textbook.posterior import chances


class Posterior(NamedTuple):
    """Chances for each room of `evidence.board`."""

    pit: Mapping[Room, float]
    wumpus: Mapping[Room, float]
    """Alive or dead."""
    gold: Mapping[Room, float]
    death: Mapping[Room, float]
    """That entering the room kills. It is exactly 0 for a room that is known to be safe."""


def posterior(knowledge: Knowledge) -> Posterior:
    """Where the size is not known, each room's chances suppose that the room exists."""
    if isinstance(knowledge.evidence, TextbookEvidence):
        return Posterior(*chances(knowledge.evidence)[:4])
    return _posterior(knowledge.evidence)


def likelihood(evidence: Evidence) -> float:
    """The share of all caves that fit the evidence."""
    weights = _weights_by_gold_room(_pits(evidence))
    total = sum(weights[room] * n for room, n in _wumpus_rooms_by_gold_room(evidence).items())
    rooms = len(evidence.board.rooms)
    return total / ((rooms - 1) * (rooms - 2 + evidence.rules.gold_at_start))


@lru_cache(maxsize=512)
def _posterior(evidence: Evidence) -> Posterior:
    pits, gold_weights = _pits(evidence), _wumpus_rooms_by_gold_room(evidence)
    total, shares = _sums(pits, tuple(gold_weights.items()))
    if total:
        # The same sum with the wumpus in one given room, which then holds a pit or nothing.
        _, one_shares = _sums(pits, tuple((room, 1) for room in gold_weights))
    else:
        # A cave file may hold what the rules never draw, such as gold in a pit.
        links = [*_links(pits._replace(probability=USUAL_PIT_PROBABILITY)), GOLD_ELSEWHERE]
        total, shares = sum_caves(links, {NOWHERE: len(evidence.wumpus_rooms)})
        _, one_shares = sum_caves(links, {NOWHERE: 1})

    rooms = evidence.board.rooms
    pit = {room: shares[room][PIT] / total for room in rooms}
    gold = {room: shares[room][GOLD] / total for room in rooms}
    wumpus, death = dict.fromkeys(rooms, 0.0), dict(pit)
    for room in evidence.wumpus_rooms:
        wumpus[room] = (one_shares[room][EMPTY] + one_shares[room][PIT]) / total
        if evidence.wumpus_alive:
            death[room] += one_shares[room][EMPTY] / total
    if evidence.gold is not None:
        gold[evidence.gold] = 1.0
    return Posterior(pit, wumpus, gold, death)


def _wumpus_rooms_by_gold_room(evidence: Evidence) -> dict[Room, int]:
    """For each room that may hold the gold, the number of rooms that it leaves to the wumpus."""
    wumpus_rooms, visited, gold = evidence.wumpus_rooms, evidence.visited, evidence.gold
    if gold is None:
        rooms = [room for room in evidence.board.rooms if room not in visited]
    else:
        rooms = [gold] if gold != START or evidence.rules.gold_at_start else []
    count = len(wumpus_rooms)
    return {room: count - (room in wumpus_rooms) for room in rooms}


class _Pits(NamedTuple):
    """The evidence about pits. Many histories share it, so sums over it are worth keeping."""

    board: Board
    pit_free: frozenset[Room]
    breezy: frozenset[Room]
    probability: float


def _pits(evidence: Evidence) -> _Pits:
    rules = evidence.rules
    return _Pits(evidence.board, evidence.pit_free_rooms(), evidence.breezy, rules.pit_probability)


@lru_cache(maxsize=512)
def _links(pits: _Pits) -> list[Link]:
    return chain(*pits)


@lru_cache(maxsize=2048)
def _sums(
    pits: _Pits, gold_weights: tuple[tuple[Room, int], ...]
) -> tuple[float, dict[Room, list[float]]]:
    return sum_caves(_links(pits), dict(gold_weights))


@lru_cache(maxsize=8192)
def _weights_by_gold_room(pits: _Pits) -> dict[Room, float]:
    """For each room, the chance of this evidence if the gold is there."""
    _, shares = sum_caves(_links(pits), dict.fromkeys(pits.board.rooms, 1))
    return {room: shares[room][GOLD] if shares else 0.0 for room in pits.board.rooms}
