"""Estimates of what a risky step or a shot is worth, beside climbing out with nothing."""

from collections.abc import Collection
from math import prod

from fogbench.worlds.wumpus.board import Direction, Room
from fogbench.worlds.wumpus.rules import DEATH_PAYOFF, GOLD_PAYOFF
from fogbench.worlds.wumpus.textbook.evidence import TextbookEvidence
from fogbench.worlds.wumpus.textbook.posterior import chances

_OPTIMISM = 1.4
"""A risk that is survived also opens shots and further risks, which `gold_behind` leaves out."""


def worth_of_entering(evidence: TextbookEvidence, room: Room) -> float:
    """The gold that may be reached through a room, less the death that may wait in it."""
    odds = chances(evidence)
    risk = odds.death[room]
    # Even certain gold does not pay for a risk of a half.
    gold = min(1, _OPTIMISM * gold_behind(evidence, [room])) if risk < 0.5 else 0
    return (1 - risk) * gold * GOLD_PAYOFF + odds.exists[room] * risk * DEATH_PAYOFF


def worth_of_shooting(evidence: TextbookEvidence, room: Room, facing: Direction) -> float:
    """How much better the prospects are after this shot, over a hit and a miss."""
    odds = chances(evidence)
    hit = sum(odds.wumpus[r] * odds.exists[r] for r in evidence.board.line(room, facing))
    if not hit:
        return 0
    after = sum(
        chance * _prospects(evidence.after_shooting(room, facing, scream))
        for scream, chance in ((True, hit), (False, round(1 - hit, 9)))
        if chance
    )
    return after - _prospects(evidence)


def gold_behind(evidence: TextbookEvidence, entrances: Collection[Room]) -> float:
    """The chance of reaching the gold by safe steps, if entering these rooms is survived.

    The agent gets from a room to its neighbours if it feels no breeze there. Rooms are treated as
    independent, and those beyond `evidence.board` are left out, so this is only an estimate.
    """
    odds, neighbours = chances(evidence), evidence.board.neighbours
    reached = layer = dict.fromkeys(entrances, 1.0)
    while layer:
        missed: dict[Room, float] = {}
        for room, chance in layer.items():
            new = [r for r in neighbours[room] if r not in reached and r not in evidence.visited]
            goes_on = chance * prod(1 - odds.exists[r] * odds.pit[r] for r in new)
            for near in new:
                missed[near] = missed.get(near, 1.0) * (1 - goes_on)
        layer = {room: 1 - chance for room, chance in missed.items()}
        reached = reached | layer
    return sum(chance * odds.exists[room] * odds.gold[room] for room, chance in reached.items())


def _prospects(evidence: TextbookEvidence) -> float:
    """The worth of exploring the safe rooms or, if there are none, of the best risk."""
    frontier = sorted(evidence.frontier())
    if safe := [room for room in frontier if not chances(evidence).death[room]]:
        return gold_behind(evidence, safe) * GOLD_PAYOFF
    return max([0, *(worth_of_entering(evidence, room) for room in frontier)])
