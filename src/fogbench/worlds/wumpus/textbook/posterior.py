"""The probability of a pit, the wumpus and the gold in each room, when the size is not known.

On a given board the three are independent, so each is simple. The sum is over the boards that the
cave may have. Pits near the visited rooms depend only on whether the cave goes on to the east and
to the north, so the boards fall into at most four groups.
"""

from collections.abc import Iterator, Mapping
from functools import cache, lru_cache
from itertools import product
from typing import NamedTuple

from fogbench.worlds.wumpus.board import EAST, MAX_SIDE, NORTH, Board, Room, board_of
from fogbench.worlds.wumpus.frontier import USUAL_PIT_PROBABILITY, pit_chances
from fogbench.worlds.wumpus.options import TOURNAMENT_BOARDS, UCI
from fogbench.worlds.wumpus.textbook.evidence import TextbookEvidence

_SURELY = 0.001
_LONGEST_SIDE = 7
_FURTHER = 3
"""Sides are weighed up to `_LONGEST_SIDE`, or this far past what has been seen."""


class Chances(NamedTuple):
    """For each room of `evidence.board`. All but `exists` suppose that the room exists."""

    pit: Mapping[Room, float]
    wumpus: Mapping[Room, float]
    gold: Mapping[Room, float]
    death: Mapping[Room, float]
    exists: Mapping[Room, float]


class _Group(NamedTuple):
    """The boards that have the same rooms of `evidence.board`."""

    weight: float
    pit: Mapping[Room, float]
    wumpus: float
    """Its chance in each room where it may be."""
    gold: float
    """Its chance in each room not visited, until it is found."""


@cache
def board_weight(variant: str, board: Board) -> float:
    """How likely a board is thought to be before any percept. Every board is possible."""
    unusual = 0.001 * 0.8 ** (board.width + board.height)
    if variant == UCI:
        return TOURNAMENT_BOARDS.get(board, unusual)
    if board.width != board.height:
        return unusual / 1000
    return 0.5 ** (board.width - 3) if board.width >= 4 else 0.01


def surely_walls(evidence: TextbookEvidence) -> frozenset[Room]:
    """The rooms of `evidence.board` that are not worth trying, by the cave's usual sizes alone."""
    return _surely_walls(evidence.rules.variant, evidence.seen, evidence.board)


@lru_cache(maxsize=1024)
def _surely_walls(variant: str, seen: Board, horizon: Board) -> frozenset[Room]:
    weights = {
        near: sum(board_weight(variant, board) for board in _boards(seen, near))
        for near in _near_boards(seen, horizon)
    }
    least = _SURELY * sum(weights.values())
    return frozenset(
        room for room in horizon.rooms if sum(weights[b] for b in weights if room in b) < least
    )


@lru_cache(maxsize=4096)
def chances(evidence: TextbookEvidence) -> Chances:
    # A cave file may hold what the options never draw, such as a pit when their chance is 0.
    groups = _groups(evidence, evidence.rules.pit_probability) or _groups(
        evidence, USUAL_PIT_PROBABILITY
    )
    total = sum(group.weight for group in groups)
    wumpus_rooms = evidence.wumpus_rooms
    rooms = evidence.board.rooms
    pit, wumpus, gold, death, exists = (dict.fromkeys(rooms, 0.0) for _ in Chances._fields)
    for room in rooms:
        having = [group for group in groups if room in group.pit]
        weight = sum(group.weight for group in having)
        exists[room] = weight / total
        for group in having:
            share = group.weight / weight
            beast = group.wumpus * (room in wumpus_rooms)
            pit[room] += share * group.pit[room]
            wumpus[room] += share * beast
            gold[room] += share * group.gold * (room not in evidence.visited)
            death[room] += share * (1 - (1 - group.pit[room]) * (1 - beast * evidence.wumpus_alive))
    if evidence.gold is not None:
        gold[evidence.gold] = float(not evidence.has_gold)
    return Chances(pit, wumpus, gold, death, exists)


def _groups(evidence: TextbookEvidence, pit_probability: float) -> list[_Group]:
    seen, wumpus_rooms, pit_free = evidence.seen, evidence.wumpus_rooms, evidence.pit_free_rooms()
    groups = []
    for near in _near_boards(seen, evidence.board):
        near_wumpus_rooms = sum(room in near for room in wumpus_rooms)
        weight = wumpus = gold = 0.0
        for board in _boards(seen, near):
            rooms = board.width * board.height
            for_wumpus = near_wumpus_rooms + _far_wumpus_rooms(evidence, near, board)
            for_gold = 1 if evidence.gold else rooms - len(evidence.visited)
            if for_wumpus and for_gold:
                placings = (rooms - 1) * (rooms - 1 + evidence.rules.gold_at_start)
                each = board_weight(evidence.rules.variant, board) / placings
                weight += each * for_wumpus * for_gold
                wumpus += each * for_gold
                gold += each * for_wumpus * (evidence.gold is None)
        if weight:
            fit, pit = pit_chances(near, pit_free, evidence.breezy, pit_probability)
            if fit:
                groups.append(_Group(weight * fit, pit, wumpus / weight, gold / weight))
    return groups


def _near_boards(seen: Board, horizon: Board) -> list[Board]:
    """One board for each group: `seen`, with or without the next column and the next row."""
    widths, heights = range(seen.width, horizon.width + 1), range(seen.height, horizon.height + 1)
    return [board_of(width, height) for width, height in product(widths, heights)]


def _boards(seen: Board, near: Board) -> Iterator[Board]:
    """The boards that go on past `seen` in the same directions as `near` does."""

    def sides(seen: int, near: int) -> range:
        longest = min(max(_LONGEST_SIDE, seen + _FURTHER), MAX_SIDE)
        return range(near, (longest if near > seen else near) + 1)

    widths, heights = sides(seen.width, near.width), sides(seen.height, near.height)
    return (board_of(width, height) for width, height in product(widths, heights))


def _far_wumpus_rooms(evidence: TextbookEvidence, near: Board, board: Board) -> int:
    """The number of rooms outside `near` in which the wumpus may be."""
    if evidence.smelly:
        return 0
    far = board.width * board.height - near.width * near.height
    if evidence.shot is None:
        return far
    lengths = {EAST: board.width - near.width, NORTH: board.height - near.height}
    crossed = lengths.get(evidence.shot.facing, 0)
    return far - crossed if evidence.wumpus_alive else crossed
