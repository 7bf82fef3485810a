"""Marks, and what became of the grade sheet, for a terminal."""

from collections.abc import Sequence
from pathlib import Path

from rich.console import Console

from fogbench.cli.output import table
from fogbench.core.text import printable
from fogbench.course.grading.filling import Filled
from fogbench.course.grading.marking import Marks
from fogbench.course.grading.scores import figure
from fogbench.loading.archives import is_zip


def show_marks(screen: Console, marks: Marks) -> None:
    teams = table("team", f"of {figure(marks.out_of)}", "arithmetic", left=3)
    for team in marks.teams:
        teams.add_row(*map(printable, (team.team, figure(team.total.marks), "\n".join(team.lines))))
    screen.print(teams)
    _show_notices(screen, marks.notices)


def show_filled(screen: Console, filled: Filled, path: Path) -> None:
    line = f"\nWrote {path}, with {filled.rows:,} rows filled in under {filled.column!r}."
    screen.print(printable(line), style="bold", soft_wrap=True)
    notices = list(filled.notices)
    if filled.unmatched_rows:
        rows = "".join(f"\n  {row}" for row in filled.unmatched_rows)
        notices.append(f"These rows match nobody, and are as they were:{rows}")
    if filled.unmatched_rows and not filled.by_groups:
        notices.append(
            "If they are teammates of those who handed the work in, give their groups with "
            "--group-column or --groups."
        )
    if filled.teams_without_row:
        notices.append(f"These teams have no row: {', '.join(filled.teams_without_row)}.")
    _show_notices(screen, notices)


def show_feedback(screen: Console, path: Path, *, for_moodle: bool) -> None:
    if not is_zip(path.name):
        about = "with a folder for each team"
    elif for_moodle:
        about = "for Moodle's Upload multiple feedback files in a zip"
    else:
        about = "with a zip for each team. For an upload to Moodle, give its worksheet with --sheet"
    screen.print(printable(f"Wrote {path}, {about}."), style="bold", soft_wrap=True)


def _show_notices(screen: Console, notices: Sequence[str]) -> None:
    for notice in notices:
        screen.print(printable(notice), style="yellow", soft_wrap=True)
