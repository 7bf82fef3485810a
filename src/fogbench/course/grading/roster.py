"""Which team each row of a grade sheet belongs to. A row that fits two belongs to neither."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from fogbench.course.grading.rounds import TeamRecord, entry_named
from fogbench.course.grading.sheets import Person, Sheet
from fogbench.course.intake.platforms import MOODLE, Uploader
from fogbench.loading.group_ids import folded, group_id


@dataclass(frozen=True)
class Match:
    person: Person
    teams: frozenset[str]

    @property
    def team(self) -> str | None:
        return next(iter(self.teams)) if len(self.teams) == 1 else None


def match_rows(sheet: Sheet, entries: Sequence[TeamRecord], groups: Sheet | None) -> list[Match]:
    """Matches rows to teams by group and by uploader or, failing those, by a unique name."""
    uploads = [(uploader, entry.name) for entry in entries for uploader in entry.uploaders]
    people = sheet.people_in_presumed_groups()
    if not any(_teams_of_group(group, entries, uploads) for group in {p.group for p in people}):
        people = sheet.people()
    people = _with_groups(people, groups.people()) if groups else people
    group_names = {person.group for person in people if person.group}
    by_group = {group: _teams_of_group(group, entries, uploads) for group in group_names}
    by_id = _teams_by_id(uploads, sheet.platform, set(map(_letters, group_names)))
    by_name = _teams_by_name(entries, uploads, people)
    own = [by_id.get(person.id) or by_name.get(_name_key(person.name), set()) for person in people]
    # A group that is known by no name is known by the members who handed something in.
    of_members: defaultdict[str, set[str]] = defaultdict(set)
    for person, teams in zip(people, own, strict=True):
        of_members[person.group] |= teams if person.group else set()
    return [
        Match(
            person, frozenset(teams | by_group.get(person.group, set()) or of_members[person.group])
        )
        for person, teams in zip(people, own, strict=True)
    ]


def _with_groups(people: list[Person], members: list[Person]) -> list[Person]:
    by_id = {member.id: member.group for member in members if member.id}
    return [replace(person, group=by_id.get(person.id) or person.group) for person in people]


def _teams_of_group(
    group: str, entries: Sequence[TeamRecord], uploads: Sequence[tuple[Uploader, str]]
) -> set[str]:
    letters = _letters(group)
    uploaded = {
        team
        for uploader, team in uploads
        if letters and letters in map(_letters, (uploader.name, uploader.name.rpartition("_")[2]))
    }
    named = None if uploaded else entry_named(entries, group)
    return {named.name} if named else uploaded


def _teams_by_id(
    uploads: Sequence[tuple[Uploader, str]], platform: str | None, groups: set[str]
) -> Mapping[str, set[str]]:
    by_id = defaultdict(set)
    for uploader, team in uploads:
        # Moodle names a group's folder by the group's id, which may equal some participant's.
        is_group = group_id(uploader.name) or _letters(uploader.name.rpartition("_")[2]) in groups
        if uploader.platform == platform and not (platform == MOODLE and is_group):
            by_id[uploader.id].add(team)
    return by_id


def _teams_by_name(
    entries: Sequence[TeamRecord], uploads: Sequence[tuple[Uploader, str]], people: Sequence[Person]
) -> Mapping[str, set[str]]:
    rows = Counter(_name_key(person.name) for person in people)
    by_name = defaultdict(set)
    named = [(u.name, team) for u, team in uploads] + [(e.name, e.name) for e in entries]
    for name, team in named:
        if name and rows[_name_key(name)] == 1:
            by_name[_name_key(name)].add(team)
    return by_name


def _name_key(name: str) -> str:
    """Accents tell Vietnamese names apart, so only case and spaces are ignored."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().split())


def _letters(name: str) -> str:
    """A group's name as a file's name keeps it: platforms drop spaces and punctuation."""
    return re.sub(r"(?<![0-9])[\W_]|[\W_](?![0-9])", "", folded(name))
