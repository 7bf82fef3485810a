"""Choosing the episodes that are worth watching."""

import heapq
from array import array
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fogbench.core.spec import WorldSpec
from fogbench.runs.execute.resume import EXPLAINED_EPISODES
from fogbench.runs.store.reader import Result

_OF_EACH_KIND = 3
_FIRST = 10
SMALL_RUN_EPISODES = 1_000
SMALL_RUN_STEPS = 200_000


class Sample(NamedTuple):
    """One agent's stored episodes."""

    numbers: NDArray[np.int64]
    metrics: dict[str, NDArray[np.float64]]


def read_sample(spec: WorldSpec, results: Iterable[Result]) -> Sample:
    numbers = array("q")
    columns = {name: array("d") for name in spec.metrics}
    for result in results:
        numbers.append(result.number)
        for name, column in columns.items():
            column.append(result.metrics.get(name, np.nan))
    return Sample(np.asarray(numbers), {name: np.asarray(kept) for name, kept in columns.items()})


def is_small(samples: Sequence[Sample]) -> bool:
    """Whether a report can afford a replay of every episode."""
    episodes = sum(len(sample.numbers) for sample in samples)
    steps = sum(sample.metrics["steps"].sum() for sample in samples)
    return episodes <= SMALL_RUN_EPISODES and bool(steps <= SMALL_RUN_STEPS)


def pick_by_loss(losses: Mapping[int, float]) -> list[int]:
    """The episodes in which the agent played worst, whatever its luck."""
    return [
        n for n in heapq.nlargest(_OF_EACH_KIND, losses, key=losses.__getitem__) if losses[n] > 0
    ]


def pick_episodes(spec: WorldSpec, sample: Sample) -> dict[str, list[int]]:
    """The numbers of the best, typical, worst and first episodes."""
    numbers, metrics = sample
    merits = [
        metrics[name] * (1 if spec.metrics[name].higher_is_better else -1)
        for name in (*spec.headline, "return")
        if spec.metrics[name].higher_is_better is not None
    ]
    # Among equals, it is better to win quickly and to lose slowly.
    merits.append(metrics["steps"] * -np.sign(metrics["return"]))
    worst_first = numbers[np.lexsort(merits[::-1])]
    best_first = numbers[np.lexsort([-merit for merit in merits[::-1]])]
    from_median = np.abs(np.arange(len(numbers)) - (len(numbers) - 1) / 2)
    # Many episodes are typical, so take those that come with the agent's explanations.
    typical = worst_first[np.lexsort([from_median, worst_first >= EXPLAINED_EPISODES])]
    return {
        "best": best_first[:_OF_EACH_KIND].tolist(),
        "typical": typical[:_OF_EACH_KIND].tolist(),
        "worst": worst_first[:_OF_EACH_KIND].tolist(),
        "first": numbers[:_FIRST].tolist(),
    }
