"""An isolated tournament of teams that move by chance, and what it costs."""

import atexit
import json
import shutil
import subprocess
import sys
import tempfile
import time
from functools import cache
from pathlib import Path
from typing import NamedTuple

from benchmarks.measure import cpu_seconds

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

# In a process of its own, so that the peak is this tournament's alone. `ru_maxrss` would not be:
# it starts from the peak of the parent.
_REFEREE = r"""
import json, pathlib, re, sys, fogbench
from fogbench.runs.execute.choose import choose_executor

teams, out, jobs, scheduler = json.loads(sys.argv[1])
executor = choose_executor(jobs, scheduler)
result = fogbench.tournament(teams, out=out, seed=0, jobs=executor, tier="strongest")
assert not any(game.faults for game in result.games)
print(result.played, re.search(r"VmHWM:\s*(\d+)", pathlib.Path("/proc/self/status").read_text())[1])
"""


class Cost(NamedTuple):
    games: int
    seconds: float
    cpu_seconds: float
    """Of the referee and of every process under it."""
    megabytes: float
    """The referee's peak."""


@cache
def stored_light_class(teams: int) -> tuple[Path, Cost]:
    """Played on one core, and only once however many benchmarks ask for it."""
    folder = tempfile.mkdtemp()
    atexit.register(shutil.rmtree, folder)
    file = Path(folder, "run.fog")
    return file, play_light_class(teams, file, jobs=1)


def play_light_class(
    teams: int, out: Path, *, jobs: int | None = None, scheduler: str | None = None
) -> Cost:
    with tempfile.TemporaryDirectory() as folder:
        for team in range(teams):
            agent = Path(folder, str(team), "agent.py")
            agent.parent.mkdir()
            agent.write_text(f"# Team {team}\n{LIGHT_TEAM}")
        arguments = json.dumps([folder, str(out), jobs, scheduler])
        started, cpu_before = time.perf_counter(), cpu_seconds()
        printed = subprocess.check_output([sys.executable, "-c", _REFEREE, arguments])
        seconds, cpu = time.perf_counter() - started, cpu_seconds() - cpu_before
    games, kilobytes = map(int, printed.split())
    assert games == teams * (teams - 1)
    return Cost(games, seconds, cpu, kilobytes / 1024)
