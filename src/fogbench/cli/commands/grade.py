"""`fogbench grade`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fogbench.cli import flags
from fogbench.core.errors import InputError


def command(
    runs: Annotated[
        list[Path], Argument(metavar="RUN...", help="Run files, in the order of their rounds.")
    ],
    scheme: Annotated[
        Path | None,
        Option(metavar="FILE", help="A marking scheme in TOML. By default the statement's."),
    ] = None,
    sheet: Annotated[
        Path | None,
        Option(metavar="FILE", help="A grade sheet, as CSV or .xlsx, to fill in a copy."),
    ] = None,
    out: Annotated[
        Path | None,
        Option(
            metavar="FILE",
            help="Where the filled sheet goes, by default NAME-filled beside the sheet. "
            "With no sheet, where a plain CSV file goes.",
        ),
    ] = None,
    csv: Annotated[
        Path | None, Option("--csv", metavar="FILE", help="Write a plain CSV file here too.")
    ] = None,
    column: Annotated[
        str | None, Option(metavar="HEADER", help="The sheet's column that takes the grade.")
    ] = None,
    id_column: Annotated[
        str | None, Option(metavar="HEADER", help="Its column of the platform's ids.")
    ] = None,
    group_column: Annotated[
        str | None, Option(metavar="HEADER", help="Its column of groups.")
    ] = None,
    groups: Annotated[
        Path | None,
        Option(metavar="FILE", help="A CSV file of ids and groups, such as Canvas exports."),
    ] = None,
    feedback: Annotated[
        bool, Option("--feedback", help="Put the arithmetic in the sheet's feedback comments.")
    ] = False,
    feedback_files: Annotated[
        Path | None,
        Option(
            metavar="PATH",
            help="Write each team's marks, faults, review and replays into this folder or zip. "
            "With Moodle's worksheet, a zip is ready for its upload of feedback files.",
        ),
    ] = None,
    freeze: Annotated[
        bool, Option("--freeze", help="Refuse any later change to these runs.")
    ] = False,
    as_json: flags.AsJson = False,
) -> None:
    """Turn runs into marks, and fill in a grade sheet."""
    if sheet is None and (column or id_column or group_column or groups or feedback):
        raise InputError("Columns, --groups and --feedback are about a grade sheet: add --sheet.")
    from fogbench.cli.output import console, print_json, reserve_stdout
    from fogbench.cli.progress import progress_bar
    from fogbench.cli.views.marks import show_feedback, show_filled, show_marks
    from fogbench.core.text import at_home, printable
    from fogbench.course.grading.grade import grade
    from fogbench.course.grading.scheme import Scheme, read_scheme
    from fogbench.course.grading.sheets import Columns, Sheet
    from fogbench.course.intake.platforms import MOODLE
    from fogbench.report.feedback import check_feedback_path, write_feedback
    from fogbench.runs.results.csv_files import replacing, write_csv

    stdout = reserve_stdout()
    given = Sheet(sheet, Columns(column, id_column, group_column)) if sheet else None
    filled_path, plain_paths = _files_to_write(sheet, out, csv, [*runs, scheme, sheet, groups])
    if feedback_files:
        check_feedback_path(feedback_files := at_home(feedback_files))
    with progress_bar("Checking") as progress:
        marks, filled = grade(
            runs,
            read_scheme(scheme) if scheme else Scheme(),
            sheet=given,
            groups=Sheet(groups, Columns(), "list of groups") if groups else None,
            feedback=feedback,
            freeze=freeze,
            progress=progress,
        )
    for path in plain_paths:
        write_csv(path, *marks.to_csv())
    if filled and filled_path:
        with replacing(filled_path) as file:
            file.write(filled.content)
    people = filled.people if filled and given and given.platform == MOODLE else None
    if feedback_files:
        with progress_bar("Writing feedback") as progress:
            write_feedback(runs, marks, feedback_files, people, progress)
    if as_json:
        about = filled and {"file": str(filled_path), **filled.to_json()}
        written = {"sheet": about, "feedback": feedback_files and str(feedback_files)}
        print_json(marks.to_json() | written, stdout)
        return
    screen = console(stdout)
    show_marks(screen, marks)
    if filled and filled_path:
        show_filled(screen, filled, filled_path)
    for path in plain_paths:
        screen.print(printable(f"Wrote {path}."), style="bold", soft_wrap=True)
    if feedback_files:
        show_feedback(screen, feedback_files, for_moodle=people is not None)


def _files_to_write(
    sheet: Path | None, out: Path | None, csv: Path | None, keep: list[Path | None]
) -> tuple[Path | None, list[Path]]:
    """Where the filled sheet and the plain CSV files go. None may overwrite a file in `keep`."""
    from fogbench.course.grading.workbooks import check_workbook_path, is_workbook
    from fogbench.runs.results.csv_files import check_csv_paths

    plain = [path for path in (csv, None if sheet else out) if path]
    if sheet and is_workbook(sheet):
        copy = out or sheet.with_name(f"{sheet.stem}-filled{sheet.suffix}")
        check_workbook_path(copy, sheet, keep)
        check_csv_paths(plain, keep)
        return copy, plain
    filled = sheet and (out or sheet.with_name(f"{sheet.stem}-filled.csv"))
    check_csv_paths([filled, *plain], keep)
    return filled, plain
