"""What the benchmarks share: a figure, and the clock."""

import os
import time
from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Figure:
    name: str
    ours: float
    peer: float
    unit: str
    peer_name: str
    at_least: float | None = None
    """The target for ours / peer."""
    at_most: float | None = None

    @property
    def ratio(self) -> float:
        return self.ours / self.peer

    def __str__(self) -> str:
        line = (
            f"{self.name}: {_amount(self.ours)} {self.unit}, "
            f"{_amount(self.ratio)}x {self.peer_name} ({_amount(self.peer)})"
        )
        if self.at_least is not None:
            line += f"; at least {self.at_least:g}x: {_verdict(self.ratio >= self.at_least)}"
        if self.at_most is not None:
            line += f"; at most {self.at_most:g}x: {_verdict(self.ratio <= self.at_most)}"
        return line


def cpu_seconds() -> float:
    """The CPU time of this process and of the children that it has waited for."""
    times = os.times()
    return time.process_time() + times.children_user + times.children_system


def rate(work: Callable[[], float], repeats: int = 3) -> float:
    """The best rate per CPU second of `work`, which returns how much it did."""
    rates = []
    for _ in range(repeats):
        started = cpu_seconds()
        done = work()
        rates.append(done / (cpu_seconds() - started))
    return max(rates)


def _amount(value: float) -> str:
    return f"{value:,.0f}" if value >= 100 else f"{value:.3g}"


def _verdict(met: bool) -> str:
    return "met" if met else "MISSED"
