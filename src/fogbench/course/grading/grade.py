"""`grade`: from run files to marks, and to a file that can be uploaded."""

from collections.abc import Sequence
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from fogbench.core.errors import InputError
from fogbench.core.progress import Progress
from fogbench.course.grading.filling import Filled, fill_sheet, late_in_sheet, unread_statuses
from fogbench.course.grading.marking import Marker, Marks
from fogbench.course.grading.roster import match_rows
from fogbench.course.grading.rounds import join_rounds, read_round
from fogbench.course.grading.scheme import Scheme
from fogbench.course.grading.sheets import Sheet
from fogbench.runs.store.reader import open_run


def grade(
    runs: Sequence[Path],
    scheme: Scheme,
    *,
    sheet: Sheet | None = None,
    groups: Sheet | None = None,
    feedback: bool = False,
    freeze: bool = False,
    progress: Progress | None = None,
) -> tuple[Marks, Filled | None]:
    """The marks from runs in the order of their rounds, and the sheet with the marks in it."""
    if sheet:
        # Checking a class takes minutes, so what is wrong with the sheet is reported first.
        sheet.number(sheet.maximum())
        if feedback:
            sheet.feedback_column()
    with ExitStack() as stack:
        opened = [stack.enter_context(open_run(run)) for run in runs]
        rounds = [read_round(run, scheme.staff, progress) for run in opened]
        entries = join_rounds(rounds)
        matches = match_rows(sheet, entries, groups) if sheet else []
        if sheet and not any(match.team for match in matches):
            raise InputError(
                f"No row of {sheet.file.path} matches a team. Is it this assignment's sheet? "
                f"If so: {sheet.choose('has the groups', '--group-column')}"
            )
        late = late_in_sheet(sheet, matches) if sheet else {}
        marks = Marker(rounds, entries, scheme, progress).mark(late)
        for round_ in rounds if freeze else ():
            round_.run.freeze()
    if sheet is None:
        return marks, None
    if scheme.percent_per_day and (unread := unread_statuses(sheet, matches)):
        notice = (
            "Lateness is read only from a status in English. Enter the days under [late.days] "
            f"for those of these teams that were late: {', '.join(unread)}."
        )
        marks = replace(marks, notices=[*marks.notices, notice])
    return marks, fill_sheet(sheet, matches, marks, feedback=feedback)
