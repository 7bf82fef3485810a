"""Putting marks into the instructor's own sheet."""

import html
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from fractions import Fraction

from fogbench.core.errors import InputError
from fogbench.core.options import Json
from fogbench.course.grading.marking import Marks, TeamMarks
from fogbench.course.grading.roster import Match
from fogbench.course.grading.scores import figure, rounded
from fogbench.course.grading.sheets import Person, Sheet, days_late
from fogbench.course.grading.workbooks import Worksheet
from fogbench.runs.results.csv_files import as_text


@dataclass(frozen=True)
class Filled:
    content: bytes
    column: str
    rows: int
    unmatched_rows: Sequence[str]
    teams_without_row: Sequence[str]
    notices: Sequence[str]
    by_groups: bool
    """Whether the rows that were filled in have groups, so that teammates are already joined."""
    people: Mapping[str, Sequence[Person]]
    """The rows of each team."""

    def to_json(self) -> dict[str, Json]:
        return {
            name: value
            for name, value in vars(self).items()
            if name not in ("content", "by_groups", "people")
        }


def late_in_sheet(sheet: Sheet, matches: Sequence[Match]) -> dict[str, int]:
    """The days by which each team was late, where Moodle's status says so."""
    late: dict[str, int] = {}
    for match in matches:
        if match.team and (days := days_late(sheet.status(match.person))):
            late[match.team] = max(days, late.get(match.team, 0))
    return late


def unread_statuses(sheet: Sheet, matches: Sequence[Match]) -> list[str]:
    """The teams whose status has a number in it, but not in English. It may tell of lateness."""
    statuses = {match.team: sheet.status(match.person) for match in matches if match.team}
    return [
        team
        for team, status in statuses.items()
        if re.search(r"\d", status) and not re.search("late|overdue|Extension", status)
    ]


def fill_sheet(sheet: Sheet, matches: Sequence[Match], marks: Marks, *, feedback: bool) -> Filled:
    column, point = sheet.grade_column(), sheet.decimal_mark()
    comments = sheet.feedback_column() if feedback else None
    written_maximum = sheet.maximum()
    maximum = sheet.number(written_maximum) or marks.out_of
    teams = {team.team: team for team in marks.teams}
    changes: dict[int, dict[int, str | float]] = {}
    replaced, people = [], defaultdict(list)
    for match in matches:
        if match.team is None:
            continue
        people[match.team].append(match.person)
        team, row = teams[match.team], match.person.row
        grade = min(rounded(team.total.marks * maximum / marks.out_of), maximum)
        changes[row.line] = {column: float(grade)}
        if comments is not None:
            changes[row.line][comments] = _comment(team, grade, maximum, marks.out_of)
        if row.cell(column) and not _has_grade(sheet, row.cell(column), grade):
            replaced.append(str(match.person))
    notices = []
    if not written_maximum and sheet.should_have_maximum:
        notices.append(
            f"The sheet gives no maximum that can be read, so its grades are out of "
            f"{figure(marks.out_of)}."
        )
    if maximum != marks.out_of:
        notices.append(
            f"The sheet's maximum is {figure(maximum)}, so it has each total × "
            f"{figure(maximum)}/{figure(marks.out_of)}."
        )
    if replaced:
        notices.append(f"These rows had another grade before: {', '.join(replaced)}.")
    if sheet.header is not sheet.file.rows[0] and not sheet.tabs:
        notices.append(f"Delete the lines above line {sheet.header.line} before you upload it.")
    if isinstance(sheet.file, Worksheet) and len(sheet.tabs) > 1:
        notices.append(f"The grades are on the tab {sheet.file.title!r}.")
    matched = {match.team for match in matches}
    return Filled(
        sheet.file.with_cells(changes, point),
        sheet.header.cell(column),
        len(changes),
        [_unmatched(match) for match in matches if match.team is None],
        [team for team in teams if team not in matched],
        notices,
        any(match.team and match.person.group for match in matches),
        dict(people),
    )


def _has_grade(sheet: Sheet, cell: str, grade: Fraction) -> bool:
    try:
        return sheet.number(cell) == grade
    except InputError:  # It is replaced, so it does not matter what it meant.
        return False


def _comment(team: TeamMarks, grade: Fraction, maximum: Fraction, out_of: Fraction) -> str:
    lines = team.lines
    if maximum != out_of:
        scale = f"{figure(maximum)}/{figure(out_of)}"
        lines.append(f"grade: {figure(team.total.marks)} × {scale} = {figure(grade)}")
    # Moodle shows a comment as HTML, and it may quote a student's own error message.
    return as_text(html.escape(" | ".join(lines), quote=False))


def _unmatched(match: Match) -> str:
    rivals = f", which fits teams {' and '.join(sorted(match.teams))}" if match.teams else ""
    return f"{match.person}{rivals}"
