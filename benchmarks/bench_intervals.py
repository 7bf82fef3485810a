"""How often the 95% intervals hold the exact value, and how wide they are beside Student's.

One long run of each world is cut into samples that share no episode.
"""

import tempfile
from collections.abc import Iterator
from functools import partial
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

import fogbench
from benchmarks.measure import Figure
from fogbench.runs.results.ranges import Ranges, metric_ranges
from fogbench.runs.results.statistics import Estimate, Tally

EPISODES = {"wumpus": 50_000, "cliff": 20_000}
OPTIONS = {"wumpus": {}, "cliff": {"extra_cliff_num": 1, "max_episode_steps": 32}}
"""Those for which exact means are quick to get."""
AGENTS = {"wumpus": ["simple", "logical", "optimal"], "cliff": ["fastest", "safest"]}
SIMPLE = {"return": -396.4236, "steps": 31.605, "gold": 0.3216, "died": 0.6784}
"""The exact means of the one agent that uses chance, which `exact=True` cannot follow."""
WIDTHS = {100: 1.5, 1_000: 1.15}


class Quantity(NamedTuple):
    """A metric of one agent, or its difference between two."""

    values: NDArray[np.float64]
    exact: float
    ranges: Ranges


def figures() -> Iterator[Figure]:
    for world, agents in AGENTS.items():
        quantities = _quantities(world, agents)
        for n in (20, 100):
            coverage = {name: _coverage(quantity, n) for name, quantity in quantities.items()}
            name = min(coverage, key=coverage.__getitem__)
            title = f"{world}, n = {n}, the lowest coverage of {len(coverage)} ({name})"
            yield Figure(title, coverage[name], 95, "%", "the stated", at_least=93 / 95)
        if world == "wumpus":
            for name in ("simple", "optimal", "simple - optimal"):
                for n, limit in WIDTHS.items():
                    values, _, ranges = quantities[f"return of {name}"]
                    ours, students = _width(values, n, ranges), _width(values, n, Ranges())
                    title = f"Width for the return of {name}, n = {n:,}"
                    yield Figure(title, ours, students, "points", "Student's", at_most=limit)


def _quantities(world: str, agents: list[str]) -> dict[str, Quantity]:
    evaluate = partial(fogbench.evaluate, world, options=OPTIONS[world])
    exact = evaluate([name for name in agents if name != "simple"], exact=True)
    means = {a.name: {name: m.mean for name, m in a.metrics.items()} for a in exact.agents}
    means["simple"] = SIMPLE
    with tempfile.TemporaryDirectory() as folder:
        evaluate(agents, n=EPISODES[world], jobs=1, out=Path(folder, "run.fog"))
        with fogbench.open_run(Path(folder, "run.fog")) as run:
            results = [list(run.results(lineup)) for lineup in run.lineups()]
    found = {}
    for metric, ranges in metric_ranges(exact.settings).items():
        own = {
            agent: Quantity(
                np.array([result.metrics[metric] for result in played], dtype=float),
                means[agent][metric],
                ranges,
            )
            for agent, played in zip(agents, results, strict=True)
        }
        both = Ranges(*(given.of_difference() for given in ranges))
        for (a, first), (b, second) in combinations(list(own.items()), 2):
            difference = first.values - second.values
            own[f"{a} - {b}"] = Quantity(difference, first.exact - second.exact, both)
        found |= {f"{metric} of {name}": quantity for name, quantity in own.items()}
    return found


def _estimates(values: NDArray[np.float64], n: int, ranges: Ranges) -> Iterator[Estimate]:
    for sample in values.reshape(-1, n):
        tally = Tally()
        tally.add(sample)
        yield tally.mean(*ranges)


def _coverage(quantity: Quantity, n: int) -> float:
    values, exact, ranges = quantity
    holds = [e.low - 1e-9 <= exact <= e.high + 1e-9 for e in _estimates(values, n, ranges)]
    return 100 * float(np.mean(holds))


def _width(values: NDArray[np.float64], n: int, ranges: Ranges) -> float:
    return float(np.mean([e.high - e.low for e in _estimates(values, n, ranges)]))
