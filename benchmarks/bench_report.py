"""Reports of large runs: a tournament of 100 teams, and an evaluation of a million episodes."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure, cpu_seconds
from fogbench import evaluate, new_agent, open_run
from fogbench.course.tournament import tournament
from fogbench.isolation.forked import close_warm_processes
from fogbench.report.site import write_report

TEAMS = 100
EPISODES = 1_000_000
MEGABYTE = 1_000_000


def figures() -> Iterator[Figure]:
    for measure in (tournament_figures, evaluation_figures):
        with tempfile.TemporaryDirectory() as folder:
            yield from measure(Path(folder))


def tournament_figures(folder: Path) -> Iterator[Figure]:
    """Every team is the starter, which hardly thinks, so the games cost as little as games can."""
    for team in range(1, TEAMS + 1):
        new_agent("hideseek", folder / "class" / str(team))
    started = cpu_seconds()
    games = len(tournament(folder / "class", seed=0, out=folder / "run.fog", jobs=1).games)
    close_warm_processes()
    played = cpu_seconds()
    page = _report(folder)
    name = f"Report of {games:,} games"
    yield Figure(name, cpu_seconds() - played, played - started, "CPU s", "the games", at_most=0.2)

    assert len(list(page.parent.glob("replays/*.js"))) == games
    loaded = re.findall(r'(?:src|href)="(assets/[^"]+)"', page.read_text(encoding="utf-8"))
    size = _megabytes([page, *(page.parent / asset for asset in loaded)])
    yield Figure(f"{name}, first page", size, 2, "MB", "the limit", at_most=1)


def evaluation_figures(folder: Path) -> Iterator[Figure]:
    evaluate("wumpus", "simple", n=EPISODES, out=folder / "run.fog")
    size = _megabytes(list(_report(folder).parent.rglob("*")))
    yield Figure(f"Report of {EPISODES:,} episodes", size, 20, "MB", "the limit", at_most=1)


def _report(folder: Path) -> Path:
    with open_run(folder / "run.fog") as run:
        return write_report(run, folder / "report")


def _megabytes(paths: list[Path]) -> float:
    return sum(path.stat().st_size for path in paths if path.is_file()) / MEGABYTE
