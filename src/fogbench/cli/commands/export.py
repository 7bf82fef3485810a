"""`fogbench export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fogbench.cli import flags
from fogbench.core.text import at_home


def command(
    world: flags.WorldName,
    agent: Annotated[str, Argument(metavar="AGENT", help="A built-in agent, such as champion.")],
    out: Annotated[
        Path | None,
        Option(metavar="ZIP", help="By default AGENT.zip. The folder in it is named alike."),
    ] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Write a built-in agent as a submission that plays without Fogbench."""
    from fogbench.cli.output import print_json
    from fogbench.runs.export import export_agent

    out = at_home(out) if out else Path(f"{agent}.zip")
    files = export_agent(world, agent, out)
    if as_json:
        print_json({"file": str(out), "contents": files})
    else:
        print(f"Wrote {out}.")
