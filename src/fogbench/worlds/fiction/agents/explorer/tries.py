"""Trying a thing for sure the first time, and then ever more seldom."""

from collections import Counter
from collections.abc import Hashable

from fogbench.core.seeds import Rng


class Tries:
    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self._times_offered: Counter[Hashable] = Counter()

    def is_due(self, key: Hashable, decay: float = 1.0) -> bool:
        """The nth time that a key comes up, the chance is 1 / n ** decay."""
        times = self._times_offered[key] = self._times_offered[key] + 1
        return bool(self._rng.random() * times**decay < 1)
