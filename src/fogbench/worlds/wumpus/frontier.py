"""Sums over every way to place the pits and the gold that explains the breezes.

The sum is a forward and a backward pass over the rooms. All that one room must pass on to the next
is which breezes still lack a pit and whether the gold has been placed, so the work grows with the
length of the frontier and not with the number of caves.
"""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from functools import lru_cache
from typing import NamedTuple, TypeAlias

from fogbench.worlds.wumpus.board import START, Board, Room

USUAL_PIT_PROBABILITY = 0.2
EMPTY, PIT, GOLD = range(3)
NOWHERE: Room = (0, 0)
_Carried: TypeAlias = tuple[frozenset[Room], bool]
"""The breezes that a pit has explained and later rooms also touch, and if the gold is placed."""
_BEGINNING: _Carried = (frozenset(), False)
_END: _Carried = (frozenset(), True)


class Link(NamedTuple):
    """One room's part in the forward and backward sums over the frontier."""

    room: Room
    empty_weight: float
    pit_weight: float
    breezes: frozenset[Room]
    """Those that a pit here would explain."""
    last_chance_for: frozenset[Room]


GOLD_ELSEWHERE = Link(NOWHERE, 1.0, 0.0, frozenset(), frozenset())
"""A last link that takes the gold, for a sum in which it has no bearing on the pits."""


@lru_cache(maxsize=1024)
def pit_free_rooms(
    board: Board, visited: frozenset[Room], breezy: frozenset[Room]
) -> frozenset[Room]:
    """The visited rooms, and the neighbours of those with no breeze."""
    return visited.union(*(board.neighbours[room] for room in visited - breezy))


@lru_cache(maxsize=4096)
def pit_chances(
    board: Board, pit_free: frozenset[Room], breezy: frozenset[Room], pit_probability: float
) -> tuple[float, dict[Room, float]]:
    """For independent pits: the chance of the evidence, and then that of a pit in each room."""
    links = chain(board, pit_free, breezy, pit_probability)
    if not links:
        return 0.0, {}
    total, shares = sum_caves([*links, GOLD_ELSEWHERE], {NOWHERE: 1})
    return total, {room: shares[room][PIT] / total for room in board.rooms if total}


def chain(
    board: Board, pit_free: frozenset[Room], breezy: frozenset[Room], pit_probability: float
) -> list[Link]:
    breezes_by_room = {
        room: frozenset() if room in pit_free else breezy & {*board.neighbours[room]}
        for room in board.rooms
    }
    links = []
    touched: frozenset[Room] = frozenset()
    for room in reversed(_frontier_order(breezes_by_room)):
        breezes = breezes_by_room[room]
        empty_weight = 1.0 if room == START else 1 - pit_probability
        pit_weight = 0.0 if room in pit_free else pit_probability
        links.append(Link(room, empty_weight, pit_weight, breezes, breezes - touched))
        touched = touched | breezes if breezes else touched
    # A breeze with no room for its pit rules out every cave.
    return links[::-1] if touched == breezy else []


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
    link: Link, carried: _Carried, gold_weight: float
) -> Iterator[tuple[int, float, _Carried]]:
    """What the room may hold, each with its weight and what it passes on."""
    explained, gold_placed = carried
    if link.pit_weight:
        passed_on = (explained | link.breezes) - link.last_chance_for
        yield PIT, link.pit_weight, (passed_on, gold_placed)
    if link.last_chance_for <= explained:
        passed_on = explained - link.last_chance_for
        yield EMPTY, link.empty_weight, (passed_on, gold_placed)
        if gold_weight and not gold_placed:
            yield GOLD, gold_weight, (passed_on, True)


def sum_caves(
    links: list[Link], gold_weights: Mapping[Room, int]
) -> tuple[float, dict[Room, list[float]]]:
    """The weight of all fitting caves, and for each room its split by what the room holds."""
    # A room that is surely empty only scales the sum.
    open_links, scale = [], 1.0
    for link in links:
        if link.pit_weight or link.breezes or gold_weights.get(link.room):
            open_links.append(link)
        else:
            scale *= link.empty_weight

    layer = {_BEGINNING: scale}
    steps = []
    for link in open_links:
        gold_weight, choices = gold_weights.get(link.room, 0), []
        next_layer: dict[_Carried, float] = {}
        for carried, before in layer.items():
            for held, weight, passed_on in _choices(link, carried, gold_weight):
                next_layer[passed_on] = next_layer.get(passed_on, 0.0) + before * weight
                choices.append((carried, before, held, weight, passed_on))
        steps.append((link.room, choices))
        layer = next_layer

    total = layer.get(_END, 0.0)
    shares = {link.room: [total, 0.0, 0.0] for link in links}
    after = {_END: 1.0}
    for room, choices in reversed(steps):
        split = shares[room] = [0.0, 0.0, 0.0]
        from_here: dict[_Carried, float] = {}
        for carried, before, held, weight, passed_on in choices:
            if passed_on in after:
                rest = weight * after[passed_on]
                from_here[carried] = from_here.get(carried, 0.0) + rest
                split[held] += before * rest
        after = from_here
    return total, shares
