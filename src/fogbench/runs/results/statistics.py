"""Means with 95% intervals, from values that arrive a page at a time."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

_Z = 1.959963984540054


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval.

    >>> gold = fogbench.evaluate("wumpus", "logical", n=20).agents[0].metrics["gold"]
    >>> 0 <= gold.low <= gold.mean <= gold.high <= 1
    True
    """

    mean: float
    low: float | None
    """The 95% interval. One episode gives none."""
    high: float | None


class Tally:
    """The count, mean and spread of the values so far, in constant memory."""

    def __init__(self) -> None:
        self.count = 0
        self._sum = 0.0
        self._squared_deviations = 0.0

    def add(self, values: NDArray[np.float64]) -> None:
        """Takes more values. NaN stands for one that is missing."""
        values = values[~np.isnan(values)]
        if not len(values):
            return
        mean = float(values.mean())
        self._squared_deviations += float(((values - mean) ** 2).sum())
        if self.count:
            # Chan's rule for merging two samples.
            weight = self.count * len(values) / (self.count + len(values))
            self._squared_deviations += weight * (mean - self._sum / self.count) ** 2
        self.count += len(values)
        self._sum += float(values.sum())

    def mean(self) -> Estimate:
        """Returns the mean with Student's interval."""
        from scipy.special import stdtrit

        mean = self._sum / self.count
        if self.count < 2:
            return Estimate(mean, None, None)
        error = math.sqrt(self._squared_deviations / (self.count - 1) / self.count)
        margin = float(stdtrit(self.count - 1, 0.975)) * error
        return Estimate(mean, mean - margin, mean + margin)

    def rate(self) -> Estimate:
        return rate_estimate(self._sum, self.count)

    def rate_difference(self) -> Estimate:
        """Student's interval, cut to what one share less another can be."""
        estimate = self.mean()
        if estimate.low is None or estimate.high is None:
            return estimate
        return Estimate(estimate.mean, max(-1.0, estimate.low), min(1.0, estimate.high))


def rate_estimate(successes: float, trials: int) -> Estimate:
    """With Wilson's interval, which stays honest when all trials go one way."""
    share = successes / trials
    centre = (successes + _Z**2 / 2) / (trials + _Z**2)
    margin = _Z * math.sqrt(successes * (1 - share) + _Z**2 / 4) / (trials + _Z**2)
    return Estimate(
        share, min(share, max(0.0, centre - margin)), max(share, min(1.0, centre + margin))
    )
