"""`fogbench similar`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from fogbench.cli import flags


def command(
    world: flags.WorldName,
    submissions: flags.Submissions,
    given: Annotated[
        list[Path] | None,
        Option(
            metavar="PATH",
            help="A file, folder or zip of code that the course gave out. May be repeated.",
        ),
    ] = None,
    least: Annotated[
        int | None,
        Option(metavar="PERCENT", min=1, max=100, help="The least share to list. By default 45."),
    ] = None,
    out: Annotated[
        Path | None, Option(metavar="DIR", help="Write web pages with all the shared passages.")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """List the pairs of submissions that share code. No code is run, and no mark changes."""
    from fogbench.cli.output import console, print_json
    from fogbench.cli.progress import progress_bar
    from fogbench.cli.views.similarity import show_similarity
    from fogbench.core.registry import world_spec
    from fogbench.core.text import at_home, printable
    from fogbench.course.intake.teams import take_in
    from fogbench.course.similarity.pairs import LEAST_SHARE, find_similar
    from fogbench.report.folder import check_folder
    from fogbench.report.similarity import write_similarity

    spec = world_spec(world)
    if out:
        check_folder(out := at_home(out))
    with progress_bar("Reading") as progress:
        intake = take_in(spec, submissions)
        least_share = least / 100 if least else LEAST_SHARE
        found = find_similar(spec, intake, given or (), least_share, progress)
    if as_json:
        print_json(found.to_json())
    else:
        show_similarity(console(), found, has_pages=out is not None)
    if out:
        print(printable(f"Wrote {write_similarity(found, out)}"), file=sys.stderr)
