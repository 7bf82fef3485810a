"""Feedback for every team: its marks, its faults, its review and its replays, and no other's."""

import io
import re
import shutil
import zipfile
from collections.abc import Callable, Mapping, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import NamedTuple

from fogbench.core.capabilities.judge import JUDGE
from fogbench.core.errors import InputError
from fogbench.core.progress import Progress
from fogbench.course.grading.marking import Marks, TeamMarks
from fogbench.course.grading.scores import figure
from fogbench.course.grading.sheets import Person
from fogbench.loading.archives import is_zip
from fogbench.loading.scratch import scratch_folder
from fogbench.report.chapter import Chapter
from fogbench.report.folder import check_folder, new_report, team_folder_name
from fogbench.report.rendering import write_page
from fogbench.report.site import FRONT_PAGE, write_report
from fogbench.reviews.result import AgentReview, Review, WorstMove
from fogbench.reviews.whole_run import review
from fogbench.runs.results.csv_files import replacing
from fogbench.runs.store.reader import Run, open_run

_ZIP_COMMENT = b"Fogbench feedback"


class _Round(NamedTuple):
    number: int
    run: Run
    review: Review | None
    """None if the world has no judge."""


class _OwnRound(NamedTuple):
    """What one team's page shows of a round."""

    number: int
    folder: str
    review: Review | None
    roles: Sequence[AgentReview]
    move_address: Callable[[WorstMove], str]


def check_feedback_path(path: Path) -> None:
    """Ask before long work. Only earlier feedback is ever replaced."""
    if is_zip(path.name) and zipfile.is_zipfile(path):
        with zipfile.ZipFile(path) as earlier:
            if earlier.comment == _ZIP_COMMENT:
                return
    if path.exists() and (is_zip(path.name) or not path.is_dir()):
        raise InputError(f"{path} exists, and is not feedback. Name another folder or zip.")


def write_feedback(
    runs: Sequence[Path],
    marks: Marks,
    path: Path,
    participants: Mapping[str, Sequence[Person]] | None,
    progress: Progress,
) -> None:
    """Writes a folder with a folder for each team, or a zip with a zip for each.

    With each team's `participants` in Moodle, the zip has the layout of its upload of feedback.
    """
    with ExitStack() as stack:
        rounds = []
        for number, file in enumerate(runs, 1):
            if file in runs[: number - 1]:  # A run that counts for two rounds is shown once.
                continue
            run = stack.enter_context(open_run(file))
            found = review(run, progress=progress) if run.settings.spec.find(JUDGE) else None
            rounds.append(_Round(number, run, found))
        root = scratch_folder() if is_zip(path.name) else path
        folders = {team.team: root / team_folder_name(team.team) for team in marks.teams}
        for folder in folders.values():
            check_folder(folder)
        for done, team in enumerate(marks.teams, 1):
            _write_team(team, marks, rounds, folders[team.team])
            progress(done, len(marks.teams))
    if is_zip(path.name):
        _pack(folders, participants, path)
        shutil.rmtree(root)


def _write_team(team: TeamMarks, marks: Marks, rounds: Sequence[_Round], folder: Path) -> None:
    played = [round_ for round_ in rounds if round_.number in team.names]
    own_rounds = [_own_round(round_, team.names[round_.number]) for round_ in played]
    with new_report(folder) as draft:
        shown = {"team": team, "marks": marks, "rounds": [own for own, _ in own_rounds]}
        write_page(draft, FRONT_PAGE, "feedback", figure=figure, **shown)
    for (number, run, _), (own, episodes) in zip(played, own_rounds, strict=True):
        write_report(run, folder / own.folder, team=team.names[number], episodes=episodes)


def _own_round(round_: _Round, name: str) -> tuple[_OwnRound, list[int]]:
    """Also returns the episodes of the worst moves, which the team's report must hold."""
    roles = [own for own in round_.review.agents if own.name == name] if round_.review else []
    chapter = Chapter(round_.run, FRONT_PAGE)
    lineups = {lineup.id: lineup for lineup in chapter.lineups}
    worst = {(move.lineup, move.episode) for own in roles for move in own.worst}
    episodes = sorted(chapter.first_number(lineups[id_]) + number for id_, number in worst)
    folder = f"round-{round_.number}"
    return _OwnRound(round_.number, folder, round_.review, roles, chapter.move_address), episodes


def _pack(
    folders: Mapping[str, Path], participants: Mapping[str, Sequence[Person]] | None, path: Path
) -> None:
    with replacing(path) as file, zipfile.ZipFile(file, "w") as archive:
        archive.comment = _ZIP_COMMENT
        for team, folder in folders.items():
            if participants is None:
                names = [f"{folder.name}.zip"]
            else:
                names = [f"{_moodle_folder(p)}/feedback.zip" for p in participants.get(team, ())]
            packed = _zipped(folder)
            for name in dict.fromkeys(names):
                archive.writestr(name, packed)


def _moodle_folder(person: Person) -> str:
    """Moodle takes the id from after the first underscore. Before 4.1 it needs the last one too."""
    name = " ".join(re.findall(r"[^\W_]+", person.name))[:60] or "Participant"
    return f"{name}_{person.id}_assignsubmission_file_"


def _zipped(folder: Path) -> bytes:
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for file in sorted(folder.rglob("[!.]*.*")):
            archive.write(file, file.relative_to(folder))
    return packed.getvalue()
