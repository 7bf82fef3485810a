"""`fogbench mcp`."""

from typing import Annotated

from typer import Option

from fogbench.cli import flags
from fogbench.cli.hash_seed import pin_hash_seed
from fogbench.core.errors import missing_extra


def command(
    world: flags.WorldName,
    n: Annotated[
        int | None, Option("-n", "--episodes", help="Episodes to offer.", show_default=False)
    ] = None,
    name: Annotated[str, Option(help="The client's name in the run.")] = "mcp",
    role: Annotated[str | None, Option(help="The client's side in a two-sided world.")] = None,
    against: flags.Against = None,
    assignments: flags.Assignments = None,
    seed: flags.Seed = None,
    out: flags.RunOut = None,
) -> None:
    """Offer a world to an MCP client, as tools on standard input and output."""
    pin_hash_seed([against])
    from fogbench.core.options import split_assignments
    from fogbench.mcp.episodes import open_episodes

    try:
        from fogbench.mcp.server import make_server
    except ImportError:
        raise missing_extra("mcp", "The command mcp") from None

    options = split_assignments(assignments or [])
    with open_episodes(
        world, name=name, n=n, options=options, seed=seed, role=role, against=against, out=out
    ) as episodes:
        make_server(episodes).run("stdio")
