"""The flags of the commands that take a class's download."""

from typing import Annotated

from typer import Option

Strict = Annotated[
    bool, Option("--strict", help="Let teams forfeit that depart from the statement's naming.")
]
DryRun = Annotated[
    bool, Option("--dry-run", help="List the teams that are found, and play nothing.")
]
