"""The exact probability of a pit, the wumpus and the gold in each room, given the evidence.

The three are not independent, since the gold shares a room with neither of the others. The sum
over caves is a forward and a backward pass over the rooms. All that one room must pass on to
the next is which breezes still lack a pit and whether the gold has been placed, so the work
grows with the length of the frontier and not with the number of caves.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from fogbench.worlds.wumpus.board import START, Room
from fogbench.worlds.wumpus.knowledge import Evidence, Knowledge

_EMPTY, _PIT, _GOLD = range(3)
_NOWHERE: Room = (0, 0)
_Carried: TypeAlias = tuple[frozenset[Room], bool]
"""The breezes that a pit has explained and later rooms also touch, and if the gold is placed."""
_BEGINNING: _Carried = (frozenset(), False)
_END: _Carried = (frozenset(), True)


class Posterior(NamedTuple):
    pit: Mapping[Room, float]
    wumpus: Mapping[Room, float]
    """Alive or dead."""
    gold: Mapping[Room, float]
    death: Mapping[Room, float]
    """That entering the room kills. It is exactly 0 for a room that is known to be safe."""


class _Link(NamedTuple):
    """One room's part in the forward and backward sums over the frontier."""

    room: Room
    empty_weight: float
    pit_weight: float
    breezes: frozenset[Room]
    """Those that a pit here would explain."""
    last_chance_for: frozenset[Room]


def posterior(knowledge: Knowledge) -> Posterior:
    return _posterior(knowledge.evidence)


@lru_cache(maxsize=4096)
def likelihood(evidence: Evidence) -> float:
    """The share of all caves that fit the evidence."""
    links = _chain(evidence, evidence.rules.pit_probability)
    total = _forward(links, _wumpus_rooms_by_gold_room(evidence))[-1][_END]
    rooms = len(evidence.rules.board.rooms)
    return total / ((rooms - 1) * (rooms - 2 + evidence.rules.gold_at_start))


@lru_cache(maxsize=512)
def _posterior(evidence: Evidence) -> Posterior:
    links = _chain(evidence, evidence.rules.pit_probability)
    gold_weights = _wumpus_rooms_by_gold_room(evidence)
    total, shares = _sum_caves(links, gold_weights)
    if not total:
        # A cave file may hold what the rules never draw, such as gold in a pit.
        nowhere = _Link(_NOWHERE, 1.0, 0.0, frozenset(), frozenset())
        links = [*_chain(evidence, pit_probability=0.2), nowhere]
        gold_weights = {_NOWHERE: len(evidence.wumpus_rooms)}
        total, shares = _sum_caves(links, gold_weights)
    # The same sum with the wumpus in one given room, which then holds a pit or nothing.
    _, one_shares = _sum_caves(links, dict.fromkeys(gold_weights, 1))

    rooms = evidence.rules.board.rooms
    pit = {room: shares[room][_PIT] / total for room in rooms}
    gold = {room: shares[room][_GOLD] / total for room in rooms}
    wumpus, death = dict.fromkeys(rooms, 0.0), dict(pit)
    for room in evidence.wumpus_rooms:
        wumpus[room] = (one_shares[room][_EMPTY] + one_shares[room][_PIT]) / total
        if evidence.wumpus_alive:
            death[room] += one_shares[room][_EMPTY] / total
    if evidence.gold is not None:
        gold[evidence.gold] = 1.0
    return Posterior(pit, wumpus, gold, death)


def _wumpus_rooms_by_gold_room(evidence: Evidence) -> dict[Room, int]:
    """For each room that may hold the gold, the number of rooms that it leaves to the wumpus."""
    rooms = [room for room in evidence.rules.board.rooms if room not in evidence.visited]
    if evidence.gold is not None:
        rooms = [evidence.gold] if evidence.gold != START or evidence.rules.gold_at_start else []
    return {room: len(evidence.wumpus_rooms) - (room in evidence.wumpus_rooms) for room in rooms}


def _chain(evidence: Evidence, pit_probability: float) -> list[_Link]:
    board = evidence.rules.board
    pit_free = evidence.pit_free_rooms()
    breezes_by_room = {
        room: frozenset() if room in pit_free else evidence.breezy & {*board.neighbours[room]}
        for room in board.rooms
    }
    links = []
    touched: frozenset[Room] = frozenset()
    for room in reversed(_frontier_order(breezes_by_room)):
        breezes = breezes_by_room[room]
        empty_weight = 1.0 if room == START else 1 - pit_probability
        pit_weight = 0.0 if room in pit_free else pit_probability
        links.append(_Link(room, empty_weight, pit_weight, breezes, breezes - touched))
        touched = touched | breezes if breezes else touched
    # A breeze with no room for its pit rules out every cave.
    return links[::-1] if touched == evidence.breezy else []


def _frontier_order(breezes_by_room: Mapping[Room, frozenset[Room]]) -> list[Room]:
    """Rooms that share a breeze come close together, so that few breezes are open at a time."""
    rooms_by_breeze = defaultdict(list)
    for room, breezes in breezes_by_room.items():
        for breeze in breezes:
            rooms_by_breeze[breeze].append(room)
    order: dict[Room, None] = {}
    for first in breezes_by_room:
        queue = [first]
        for room in queue:
            if room not in order:
                order[room] = None
                for breeze in sorted(breezes_by_room[room]):
                    queue += rooms_by_breeze[breeze]
    return list(order)


def _choices(
    link: _Link, carried: _Carried, gold_weight: float
) -> Iterator[tuple[int, float, _Carried]]:
    """What the room may hold, each with its weight and what it passes on."""
    explained, gold_placed = carried
    if link.pit_weight:
        yield (
            _PIT,
            link.pit_weight,
            ((explained | link.breezes) - link.last_chance_for, gold_placed),
        )
    if link.last_chance_for <= explained:
        yield _EMPTY, link.empty_weight, (explained - link.last_chance_for, gold_placed)
        if gold_weight and not gold_placed:
            yield _GOLD, gold_weight, (explained - link.last_chance_for, True)


def _forward(links: list[_Link], gold_weights: Mapping[Room, int]) -> list[dict[_Carried, float]]:
    layers: list[dict[_Carried, float]] = [defaultdict(float, {_BEGINNING: 1.0})]
    for link in links:
        layer: dict[_Carried, float] = defaultdict(float)
        for carried, before in layers[-1].items():
            for _, weight, passed_on in _choices(link, carried, gold_weights.get(link.room, 0)):
                layer[passed_on] += before * weight
        layers.append(layer)
    return layers


def _sum_caves(
    links: list[_Link], gold_weights: Mapping[Room, int]
) -> tuple[float, dict[Room, list[float]]]:
    """The weight of all fitting caves, and for each room its split by what the room holds."""
    layers = _forward(links, gold_weights)
    shares = {}
    after = {_END: 1.0}
    for link, layer in zip(reversed(links), reversed(layers[:-1]), strict=True):
        split = shares[link.room] = [0.0, 0.0, 0.0]
        from_here: dict[_Carried, float] = defaultdict(float)
        for carried, before in layer.items():
            for held, weight, passed_on in _choices(link, carried, gold_weights.get(link.room, 0)):
                rest = weight * after.get(passed_on, 0.0)
                from_here[carried] += rest
                split[held] += before * rest
        after = from_here
    return layers[-1][_END], shares
