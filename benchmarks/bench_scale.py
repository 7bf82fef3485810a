"""Tournaments of light teams: 100 teams against 30, and two workers against one.

These are wall-clock figures, so they need a machine with two idle cores. They take half an hour.
"""

import json
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from benchmarks.dask_cluster import LoopbackCluster
from benchmarks.measure import Figure

SMALL_CLASS, LARGE_CLASS = 30, 100
NOISE = 1.1

LIGHT_TEAM = """
import random
from environment import Move

class PacmanAgent:
    def __init__(self, pacman_speed):
        pass

    def step(self, map_state, my_position, enemy_position, step_number):
        return random.choice(list(Move))

class GhostAgent:
    step = PacmanAgent.step
"""

# In a process of its own, so that the peak is this tournament's alone.
_REFEREE = """
import json, resource, sys, fogbench
from fogbench.runs.executors import choose_executor

teams, out, jobs, scheduler = json.loads(sys.argv[1])
executor = choose_executor(jobs, scheduler)
result = fogbench.tournament(teams, out=out, seed=0, jobs=executor, tier="strongest")
assert not any(game.faults for game in result.games)
print(result.played, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024)
"""


class Cost(NamedTuple):
    milliseconds: float
    """For each game."""
    megabytes: float

    @property
    def rate(self) -> float:
        return 1000 / self.milliseconds


def figures() -> Iterator[Figure]:
    small, large = _tournament(SMALL_CLASS, jobs=2), _tournament(LARGE_CLASS, jobs=2)
    teams, fewer = f"{LARGE_CLASS} teams", f"{SMALL_CLASS} teams"
    yield Figure(
        f"A game among {teams}", large.milliseconds, small.milliseconds, "ms", fewer, at_most=NOISE
    )
    yield Figure(
        f"The referee's memory, {teams}",
        large.megabytes,
        small.megabytes,
        "MB",
        fewer,
        at_most=NOISE,
    )
    alone = _tournament(SMALL_CLASS, jobs=1)
    yield Figure("Two local workers", small.rate, alone.rate, "games a second", "one", at_least=1.7)
    with tempfile.TemporaryDirectory() as folder, LoopbackCluster(Path(folder)) as cluster:
        rates = []
        for workers in (1, 2):
            cluster.add_worker()
            cluster.await_workers(workers)
            rates.append(_tournament(SMALL_CLASS, scheduler=cluster.address).rate)
    yield Figure("Two Dask workers", rates[1], rates[0], "games a second", "one", at_least=1.7)


def _tournament(teams: int, jobs: int | None = None, scheduler: str | None = None) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        for team in range(teams):
            agent = Path(folder, "class", str(team), "agent.py")
            agent.parent.mkdir(parents=True)
            agent.write_text(f"# Team {team}\n{LIGHT_TEAM}")
        arguments = json.dumps([f"{folder}/class", f"{folder}/run.fog", jobs, scheduler])
        started = time.perf_counter()
        printed = subprocess.check_output([sys.executable, "-c", _REFEREE, arguments])
        seconds = time.perf_counter() - started
    games, megabytes = map(float, printed.split())
    assert games == teams * (teams - 1)
    return Cost(1000 * seconds / games, megabytes)
