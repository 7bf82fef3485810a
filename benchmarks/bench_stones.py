"""`bdi` beside the course's Prolog program, and the time to plan a bridge as the map grows.

To time the original in the same run, set FOGBENCH_STONES_ORIGINAL to a folder that holds its
`gridworld.pl`, with a `land.pl` and an `agent.pl`. Both programs then play on that land.
"""

import os
import subprocess
from collections.abc import Iterator
from pathlib import Path

import fogbench
from benchmarks.measure import Figure, rate
from fogbench.worlds.stones.bridges import Bridges
from fogbench.worlds.stones.land_generator import generate_land
from fogbench.worlds.stones.prolog.process import find_swipl

RECORDED_TRIALS_A_SECOND = 24.5
SMALL_SIDE, LARGE_SIDE = 50, 400


def our_trials(land: Path | None, count: int = 3_000) -> int:
    fogbench.evaluate("stones", "bdi", n=count, options={"land": land}, jobs=1)
    return count


def original_trials(folder: Path, count: int = 50) -> int:
    trials = f"forall(between(1,{count},Seed), (set_random(seed(Seed)), ignore(run)))"
    command = [find_swipl(), "--quiet", "-g", trials, "-t", "halt", "gridworld.pl"]
    subprocess.run(command, cwd=folder, capture_output=True, check=True, timeout=600)
    return count


def microseconds_a_cell(side: int) -> float:
    land = generate_land(0, side)
    repeats = (LARGE_SIDE // side) ** 2

    def plan() -> int:
        for _ in range(repeats):
            Bridges(land).greatest()
        return repeats * side**2

    return 1e6 / rate(plan)


def figures() -> Iterator[Figure]:
    land, peer, peer_name = None, RECORDED_TRIALS_A_SECOND, "the Prolog original, as recorded"
    if copy := os.environ.get("FOGBENCH_STONES_ORIGINAL"):
        folder = Path(copy).parent if Path(copy).is_file() else Path(copy)
        land, peer_name = folder / "land.pl", "the Prolog original"
        peer = rate(lambda: original_trials(folder), repeats=1)
    ours = rate(lambda: our_trials(land))
    yield Figure("eval stones bdi", ours, peer, "trials/s", peer_name, at_least=50)

    large, small = microseconds_a_cell(LARGE_SIDE), microseconds_a_cell(SMALL_SIDE)
    name, peer_name = f"a bridge on a map of side {LARGE_SIDE}", f"side {SMALL_SIDE}"
    yield Figure(name, large, small, "us/cell", peer_name, at_most=1)
