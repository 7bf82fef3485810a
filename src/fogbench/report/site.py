"""Writing reports: of one run, or of several behind one front page."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path

from fogbench.core.errors import InputError, unknown_name
from fogbench.core.progress import Progress
from fogbench.report.chapter import Card, Chapter, Contents
from fogbench.report.evaluation import evaluation_contents
from fogbench.report.folder import new_report
from fogbench.report.rendering import write_page
from fogbench.report.replays import Replays
from fogbench.report.tournament import tournament_contents
from fogbench.runs.store.reader import Run, StoredLineup

FRONT_PAGE = "index.html"


def write_report(
    run: Run,
    folder: Path,
    *,
    team: str | None = None,
    episodes: Sequence[int] = (),
    progress: Progress | None = None,
) -> Path:
    """Returns the first page. With `team`, nothing of any other team's code is in the report.

    `episodes` get a replay, beside those that the report picks.
    """
    with run.snapshot() as still:
        if team is not None:
            check_team(still, team)
        with new_report(folder) as draft:
            write_page(draft, "replay.html", "replay")
            _write(Chapter(still, FRONT_PAGE, team=team, asked=episodes), draft, progress)
    return folder / FRONT_PAGE


def write_tour(
    runs: Sequence[Run],
    folder: Path,
    *,
    episodes: Sequence[int] = (),
    progress: Progress | None = None,
) -> Path:
    """Returns the front page, which has a picture of each run that leads to its report."""
    cards = []
    with new_report(folder) as draft:
        for number, run in enumerate(runs, start=1):
            with run.snapshot() as still:
                chapter = Chapter(still, f"pages/{number}.html", f"{number}-", asked=episodes)
                card = _write(chapter, draft, progress)
            cards.append(card._replace(file=file_label(run.path, [each.path for each in runs])))
        write_page(draft, "replay.html", "replay")
        write_page(draft, FRONT_PAGE, "tour", cards=cards)
    return folder / FRONT_PAGE


def contents_of(chapter: Chapter, problem: str = "") -> Contents:
    """`problem` says why there can be no replays."""
    if chapter.run.note("settings") is None:
        card = Card(chapter.home, chapter.file_name, "It holds no run yet.")
        page = chapter.page(chapter.home, "empty", file=chapter.file_name)
        return Contents(card, {chapter.home: page}, {})
    return (tournament_contents if chapter.is_tournament else evaluation_contents)(chapter, problem)


def file_label(path: Path | None, paths: Sequence[Path | None]) -> str:
    """The file's name, with its folder's if another of the runs has the same."""
    if path and any(other and other != path and other.name == path.name for other in paths):
        return f"{path.resolve().parent.name}/{path.name}"
    return path.name if path else ""


def check_team(run: Run, team: str) -> None:
    if run.note("settings") is None:
        raise InputError(f"{run.path} holds no run yet, so it has no team {team!r}.")
    role = run.settings.scored_role
    teams = dict.fromkeys(lineup.agents[role].name for lineup in run.lineups())
    if team not in teams:
        raise unknown_name("team", team, teams)


def _write(chapter: Chapter, folder: Path, progress: Progress | None) -> Card:
    if chapter.run.note("settings") is None:
        contents = contents_of(chapter)
    else:
        with closing(Replays(chapter.settings)) as replays:
            contents = contents_of(chapter, replays.problem)
            _write_replays(chapter, contents, replays, folder, progress)
    for path, page in contents.pages.items():
        (folder / path).write_text(page(), encoding="utf-8")
    return contents.card


def _write_replays(
    chapter: Chapter, contents: Contents, replays: Replays, folder: Path, progress: Progress | None
) -> None:
    def holds(lineup: StoredLineup, number: int) -> bool:
        return number in contents.held.get(lineup.id, ())

    held = [(each, number) for each in chapter.lineups for number in contents.held.get(each.id, ())]
    held.sort(key=lambda episode: replays.file_of(episode[1]))
    for done, (lineup, number) in enumerate(held, start=1):
        file = folder / f"replays/{chapter.replay_id(lineup, number)}.js"
        file.write_bytes(replays.script(chapter, lineup, number, holds).encode())
        if progress:
            progress(done, len(held))
