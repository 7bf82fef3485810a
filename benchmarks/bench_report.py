"""Reports of large runs: a tournament of 100 teams, and an evaluation of a million episodes.

Playing the two runs takes about a quarter of an hour.
"""

import re
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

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
    assert f"<td>{EPISODES:,}</td>" in page.read_text(encoding="utf-8")
    size = _megabytes(page.parent.rglob("*"))
    return Figure(f"Report of {EPISODES:,} episodes", size, 20, "MB", "the limit", at_most=1)


def _report(file: Path) -> Path:
    with open_run(file) as run:
        return write_report(run, file.with_suffix(".report"))


def _megabytes(paths: Iterable[Path]) -> float:
    return sum(path.stat().st_size for path in paths if path.is_file()) / MEGABYTE
