"""`fogbench report`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fogbench.cli import flags
from fogbench.core.errors import InputError


def command(
    runs: Annotated[
        list[Path], Argument(metavar="RUN...", help="A run file. Several share one front page.")
    ],
    out: Annotated[
        Path | None,
        Option(metavar="DIR", help="The report's folder. By default RUN-report, beside the run."),
    ] = None,
    team: Annotated[
        str | None, Option(metavar="ID", help="Write this team's part alone, to send to them.")
    ] = None,
    show: Annotated[bool, Option("--open", help="Open the report in a browser.")] = False,
    as_json: flags.AsJson = False,
) -> None:
    """Write a run as web pages with replays, which open from disk."""
    if team is not None and len(runs) > 1:
        raise InputError("--team takes one run. Write each run's part by itself.")
    from contextlib import ExitStack

    from fogbench.cli.browser import open_page
    from fogbench.cli.output import print_json, progress_bar
    from fogbench.core.text import at_home, printable
    from fogbench.report.folder import default_folder
    from fogbench.report.site import write_report, write_tour
    from fogbench.runs.store.reader import open_run

    folder = at_home(out or default_folder(runs, team))
    with ExitStack() as stack, progress_bar("Writing") as progress:
        opened = [stack.enter_context(open_run(run)) for run in runs]
        if len(opened) == 1:
            page = write_report(opened[0], folder, team=team, progress=progress)
        else:
            page = write_tour(opened, folder, progress=progress)
    if as_json:
        print_json({"report": str(page)})
    else:
        print(printable(f"Wrote {page}"))
    if show:
        open_page(page)
