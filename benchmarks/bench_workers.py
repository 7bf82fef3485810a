"""A tournament of light teams on two workers against one, in the local pool and on Dask.

These are wall-clock figures, so they need a machine with two idle cores.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.dask_cluster import LoopbackCluster
from benchmarks.light_class import play_light_class
from benchmarks.measure import Figure

TEAMS = 30


def figures() -> Iterator[Figure]:
    one, two = _rate(jobs=1), _rate(jobs=2)
    yield Figure("Two local workers", two, one, "games a second", "one", at_least=1.7)
    with tempfile.TemporaryDirectory() as folder, LoopbackCluster(Path(folder)) as cluster:
        rates = []
        for workers in (1, 2):
            cluster.add_worker()
            cluster.await_workers(workers)
            rates.append(_rate(scheduler=cluster.address))
    yield Figure("Two Dask workers", rates[1], rates[0], "games a second", "one", at_least=1.7)


def _rate(jobs: int | None = None, scheduler: str | None = None) -> float:
    with tempfile.TemporaryDirectory() as folder:
        cost = play_light_class(TEAMS, Path(folder, "run.fog"), jobs=jobs, scheduler=scheduler)
    return cost.games / cost.seconds
