"""`fogbench arena`: the flags, defaults and result lines of the course framework's `arena.py`."""

import sys
from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Option

from fogbench.cli import flags
from fogbench.cli.hash_seed import pin_hash_seed
from fogbench.isolation.settings import DEFAULT_MEMORY_MB

_TEAM = "A team in the submissions folder, a path, or a built-in agent."
_RADIUS = "How far it sees; 0 shows everything."


class StartMode(StrEnum):
    DETERMINISTIC = "deterministic"
    STOCHASTIC = "stochastic"


def command(
    seek: Annotated[str, Option("--seek", "--pacman", metavar="ID", help=f"Pacman. {_TEAM}")],
    hide: Annotated[str, Option("--hide", "--ghost", metavar="ID", help=f"The Ghost. {_TEAM}")],
    submissions_dir: Annotated[
        Path, Option(metavar="DIR", help="Holds each team's folder or zip.")
    ] = Path("../submissions"),
    max_steps: Annotated[int, Option(help="The step at which the Ghost wins.")] = 200,
    no_viz: Annotated[bool, Option("--no-viz", help="Do not draw the game.")] = False,
    delay: Annotated[float, Option(min=0, max=60, help="Seconds between pictures.")] = 0.1,
    step_timeout: Annotated[float, Option(help="Seconds for a move; 0 or less is off.")] = 1.0,
    start_mode: Annotated[
        StartMode, Option(help="The maze's own starts, or random ones.")
    ] = StartMode.DETERMINISTIC,
    capture_distance: Annotated[int, Option(help="Pacman wins at a distance under this.")] = 2,
    pacman_speed: Annotated[int, Option(help="Pacman's most cells in a straight line.")] = 2,
    pacman_obs_radius: Annotated[int, Option(help=_RADIUS)] = 0,
    ghost_obs_radius: Annotated[int, Option(help=_RADIUS)] = 0,
    sandbox: Annotated[bool, Option("--sandbox", help="The same as --isolate.")] = False,
    seed: Annotated[int | None, Option(help="The game's seed. By default a random one.")] = None,
    isolate: flags.Isolate = None,
    tier: flags.Tier = None,
    memory_mb: flags.MemoryMb = DEFAULT_MEMORY_MB,
    as_json: flags.AsJson = False,
) -> None:
    """Play one game of hide and seek, with the flags of the course's arena.py."""
    pin_hash_seed([seek, hide], always=isolate is False)
    from fogbench.cli.output import console, print_json, reserve_stdout
    from fogbench.cli.progress import StatusLine
    from fogbench.cli.views.episode import EpisodeView, show_result
    from fogbench.core.seeds import secret_seed
    from fogbench.core.text import printable
    from fogbench.course.intake.team_lookup import find_team
    from fogbench.course.tournament.games import WORLD
    from fogbench.runs.playthrough import play

    stdout = reserve_stdout()
    with StatusLine("Playing") as status:
        playthrough = play(
            WORLD,
            find_team(submissions_dir, seek),
            find_team(submissions_dir, hide),
            # The framework raises a value that is too low, rather than refuse it.
            options={
                "max_steps": max(1, max_steps),
                "move_seconds": max(0, step_timeout),
                "starts": "random" if start_mode is StartMode.STOCHASTIC else "fixed",
                "capture_distance": max(1, capture_distance),
                "pacman_speed": max(1, pacman_speed),
                "pacman_sight": max(0, pacman_obs_radius),
                "ghost_sight": max(0, ghost_obs_radius),
            },
            seed=secret_seed() if seed is None else seed,
            isolate=sandbox or isolate,
            tier=tier,
            memory_mb=memory_mb,
            watch=None if no_viz or as_json else EpisodeView(console(stdout), status, delay),
        )
    if as_json:
        print_json(playthrough.to_json(), stdout)
        return
    # What agents wrote goes to standard error, where it cannot pass for the result.
    show_result(console(sys.stderr), playthrough)
    winner = playthrough.episode.outcome
    print(printable(f"WINNER: {playthrough.agents[winner]} ({winner.title()})"), file=stdout)
    print(f"Total Steps: {playthrough.episode.steps}", file=stdout)
