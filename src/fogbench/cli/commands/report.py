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
        list[str] | None,
        Option(
            metavar="ID", help="Write this team's part alone, to send to them. May be repeated."
        ),
    ] = None,
    episode: Annotated[
        list[int] | None,
        Option(metavar="N", help="Also hold a replay of this episode or game. May be repeated."),
    ] = None,
    show: Annotated[bool, Option("--open", help="Open the report in a browser.")] = False,
    as_json: flags.AsJson = False,
) -> None:
    """Write a run as web pages with replays, which open from disk."""
    teams, episodes = list(dict.fromkeys(team or [])), episode or []
    if teams and len(runs) > 1:
        raise InputError("--team takes one run. Write each run's part by itself.")
    from contextlib import ExitStack

    from fogbench.cli.browser import open_page
    from fogbench.cli.output import print_json
    from fogbench.cli.progress import progress_bar
    from fogbench.core.text import printable
    from fogbench.report.folder import check_folder, report_folder
    from fogbench.report.site import check_team, write_report, write_tour
    from fogbench.runs.store.reader import open_run

    parts: list[str | None] = [*teams] if teams else [None]
    folders = {name: report_folder(runs, out, name, len(teams)) for name in parts}
    with ExitStack() as stack, progress_bar("Writing") as progress:
        opened = [stack.enter_context(open_run(run)) for run in runs]
        # One mistyped team must not leave the others' parts half done.
        for name, folder in folders.items():
            check_folder(folder)
            if name is not None:
                check_team(opened[0], name)
        pages = [
            write_report(opened[0], folder, team=name, episodes=episodes, progress=progress)
            if len(opened) == 1
            else write_tour(opened, folder, episodes=episodes, progress=progress)
            for name, folder in folders.items()
        ]
    if as_json:
        by_team = dict(zip(teams, map(str, pages), strict=False))
        print_json({"report": str(pages[0])} | ({"teams": by_team} if teams else {}))
    for page in pages:
        if not as_json:
            print(printable(f"Wrote {page}"))
        if show:
            open_page(page)
