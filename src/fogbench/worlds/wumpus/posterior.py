"""The exact probability of a pit, the wumpus and the gold in each room, given the evidence.

Under the standard rules the three are not independent, since the gold shares a room with neither
of the others.
"""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from fogbench.worlds.wumpus.board import START, Room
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
    total_weight,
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


@lru_cache(maxsize=4096)
def likelihood(evidence: Evidence) -> float:
    """The share of all caves that fit the evidence."""
    links = _chain(evidence, evidence.rules.pit_probability)
    total = total_weight(links, _wumpus_rooms_by_gold_room(evidence))
    rooms = len(evidence.board.rooms)
    return total / ((rooms - 1) * (rooms - 2 + evidence.rules.gold_at_start))


@lru_cache(maxsize=512)
def _posterior(evidence: Evidence) -> Posterior:
    links = _chain(evidence, evidence.rules.pit_probability)
    gold_weights = _wumpus_rooms_by_gold_room(evidence)
    total, shares = sum_caves(links, gold_weights)
    if not total:
        # A cave file may hold what the rules never draw, such as gold in a pit.
        links = [*_chain(evidence, USUAL_PIT_PROBABILITY), GOLD_ELSEWHERE]
        gold_weights = {NOWHERE: len(evidence.wumpus_rooms)}
        total, shares = sum_caves(links, gold_weights)
    # The same sum with the wumpus in one given room, which then holds a pit or nothing.
    _, one_shares = sum_caves(links, dict.fromkeys(gold_weights, 1))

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
    rooms = [room for room in evidence.board.rooms if room not in evidence.visited]
    if evidence.gold is not None:
        rooms = [evidence.gold] if evidence.gold != START or evidence.rules.gold_at_start else []
    return {room: len(evidence.wumpus_rooms) - (room in evidence.wumpus_rooms) for room in rooms}


def _chain(evidence: Evidence, pit_probability: float) -> list[Link]:
    return chain(evidence.board, evidence.pit_free_rooms(), evidence.breezy, pit_probability)
