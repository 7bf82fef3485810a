"""Episodes that wait for a model: 32 at once against one, with replies that take a second.

Each figure is of a whole `fogbench eval --out`, by the wall clock, with Python's start included.
"""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import suppress

import psutil

from benchmarks.measure import Figure
from tests.support.models import model_server

AT_ONCE = 32
STEPS = 10


def figures() -> Iterator[Figure]:
    one, _ = _play(jobs=1)
    many, megabytes = _play(jobs=AT_ONCE)
    yield Figure(f"{AT_ONCE} episodes at once", many, one, "replies a second", "one", at_least=25)
    yield Figure("Their memory", megabytes, 300, "MB", "the limit", at_most=1)


def _play(jobs: int) -> tuple[float, float]:
    """Plays the same episodes. Returns the replies a second, and the peak of all processes."""
    with (
        model_server(lambda prompt: time.sleep(1) or "left") as (url, requests),
        tempfile.TemporaryDirectory() as folder,
    ):
        command = ["eval", "wumpus", f"llm,base_url={url}", "-n", AT_ONCE, "--jobs", jobs]
        command += ["--set", f"max_steps={STEPS}", "--out", "run.fog"]
        started, peak = time.perf_counter(), 0
        process = psutil.Popen(
            [sys.executable, "-m", "fogbench", *map(str, command)],
            cwd=folder,
            stdout=subprocess.DEVNULL,
            stderr=subprocess.DEVNULL,
        )
        while process.poll() is None:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            time.sleep(0.1)
        assert (process.returncode, len(requests)) == (0, AT_ONCE * STEPS)
        return len(requests) / (time.perf_counter() - started), peak / 2**20
