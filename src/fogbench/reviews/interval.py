"""A mean loss with its 95% interval.

Losses are very skewed: most episodes of a good agent lose little, and a few lose a lot. Student's
interval then lies too low far more often than one time in forty. This one weighs the episodes at
random, as the Bayesian bootstrap does, together with one more: an episode with no loss for the
lower end, and one somewhat worse than the worst seen for the upper end.
"""

from dataclasses import dataclass

from fogbench.runs.results.statistics import TAIL, Estimate

_WORSE = 1.5
"""The least multiple of the worst loss that gave about 95% for Wumpus agents at 200 episodes."""


@dataclass
class LossTally:
    """The losses of episodes so far, in constant memory."""

    count: int = 0
    total: float = 0.0
    squares: float = 0.0
    largest: float = 0.0

    def add(self, losses: list[float]) -> None:
        self.count += len(losses)
        self.total += sum(losses)
        self.squares += sum(loss * loss for loss in losses)
        self.largest = max([self.largest, *losses])

    def estimate(self) -> Estimate:
        mean = self.total / self.count
        if self.count < 2:
            return Estimate(mean, None, None)
        low = self._quantile(TAIL, extra=0.0)
        high = self._quantile(1 - TAIL, extra=_WORSE * self.largest)
        return Estimate(mean, min(low, mean), max(high, mean))

    def _quantile(self, share: float, extra: float) -> float:
        """Fits a gamma distribution to the randomly weighted mean, with one `extra` episode."""
        from scipy.special import gammaincinv

        count = self.count + 1
        mean = (self.total + extra) / count
        variance = ((self.squares + extra**2) / count - mean**2) / (count + 1)
        if variance <= 1e-12 * mean**2:
            return mean
        return float(gammaincinv(mean**2 / variance, share)) * variance / mean
