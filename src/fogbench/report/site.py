"""Writing reports: of one run, or of several behind one front page."""

from collections.abc import Sequence
from pathlib import Path

from fogbench.core.errors import InputError, unknown_name
from fogbench.report.chapter import Card, Chapter
from fogbench.report.evaluation import write_evaluation
from fogbench.report.folder import claim_folder
from fogbench.report.rendering import script, stylesheet, write_page
from fogbench.report.tournament import write_tournament
from fogbench.runs.execute.resume import Progress
from fogbench.runs.store.plan import TOURNAMENT
from fogbench.runs.store.reader import Run

_FRONT_PAGE = "index.html"


def write_report(
    run: Run, folder: Path, *, team: str | None = None, progress: Progress | None = None
) -> Path:
    """Returns the first page. With `team`, nothing of any other team's code is in the report."""
    with run.snapshot() as still:
        if team is not None:
            _check_team(still, team)
        _begin(folder)
        _write(Chapter(still, folder, _FRONT_PAGE, team=team, progress=progress))
    return folder / _FRONT_PAGE


def write_tour(runs: Sequence[Run], folder: Path, *, progress: Progress | None = None) -> Path:
    """Returns the front page, which has a picture of each run that leads to its report."""
    _begin(folder)
    cards = []
    for number, run in enumerate(runs, start=1):
        with run.snapshot() as still:
            chapter = Chapter(still, folder, f"pages/{number}.html", f"{number}-", None, progress)
            cards.append(_write(chapter)._replace(file=_file_label(chapter, runs)))
    write_page(folder, _FRONT_PAGE, "tour", cards=cards)
    return folder / _FRONT_PAGE


def _file_label(chapter: Chapter, runs: Sequence[Run]) -> str:
    """The file's name, with its folder's if another of the runs has the same."""
    path = chapter.run.path
    if path and any(run.path and run.path != path and run.path.name == path.name for run in runs):
        return f"{path.resolve().parent.name}/{path.name}"
    return chapter.file_name


def _check_team(run: Run, team: str) -> None:
    if run.note("settings") is None:
        raise InputError(f"{run.path} holds no run yet, so it has no team {team!r}.")
    role = run.settings.scored_role
    teams = dict.fromkeys(lineup.agents[role].name for lineup in run.lineups())
    if team not in teams:
        raise unknown_name("team", team, teams)


def _begin(folder: Path) -> None:
    claim_folder(folder)
    (folder / "assets" / "fogbench.css").write_text(stylesheet(), encoding="utf-8")
    (folder / "assets" / "fogbench.js").write_text(script(), encoding="utf-8")
    write_page(folder, "replay.html", "replay")


def _write(chapter: Chapter) -> Card:
    if chapter.run.note("settings") is None:
        write_page(chapter.folder, chapter.home, "empty", file=chapter.file_name)
        return Card(chapter.home, chapter.file_name, "It holds no run yet.")
    write = write_tournament if chapter.run.settings.kind == TOURNAMENT else write_evaluation
    with chapter.open_replays() as replays:
        return write(chapter, replays)
