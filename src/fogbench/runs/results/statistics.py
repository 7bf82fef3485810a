"""Means with 95% intervals, from values that arrive a page at a time."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

TAIL = 0.025
"""The chance that is left out at each end of an interval."""
_ROUNDING = 1e-9


@dataclass(frozen=True)
class Estimate:
    """A mean with its 95% interval.

    >>> gold = fogbench.evaluate("wumpus", "logical", n=20).agents[0].metrics["gold"]
    >>> 0 <= gold.low <= gold.mean <= gold.high <= 1
    True
    """

    mean: float
    low: float | None
    """The 95% interval. There is none for one episode, or for equal values with no known range."""
    high: float | None


class Range(NamedTuple):
    """The least and the greatest value."""

    least: float = -math.inf
    most: float = math.inf

    def of_difference(self) -> "Range":
        return Range(self.least - self.most, self.most - self.least)

    def including(self, other: "Range") -> "Range":
        return Range(min(self.least, other.least), max(self.most, other.most))


UNBOUNDED = Range()
EMPTY = Range(math.inf, -math.inf)


class Tally:
    """The count, mean and spread of the values so far, in constant memory."""

    def __init__(self) -> None:
        self.count = 0
        self._sum = 0.0
        self._squared_deviations = 0.0
        self.seen = EMPTY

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
        self.seen = self.seen.including(Range(float(values.min()), float(values.max())))
        self._sum += float(values.sum())

    def mean(self, possible: Range = UNBOUNDED, usual: Range | None = None) -> Estimate:
        """Returns the mean, with an interval that allows for unseen values as far out as `usual`.

        Each end is Gaffke's bound where the range has an end on that side, and otherwise Student's.
        """
        mean, seen = self._sum / self.count, self.seen
        if self.count < 2:
            return Estimate(mean, None, None)
        least, most = (usual or possible).including(seen)
        if math.isinf(most - least) and seen.most - seen.least <= _ROUNDING * abs(mean):
            return Estimate(mean, None, None)
        low = self._bound(least, seen.most) if math.isfinite(least) else mean - self._margin()
        high = self._bound(most, seen.least) if math.isfinite(most) else mean + self._margin()
        least, most = possible.including(seen)
        return Estimate(mean, min(mean, max(least, low)), max(mean, min(most, high)))

    def _margin(self) -> float:
        from scipy.special import stdtrit

        error = math.sqrt(self._squared_deviations / (self.count - 1) / self.count)
        return float(stdtrit(self.count - 1, 1 - TAIL)) * error

    def _bound(self, extreme: float, far_end: float) -> float:
        """A quantile of the mean of the values and one more at `extreme`, under random weights.

        The weights are uniform on the simplex. The quantile is that of the Beta distribution with
        the same range, mean and variance. For a share this is exactly Clopper and Pearson's bound.
        """
        from scipy.special import betaincinv

        count, span, gap = self.count, extreme - far_end, extreme - self._sum / self.count
        if abs(gap) <= _ROUNDING * max(1.0, abs(extreme)):
            return extreme
        mean = 1 - gap / span * count / (count + 1)
        deviations = self._squared_deviations + gap**2 * count / (count + 1)
        variance = deviations / span**2 / (count + 1) / (count + 2)
        size = mean * (1 - mean) / variance - 1
        return far_end + span * float(betaincinv(mean * size, (1 - mean) * size, 1 - TAIL))
