"""From a class's download to its teams. What is ambiguous is named, and never guessed."""

import re
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from pathlib import Path

from fogbench.core.capabilities.program import entry_files
from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.options import Json
from fogbench.core.spec import WorldSpec
from fogbench.core.text import at_home
from fogbench.course.intake.downloads import list_download
from fogbench.course.intake.platforms import Uploader
from fogbench.course.intake.uploads import Upload, find_uploads, platform_of
from fogbench.loading.resolve import refused_entrant, resolve_entrant
from fogbench.loading.submissions import listed
from fogbench.runs.store.reader import Run

_NOTE = "intake"


@dataclass(frozen=True)
class Team:
    entrant: Entrant
    uploads: tuple[str, ...]
    """What it handed in, as the download calls it."""
    uploaders: tuple[Uploader, ...]

    @property
    def name(self) -> str:
        return self.entrant.name

    @property
    def late(self) -> bool:
        return any(uploader.late for uploader in self.uploaders)

    @property
    def notes(self) -> tuple[str, ...]:
        return self.entrant.notes + (("It was handed in late.",) if self.late else ())

    def to_json(self) -> dict[str, Json]:
        return {
            "team": self.name,
            "uploads": list(self.uploads),
            "error": self.entrant.load_error,
            "notes": list(self.notes),
            "late": self.late,
            "uploaders": [asdict(uploader) for uploader in self.uploaders],
        }


@dataclass(frozen=True)
class Intake:
    source: Path
    platform: str | None
    teams: Sequence[Team]
    ignored: Sequence[str]
    """Files at the top of the download that belong to no team."""
    beside_teams: Sequence[Path] = ()
    """Where no platform made the download, those files are the course's own."""

    @property
    def entrants(self) -> list[Entrant]:
        return [team.entrant for team in self.teams]

    @property
    def identical(self) -> list[list[str]]:
        """The groups of teams whose files are the same, byte for byte."""
        return identical_teams({e.name: e.content_hash for e in self.entrants if not e.load_error})

    def to_json(self) -> dict[str, Json]:
        return {
            "source": str(self.source),
            "platform": self.platform,
            "teams": [team.to_json() for team in self.teams],
            "ignored": list(self.ignored),
            "identical": self.identical,
        }

    def keep_in(self, run: Run) -> None:
        """Stores who handed in what, so that marking needs the download no more."""
        if not run.frozen:
            teams = {team.name: team.to_json() for team in self.teams}
            run.set_note(_NOTE, {**(run.note(_NOTE) or {}), **teams})


def take_in(spec: WorldSpec, source: str | PathLike[str], *, strict: bool = False) -> Intake:
    """The teams in a folder of folders or zips, or in a download from Moodle or Canvas.

    With `strict`, a team that departs from the statement's naming forfeits.
    """
    source = at_home(source)
    items = list_download(source, entry_files(spec))
    platform = platform_of(items)
    uploads, ignored = find_uploads(spec, items, platform)
    is_one_team = any(item.path.name.lower() in entry_files(spec) for item in items) and all(
        upload.entrant.load_error or upload.title.lower() in entry_files(spec) for upload in uploads
    )
    if not uploads or is_one_team:
        raise InputError(
            f"{source} holds no teams' submissions. Give a folder with a folder or a zip for "
            "each team, or the zip that Moodle or Canvas gives for all submissions."
        )
    by_team = _by_team(uploads)
    whole = source.resolve()
    teams = [_team(name, by_team[name], whole, strict) for name in sorted(by_team, key=team_order)]
    beside = [item.path for item in items if item.path.name in ignored and item.path.is_file()]
    return Intake(source, platform, teams, ignored, [] if platform else beside)


def find_again(spec: WorldSpec, source: str, opened: dict[Path, Intake] | None = None) -> Entrant:
    """As `resolve_entrant`, and also for a team inside a download: `download.zip#team`.

    `opened` keeps downloads from one call to the next, so that each is unpacked once.
    """
    opened = {} if opened is None else opened
    for mark in () if Path(source).exists() else re.finditer("#", source):
        download, name = Path(source[: mark.start()]), source[mark.end() :]
        if download.exists():
            if download not in opened:
                opened[download] = take_in(spec, download)
            entrants = {team.name: team.entrant for team in opened[download].teams}
            if name not in entrants:
                raise unknown_name(f"team in {download}:", name, entrants)
            return entrants[name]
    return resolve_entrant(spec, source)


def stored_uploaders(run: Run) -> Mapping[str, tuple[Uploader, ...]]:
    """Each team's uploaders, as `Intake.keep_in` stored them."""
    return {
        name: tuple(Uploader(**uploader) for uploader in team["uploaders"])
        for name, team in (run.note(_NOTE) or {}).items()
    }


def refused_teams(run: Run) -> set[str]:
    """The teams whose upload could not be used, as `Intake.keep_in` stored them."""
    return {name for name, team in (run.note(_NOTE) or {}).items() if team["error"]}


def identical_teams(hashes: Mapping[str, str]) -> list[list[str]]:
    by_hash = defaultdict(list)
    for team, content_hash in hashes.items():
        by_hash[content_hash].append(team)
    return [teams for teams in by_hash.values() if len(teams) > 1]


def identical_notice(teams: Sequence[str]) -> str:
    return (
        f"These teams handed in identical files: {', '.join(teams)}. "
        "`fogbench similar` tells whether that is more than the starter."
    )


def team_order(name: str) -> list[str | int]:
    """Sorts team 2 before team 10."""
    parts = re.split("([0-9]{1,18})", name)
    return [int(part) if place % 2 else part.casefold() for place, part in enumerate(parts)]


def _by_team(uploads: list[Upload]) -> dict[str, list[Upload]]:
    zipped_groups = {upload.group for upload in uploads if not upload.is_folder}
    namesakes = Counter(upload.entrant.name for upload in uploads if not upload.group)
    by_team = defaultdict(list)
    for upload in uploads:
        name = upload.entrant.name
        # A folder keeps the name that the instructor gave it, unless a zip is for its group too.
        if upload.group and upload.group in zipped_groups:
            name = upload.group
        elif upload.uploader and (namesakes[name] > 1 or not name):
            name = f"{name} {upload.uploader.id}".strip()
        by_team[name].append(upload)
    return by_team


def _team(name: str, uploads: list[Upload], download: Path, strict: bool) -> Team:
    titles = tuple(upload.title for upload in uploads)
    uploaders = tuple(upload.uploader for upload in uploads if upload.uploader)
    inside = f"{download}#{name}"
    if len({upload.entrant.content_hash for upload in uploads}) > 1:
        reason = f"It is ambiguous which upload is team {name}'s: {listed(titles)}. Keep one."
        return Team(refused_entrant(name, inside, reason), titles, uploaders)
    upload = min(uploads, key=lambda upload: len(upload.entrant.misnamed))
    entrant = upload.entrant
    if strict and entrant.misnamed:
        return Team(refused_entrant(name, inside, " ".join(entrant.misnamed)), titles, uploaders)
    notes = []
    if len(uploads) > 1:
        notes.append(f"{len(uploads):,} identical uploads count as one.")
    if upload.group == name and not (
        entrant.load_error or re.match(rf"{name}(\.zip|$)", upload.title)
    ):
        notes.append(f"Took {upload.title} for group {name}.")
    stands_alone = not upload.uploader and Path(entrant.source).is_relative_to(download)
    source = entrant.source if stands_alone else inside
    entrant = replace(entrant, name=name, source=source, notes=(*notes, *entrant.notes))
    return Team(entrant, titles, uploaders)
