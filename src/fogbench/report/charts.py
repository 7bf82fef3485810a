"""The geometry of charts. They are drawn in HTML, so their text stays legible at any width."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_TICKS = 6
_MARGIN = 0.04
_BINS = 40


@dataclass(frozen=True)
class Axis:
    low: float
    high: float
    percent: bool = False

    @classmethod
    def around(cls, values: Iterable[float], percent: bool = False) -> "Axis":
        finite = [value for value in values if math.isfinite(value)] or [0]
        low, high = min(finite), max(finite)
        if math.isclose(low, high, abs_tol=1e-9):
            low, high = min(low, 0), max(high, 0) or 1
        margin = (high - low) * _MARGIN
        return cls(low - margin, high + margin, percent)

    @property
    def ticks(self) -> list[float]:
        step = _round_step((self.high - self.low) / _TICKS)
        first, last = math.ceil(self.low / step), math.floor(self.high / step)
        return [tick * step for tick in range(first, last + 1)]

    def at(self, value: float) -> str:
        """How far along the value is, for CSS."""
        return f"{(value - self.low) / (self.high - self.low):.2%}"

    def label(self, tick: float) -> str:
        return f"{tick * 100:zg}%" if self.percent else f"{tick:z,.8g}"


class Bar(NamedTuple):
    low: float
    high: float
    height: float
    """The tallest of its histogram has 1."""
    about: str


def histograms(samples: Sequence[NDArray[np.float64]]) -> tuple[Axis, list[list[Bar]]]:
    """A histogram of each sample, all with the same bins."""
    samples = [sample[np.isfinite(sample)] for sample in samples]
    ends = [float(end) for s in samples if len(s) for end in (s.min(), s.max())] or [0]
    whole = all((sample % 1 == 0).all() for sample in samples)
    width = max(_round_step((max(ends) - min(ends) or 1) / _BINS), int(whole))
    charts = []
    for sample in samples:
        bins, counts = np.unique(np.floor(sample / width + 1e-9), return_counts=True)
        lows, tallest = (bins * width).tolist(), counts.max(initial=1)
        charts.append(
            [
                Bar(low, low + width, count / tallest, _about(low, width, whole, count))
                for low, count in zip(lows, counts.tolist(), strict=True)
            ]
        )
    return Axis.around(end for chart in charts for bar in chart for end in bar[:2]), charts


def _about(low: float, width: float, whole: bool, count: int) -> str:
    high = low + width - whole
    return f"{low:z,.8g}{f' to {high:z,.8g}' if high > low else ''}: {count:,}"


def _round_step(least: float) -> float:
    """The first of 1, 2, 5, 10, 20 and so on, or their tenths, that is at least this."""
    power = 10.0 ** math.floor(math.log10(least))
    return next(power * times for times in (1, 2, 5, 10) if power * times >= least * (1 - 1e-9))
