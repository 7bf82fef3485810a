"""`fogbench trajectories`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fogbench.cli import flags
from fogbench.core.text import at_home


def command(
    run: Annotated[Path, Argument(metavar="RUN", help="A run file.")],
    out: Annotated[
        Path | None, Option(metavar="NPZ", help="By default the run's name, ending in .npz.")
    ] = None,
    agent: Annotated[str | None, Option(metavar="NAME", help="Only this agent's.")] = None,
    role: Annotated[str | None, Option(help="By default the side that was scored.")] = None,
    last_action: Annotated[bool, Option("--last-action", help="Observe it too.")] = False,
    belief: Annotated[bool, Option("--belief", help="Observe it too.")] = False,
    full_state: Annotated[bool, Option("--full-state", help="Observe it too.")] = False,
    as_json: flags.AsJson = False,
) -> None:
    """Write a run's observations, actions and rewards as NumPy arrays, for imitation."""
    from fogbench.cli.output import print_json
    from fogbench.cli.progress import StatusLine
    from fogbench.runs.results.trajectories import write_trajectories
    from fogbench.runs.store.reader import open_run

    out = at_home(out or run.with_suffix(".npz"))
    with open_run(run) as stored, StatusLine("Replaying"):
        played = stored.trajectories(
            agent, role=role, last_action=last_action, belief=belief, full_state=full_state
        )
        episodes, steps = write_trajectories(out, played)
    if as_json:
        print_json({"file": str(out), "episodes": episodes, "steps": steps})
    else:
        print(f"Wrote {steps:,} steps of {episodes:,} episodes to {out}.")
