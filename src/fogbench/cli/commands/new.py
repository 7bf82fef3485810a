"""`fogbench new`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fogbench.cli import flags
from fogbench.core.capabilities.program import MANIFEST


def command(
    world: flags.WorldName,
    folder: Annotated[Path, Argument(metavar="DIR", help="Where to write it.")],
    language: Annotated[
        str, Option(help="python, java, cpp, javascript, or prolog where the world has it.")
    ] = "python",
    as_json: flags.AsJson = False,
) -> None:
    """Write a starter agent that runs as it is."""
    from fogbench.cli.output import command_line, print_json
    from fogbench.runs.catalogue import new_agent

    written = new_agent(world, folder, language.lower())
    if as_json:
        print_json({"files": [str(file) for file in written]})
        return
    is_program = any(file.name == MANIFEST for file in written)
    entry = folder if is_program else min(written, key=lambda file: file.stem != "agent")
    print(f"Wrote {', '.join(map(str, written))}. Try:")
    for name in ("play", "eval"):
        print(f"  {command_line(name, world, entry)}")
