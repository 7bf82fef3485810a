"""Reports of large runs, and `view`: 100 teams in a tournament, and a million episodes.

Playing the two runs takes about a quarter of an hour.
"""

import re
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator
from pathlib import Path
from urllib.request import ProxyHandler, build_opener

import psutil

from benchmarks.light_class import stored_light_class
from benchmarks.measure import Figure, cpu_seconds
from fogbench import evaluate, open_run
from fogbench.report.site import write_report

TEAMS = 100
EPISODES = 1_000_000
MEGABYTE = 1_000_000


def figures() -> Iterator[Figure]:
    # These teams do not think, so their games cost as little as games can.
    games, cost = stored_light_class(TEAMS)
    yield from tournament_figures(games, cost.games, cost.cpu_seconds)
    with tempfile.TemporaryDirectory() as folder:
        episodes = Path(folder, "episodes.fog")
        evaluate("wumpus", "simple", n=EPISODES, out=episodes)
        yield evaluation_figure(episodes)
        yield from viewer_figures(episodes)


def tournament_figures(file: Path, games: int, games_seconds: float) -> Iterator[Figure]:
    started = cpu_seconds()
    page = _report(file)
    name = f"Report of {games:,} games"
    yield Figure(name, cpu_seconds() - started, games_seconds, "CPU s", "the games", at_most=0.2)

    assert len(list(page.parent.glob("replays/*.js"))) == games
    loaded = re.findall(r'(?:src|href)="(assets/[^"]+)"', page.read_text(encoding="utf-8"))
    size = _megabytes([page, *(page.parent / asset for asset in loaded)])
    yield Figure(f"{name}, first page", size, 2, "MB", "the limit", at_most=1)


def evaluation_figure(file: Path) -> Figure:
    page = _report(file)
    assert f'<td data-label="episodes">{EPISODES:,}</td>' in page.read_text(encoding="utf-8")
    size = _megabytes(page.parent.rglob("*"))
    return Figure(f"Report of {EPISODES:,} episodes", size, 20, "MB", "the limit", at_most=1)


def viewer_figures(file: Path) -> Iterator[Figure]:
    """The server's answers, with the time that passed and the CPU time that it used for them."""
    command = [sys.executable, "-m", "fogbench", "view", str(file), "--port", "0", "--no-open"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        assert server.stdout
        address, process = server.stdout.readline().split()[-1], psutil.Process(server.pid)
        opener = build_opener(ProxyHandler({}))

        def slowest(name: str, *paths: str, limit: float | None = 1) -> Iterator[Figure]:
            clocks = []
            for path in paths:
                started, used = time.perf_counter(), sum(process.cpu_times()[:2])
                assert len(opener.open(address + path).read()) > 1_000
                clocks.append((time.perf_counter() - started, sum(process.cpu_times()[:2]) - used))
            for unit, seconds in zip(("s", "CPU s"), zip(*clocks, strict=True), strict=True):
                yield Figure(f"View, {name}", max(seconds), 0.5, unit, "0.5 s", at_most=limit)

        table = "pages/episodes.html"
        try:
            replays = (f"replays/1-{n}.js" for n in range(EPISODES - 1, 0, -EPISODES // 20))
            yield from slowest("the slowest of 20 replays", *replays)
            yield from slowest("the table, the first time", table, limit=None)
            queries = ("sort=return", "sort=steps&order=down", "outcome=fell&return_to=-1001")
            yield from slowest("the table, sorted or filtered", *(f"{table}?{q}" for q in queries))
            yield from slowest("the figures, the first time", "", limit=None)
            memory = process.memory_info().rss / MEGABYTE
            yield Figure("View, memory", memory, _megabytes([file]), "MB", "the run file")
        finally:
            server.terminate()


def _report(file: Path) -> Path:
    with open_run(file) as run:
        return write_report(run, file.with_suffix(".report"))


def _megabytes(paths: Iterable[Path]) -> float:
    return sum(path.stat().st_size for path in paths if path.is_file()) / MEGABYTE
