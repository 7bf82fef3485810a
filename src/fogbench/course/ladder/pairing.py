"""Choosing the pairs whose games tell most about the ratings."""

from collections.abc import Collection, Iterator, Sequence
from typing import TypeAlias

import numpy as np

from fogbench.course.ladder.ratings import Fit, expected_score

Pair: TypeAlias = tuple[int, int]
"""The seeker and the hider, by their numbers."""

_ROUNDS = 8
"""A team's games are chosen in this many rounds, each in the light of those before."""


class PairChooser:
    """Gives each changed team its share of games. Two unchanged teams never play."""

    def __init__(
        self,
        teams: int,
        pairs: Sequence[Pair],
        *,
        changed: Collection[int],
        anchors: Collection[int],
        budget: int,
        seed: int,
    ) -> None:
        """`pairs` have met already. `budget` is the most pairs that have a changed team."""
        self._share = 2 * budget // teams
        self._counts = np.zeros((2, teams), dtype=np.int64)
        self._is_open = ~np.eye(teams, dtype=np.bool_)
        for pair in pairs:
            self._meet(pair)
        is_changed = np.isin(np.arange(teams), list(changed)) | (self._counts.sum(axis=0) == 0)
        self._is_open &= is_changed[:, None] | is_changed[None, :]
        # The anchors keep meeting new versions, which holds those to the same scale.
        self._choosers = np.flatnonzero(is_changed | np.isin(np.arange(teams), list(anchors)))
        self._left = budget - sum(bool(is_changed[list(pair)].any()) for pair in pairs)
        self._tie_breaks = 1 + np.random.default_rng(seed).random((teams, teams)) / 1000
        self.most = min(
            max(self._left, 0), int(self._is_open.sum()), self._share * len(self._choosers)
        )
        """At most this many pairs will be chosen."""

    def next_round(self, fit: Fit) -> list[Pair]:
        """Returns no pair once all have their share, or the budget is spent."""
        teams = len(self._is_open)
        seeking, hiding = fit.strengths[:, :teams]
        expected = expected_score(seeking[:, None] - hiding[None, :])
        closeness = expected * (1 - expected) * self._tie_breaks
        information = fit.information[:, :teams].copy()
        chosen = []
        for team in self._turns():
            # A game tells most if it is close, and little is known of its two sides.
            worth = np.array(
                [
                    closeness[team] * (1 / information[0, team] + 1 / information[1]),
                    closeness[:, team] * (1 / information[0] + 1 / information[1, team]),
                ]
            )
            worth[~np.array([self._is_open[team], self._is_open[:, team]])] = -1
            role = min((0, 1), key=lambda r: (worth[r].max() < 0, self._counts[r, team]))
            other = int(worth[role].argmax())
            pair = (other, team) if role else (team, other)
            self._meet(pair)
            information[(0, 1), pair] += closeness[pair]
            chosen.append(pair)
            self._left -= 1
        return chosen

    def _turns(self) -> Iterator[int]:
        """Yields the team with the fewest games, until all have had this round's."""
        goal = None
        while self._left > 0:
            counts = self._counts.sum(axis=0)
            in_turn = self._choosers[counts[self._choosers].argsort(kind="stable")].tolist()
            team = next(filter(self._can_play, in_turn), None)
            if team is None:
                return
            goal = goal or min(self._share, counts[team] + max(2, self._share // _ROUNDS))
            if counts[team] >= goal:
                return
            yield team

    def _can_play(self, team: int) -> bool:
        return bool(self._is_open[team].any() or self._is_open[:, team].any())

    def _meet(self, pair: Pair) -> None:
        self._is_open[pair] = False
        self._counts[(0, 1), pair] += 1
