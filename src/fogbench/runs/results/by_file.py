"""An agent's means on each file of a folder that its episodes went round."""

from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class FileResult(NamedTuple):
    """One agent's mean of each metric, over its episodes on one file."""

    file: str
    agent: str
    episodes: int
    metrics: Mapping[str, float]


class FileTally:
    """Sums one agent's metrics by file."""

    def __init__(self, files: Sequence[str]) -> None:
        self._files = files
        self._totals: dict[str, NDArray[np.float64]] = {}
        """For each metric, a row of counts and a row of sums."""

    def add(self, episodes: range, columns: Mapping[str, NDArray[np.float64]]) -> None:
        """Takes each metric's values in these episodes. NaN stands for one that is missing."""
        for metric, values in columns.items() if self._files else ():
            present = ~np.isnan(values)
            places = np.array(episodes)[present] % len(self._files)
            counts, sums = self._totals.setdefault(metric, np.zeros((2, len(self._files))))
            np.add.at(counts, places, 1)
            np.add.at(sums, places, values[present])

    def results(self, agent: str) -> Iterator[FileResult]:
        totals = {metric: rows.tolist() for metric, rows in self._totals.items()}
        for place, file in enumerate(self._files):
            means = {m: sums[place] / n[place] for m, (n, sums) in totals.items() if n[place]}
            if means:
                yield FileResult(file, agent, int(totals["return"][0][place]), means)
