"""`fogbench new`."""

import shlex
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fogbench.cli import flags


def command(
    world: flags.WorldName,
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write it.")],
    language: Annotated[str, Option(help="python, or prolog where the world has it.")] = "python",
    as_json: flags.AsJson = False,
) -> None:
    """Write a starter agent that runs as it is."""
    from fogbench.cli.output import print_json
    from fogbench.runs.catalogue import new_agent

    written = new_agent(world, folder, language.lower())
    if as_json:
        print_json({"files": [str(file) for file in written]})
        return
    agent = shlex.quote(str(min(written, key=lambda file: file.stem != "agent")))
    print(f"Wrote {', '.join(map(str, written))}. Try:")
    print(f"  fogbench play {world} {agent}\n  fogbench eval {world} {agent}")
