"""`fogbench export`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fogbench.cli import flags
from fogbench.core.text import at_home


def command(
    world: flags.WorldName,
    agent: Annotated[str, Argument(metavar="AGENT", help="champion, or policy,path=FILE.")],
    out: Annotated[
        Path | None,
        Option(
            metavar="ZIP",
            help="By default AGENT.zip. The folder in it is named alike. "
            "For a policy, a name that ends in .onnx gives only the network.",
        ),
    ] = None,
    assignments: flags.Assignments = None,
    as_json: flags.AsJson = False,
) -> None:
    """Write a built-in agent or a policy as a submission that plays without Fogbench."""
    from fogbench.cli.output import print_json
    from fogbench.cli.progress import StatusLine
    from fogbench.core.options import split_assignments
    from fogbench.runs.export import export_agent

    out = at_home(out) if out else Path(f"{agent.partition(',')[0]}.zip")
    with StatusLine("Exporting"):
        files = export_agent(world, agent, out, split_assignments(assignments or []))
    if as_json:
        print_json({"file": str(out), "contents": files})
    else:
        print(f"Wrote {out}.")
