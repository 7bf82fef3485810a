"""Ratings on Elo's scale, from a Bradley-Terry model with a strength for each of the two roles.

A seeker of strength s scores 1 / (1 + exp(h - s)) on average against a hider of strength h.
A team's rating is the mean of its two strengths.
"""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

ANCHOR = 1000
"""The mean rating of the built-in agents on their first night."""
_POINTS = 400 / math.log(10)
"""400 points are odds of ten to one."""
_PRIOR = 0.25
"""A pull towards the class's mean, as strong as one even game. It keeps a sweep's rating finite."""
_MOST_STEPS = 50

Floats: TypeAlias = NDArray[np.float64]
Pins: TypeAlias = Mapping[int, Sequence[float]]
"""The players whose seeking and hiding strengths are fixed, by their number."""


class Outcome(NamedTuple):
    """What two players, by their numbers, made of their games."""

    seeker: int
    hider: int
    score: float
    """The seeker's mean, from 0 to 1."""


class Rating(NamedTuple):
    rating: int
    low: int
    high: int


def seeker_score(caught: bool, steps: int, max_steps: int) -> float:
    """0 for an escape, and from 1 down to 0.8 as a capture takes longer.

    In real classes nearly every seeker wins, so wins alone would hardly tell teams apart.
    """
    return 1 - 0.2 * math.log(max(steps, 1)) / math.log(max_steps + 1) if caught else 0.0


@dataclass(frozen=True)
class Fit:
    strengths: Floats
    """A row for seeking and a row for hiding, with a column for each player."""
    information: Floats
    """The same shape. The more there is, the better that strength is known."""
    _precision: Floats
    _is_free: NDArray[np.bool_]
    _noise: float

    def ratings(self, players: Sequence[int]) -> list[Rating]:
        """Each with its 95% interval, measured from the pinned players or else from their mean."""
        count = self.strengths.shape[1]
        means = np.zeros((2 * count + 2, len(players)))
        for column, player in enumerate(players):
            means[[player, count + player], column] = 0.5
        points = self.strengths.ravel() @ means[:-2]
        if self._is_free.all():
            means -= means.mean(axis=1, keepdims=True)
            points -= points.mean()
        means = means[self._is_free]
        variances = self._noise * (means * np.linalg.solve(self._precision, means)).sum(axis=0)
        margins = 1.96 * np.sqrt(np.maximum(variances, 0))
        ends = ANCHOR + _POINTS * np.array([points, points - margins, points + margins])
        return [Rating(*map(round, column)) for column in ends.T.tolist()]


def fit_strengths(players: int, outcomes: Sequence[Outcome], pins: Pins) -> Fit:
    """Finds the likeliest strengths by Newton's method."""
    # The unknowns are all seeking strengths, all hiding strengths, and the class's mean of each.
    values, is_free = np.zeros(2 * players + 2), np.ones(2 * players + 2, dtype=np.bool_)
    for player, strengths in pins.items():
        values[[player, players + player]] = strengths
        is_free[[player, players + player]] = False
    table = np.array(outcomes, dtype=np.float64).reshape(-1, 3)
    seekers, hiders, scores = (
        table[:, 0].astype(int),
        players + table[:, 1].astype(int),
        table[:, 2],
    )
    prior = _prior(players, is_free)
    for _ in range(_MOST_STEPS):
        expected = expected_score(values[seekers] - values[hiders])
        weights, errors = expected * (1 - expected), scores - expected
        gradient, precision = -prior @ values, prior.copy()
        for own, other, sign in ((seekers, hiders, 1), (hiders, seekers, -1)):
            np.add.at(gradient, own, sign * errors)
            np.add.at(precision, (own, own), weights)
            np.add.at(precision, (own, other), -weights)
        free_precision = precision[np.ix_(is_free, is_free)]
        step = np.linalg.solve(free_precision, gradient[is_free])
        # A whole step from far away may overshoot.
        values[is_free] += step / max(1, np.abs(step).max())
        if np.abs(step).max() < 1e-3:
            break
    # How far scores scatter around the model. With few games, it is taken to be as for coin tosses.
    spare = max(0, len(scores) - int(is_free.sum()) + 3)
    noise = ((errors**2 / weights).sum() + 1) / (spare + 1)
    information = np.where(is_free, precision.diagonal(), np.inf)
    by_role = (values[:-2].reshape(2, players), information[:-2].reshape(2, players))
    return Fit(*by_role, free_precision, is_free, float(noise))


def expected_score(lead: Floats) -> Floats:
    return np.asarray(1 / (1 + np.exp(-lead)))


def _prior(players: int, is_free: NDArray[np.bool_]) -> Floats:
    """Returns the precision matrix that ties each free strength to the class's mean in its role."""
    prior = np.zeros((len(is_free), len(is_free)))
    for role in (0, 1):
        members = np.arange(role * players, (role + 1) * players)
        members, mean = members[is_free[members]], 2 * players + role
        prior[members, members] = _PRIOR
        prior[members, mean] = prior[mean, members] = -_PRIOR
        # The little more keeps the mean finite when one role wins every game.
        prior[mean, mean] = _PRIOR * len(members) + 0.01
    return prior
