"""How promising a state is: its score, its feats, the useful things in hand, and light."""

import math
from collections import Counter
from collections.abc import Iterable
from statistics import median_low
from typing import NamedTuple

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.node import Node


class _Ranges(NamedTuple):
    """Those that weights are drawn from, in points of score."""

    other_thing: tuple[float, float]
    command: tuple[float, float]


_GATHERING = _Ranges(other_thing=(0.2, 0.35), command=(0.003, 0.012))
_TRAVELLING_LIGHT = _Ranges(other_thing=(-0.1, 0.15), command=(0.01, 0.05))
_USEFUL_THING = (0.3, 1.0)
_FEAT = (0.8, 1.5)
_CURIOSITY = 0.25
"""The chance that an attempt treats a thing as useful on trust."""
_DARKNESS = 8.0
_PACKED_AWAY = 0.15
_MOST_USES = 6
_SHARE_BEFORE_DEPOSIT = 0.6


class Weights:
    """They are drawn afresh for each attempt, so that attempts fail in different ways."""

    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self.uses: Counter[int] = Counter()
        """How many discoveries each thing was needed for."""
        self.treasures: set[int] = set()
        """The things that scored when they were taken."""
        self._feats = self._true_at_first = 0
        """The lasting changes of fact that have got the player further on a shut way."""
        self._treasure = 0.0
        self._payments: list[int] = []
        self._carried: dict[int, float] = {}
        self.redraw(hands_fill=False)

    def redraw(self, *, hands_fill: bool) -> None:
        """If the story limits what can be carried, a thing of no known use is worth little."""
        self._ranges = _TRAVELLING_LIGHT if hands_fill else _GATHERING
        self._command = self._rng.uniform(*self._ranges.command)
        self._feat = self._rng.uniform(*_FEAT)
        for number in self._carried:
            self._weigh(number)

    def worth(self, node: Node, facts: int) -> float:
        """A thing that has been handed in for points is worth nothing when it is taken back."""
        situation = node.situation
        worth = situation.score - self._command * node.length - _DARKNESS * situation.dark
        carried = sum(self._weight(n) for n in situation.held if n not in node.handed_in)
        feats = (self._feats & (facts ^ self._true_at_first)).bit_count()
        return worth + carried - _PACKED_AWAY * situation.packed + self._feat * feats

    def credit_feat(self, fact: int, truth: bool) -> bool:
        """Returns whether it is a new one."""
        before = self._feats
        self._feats |= 1 << fact
        self._true_at_first |= (not truth) << fact
        return self._feats != before

    def expect_from_treasure(self, points: int) -> None:
        """Some place pays for one thing after another, so treasures are worth carrying there."""
        self._payments.append(points)
        self._treasure = _SHARE_BEFORE_DEPOSIT * median_low(self._payments)

    def credit(self, things: Iterable[int]) -> None:
        for number in things:
            if self.uses[number] < _MOST_USES:
                self.uses[number] += 1
                self._weigh(number)

    def least_first(self, things: Iterable[int]) -> list[int]:
        return sorted(things, key=self._weight)

    def _weight(self, number: int) -> float:
        if number not in self._carried:
            self._weigh(number)
        return self._carried[number] + self._treasure * (number in self.treasures)

    def _weigh(self, number: int) -> None:
        if uses := self.uses[number] or self._rng.random() < _CURIOSITY:
            self._carried[number] = self._rng.uniform(*_USEFUL_THING) * math.sqrt(uses)
        else:
            self._carried[number] = self._rng.uniform(*self._ranges.other_thing)
