"""`fogbench review`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fogbench.cli import flags


def command(
    run: Annotated[Path, Argument(metavar="RUN", help="A run file. It is not changed.")],
    agent: Annotated[
        str | None, Option(metavar="NAME", help="Review this agent alone, in more detail.")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Say what each move lost, and which mistakes each agent makes."""
    from fogbench.cli.output import console, print_json
    from fogbench.cli.progress import progress_bar
    from fogbench.cli.views.review import show_review
    from fogbench.reviews.whole_run import review

    with progress_bar("Reviewing") as progress:
        found = review(run, agent, progress=progress)
    if as_json:
        print_json(found.to_json())
    else:
        show_review(console(), found, run)
