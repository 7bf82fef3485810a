"""`fogbench list`."""

import json
from typing import Annotated

from typer import Argument

from fogbench.cli import flags


def command(
    world: Annotated[str | None, Argument(metavar="[WORLD]", help="Show it in full.")] = None,
    as_json: flags.AsJson = False,
) -> None:
    """Show the worlds, their agents and their options."""
    from fogbench.cli.output import print_json
    from fogbench.runs.catalogue import describe_world, list_worlds

    if as_json:
        print_json(describe_world(world) if world else {"worlds": list_worlds()})
    elif world:
        _show_world(world)
    else:
        _show_all()


def _show_all() -> None:
    from fogbench.cli.output import console, table
    from fogbench.runs.catalogue import list_worlds

    worlds = table("world", "agents", "about", left=3)
    for world in list_worlds():
        agents = ", ".join(map(_agent_label, world["agents"]))
        worlds.add_row(world["name"], agents, f"{world['about']} {world['unavailable'] or ''}")
    console().print(worlds, "\n`fogbench list WORLD` shows a world's options.")


def _show_world(name: str) -> None:
    from fogbench.cli.output import console, table
    from fogbench.core.text import shortened
    from fogbench.runs.catalogue import describe_world

    world = describe_world(name)
    agents = table("agent", "about", left=2)
    for agent in world["agents"]:
        agents.add_row(_agent_label(agent), agent["about"])
    options = table("option", "default", "allowed", "about", left=4)
    for option in world["options"]:
        default = "" if option["default"] is None else json.dumps(option["default"]).strip('"')
        options.add_row(option["name"], shortened(default, 20), option["allowed"], option["about"])
    metrics = table("metric", "about", left=2)
    for metric in world["metrics"]:
        metrics.add_row(metric["name"], metric["about"])
    screen = console()
    screen.print(world["about"], style="bold")
    if world["unavailable"]:
        screen.print(world["unavailable"], style="red")
    if len(world["roles"]) > 1:
        screen.print(f"Roles: {', '.join(world['roles'])}")
    screen.print("", agents, "", options, "", metrics)


def _agent_label(agent: dict[str, str]) -> str:
    return agent["name"] + (" (planner)" if agent["planner"] else "")
