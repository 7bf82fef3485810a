"""`fogbench view`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fogbench.cli import flags


def command(
    runs: Annotated[
        list[Path] | None,
        Argument(metavar="[RUN]...", help="A run file. With none, it opens on the worlds."),
    ] = None,
    port: Annotated[
        int | None,
        Option(metavar="N", min=0, max=65535, help="By default 8364 if it is free. 0 takes any."),
    ] = None,
    show: Annotated[bool, Option("--open/--no-open", help="Open it in a browser.")] = True,
    agent: Annotated[
        list[str] | None,
        Option("--agent", metavar="AGENT", help="Your own, to play against. May be repeated."),
    ] = None,
    world: Annotated[
        str | None, Option("--world", metavar="WORLD", help="Offer only this world for play.")
    ] = None,
    assignments: flags.Assignments = None,
    seed: Annotated[
        int | None, Option(help="Play the episodes of this seed, in turn. By default it is random.")
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Open any episode of a run, watch a run fill in, and play by hand, in a browser."""
    import json
    from threading import Thread

    from fogbench.cli.browser import open_address
    from fogbench.core.options import split_assignments
    from fogbench.viewer.offers import make_offers
    from fogbench.viewer.server import serve

    def ready(address: str) -> None:
        words = f"Fogbench is at {address}\nPress Ctrl-C to stop it."
        print(json.dumps({"address": address}) if as_json else words, flush=True)
        if show:
            # Some browsers do not return until they are closed.
            Thread(target=open_address, args=(address,), daemon=True).start()

    offers = make_offers(world, split_assignments(assignments or []), agent or [])
    serve(runs or [], offers, port=port, seed=seed, ready=ready)
