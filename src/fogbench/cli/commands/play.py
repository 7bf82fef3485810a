"""`fogbench play`."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fogbench.cli import flags
from fogbench.cli.hash_seed import pin_hash_seed
from fogbench.core.errors import InputError
from fogbench.isolation.settings import DEFAULT_MEMORY_MB

_DELAY_ON_A_TERMINAL = 0.15


def command(
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="WORLD [AGENT]...",
            help="The world, then an agent for each role. With --run, the stored agents to play.",
        ),
    ] = None,
    run: Annotated[
        Path | None, Option("--run", metavar="RUN", help="Play a stored episode again, live.")
    ] = None,
    episode: Annotated[int, Option(metavar="N", help="The episode's number, as in eval.")] = 0,
    trace: Annotated[
        bool, Option("--trace", help="Print the original program's trace and nothing else.")
    ] = False,
    delay: Annotated[
        float | None, Option(min=0, max=60, metavar="SECONDS", help="The pause after each step.")
    ] = None,
    assignments: flags.Assignments = None,
    seed: flags.Seed = None,
    out: flags.RunOut = None,
    isolate: flags.Isolate = None,
    tier: flags.Tier = None,
    memory_mb: flags.MemoryMb = DEFAULT_MEMORY_MB,
    as_json: flags.AsJson = False,
) -> None:
    """Play one episode, and show it as it goes."""
    names = names or []
    if run is None and not names:
        raise InputError("Name a world, as in `fogbench play wumpus`, or a run with --run.")
    if run is not None and (assignments or seed is not None or out):
        raise InputError("--run takes its settings from the run: drop --set, --seed and --out.")
    if trace and as_json:
        raise InputError("--trace and --json both claim standard output. Choose one.")
    pin_hash_seed(names, always=run is not None)
    import sys

    from fogbench.cli.episode_view import EpisodeView, show_result
    from fogbench.cli.output import console, print_json, reserve_stdout
    from fogbench.cli.stored_episodes import play_stored
    from fogbench.core.capabilities.trace import TRACE
    from fogbench.core.options import split_assignments
    from fogbench.core.registry import world_spec
    from fogbench.runs.playthrough import play

    stdout = reserve_stdout()
    if delay is None:
        delay = _DELAY_ON_A_TERMINAL if stdout.isatty() else 0
    watch = None if as_json or trace else EpisodeView(console(stdout), delay)
    if run is not None:
        playthrough = play_stored(run, names, episode, isolate, watch)
    else:
        if trace:
            world_spec(names[0]).need(TRACE)
        playthrough = play(
            *names,
            options=split_assignments(assignments or []),
            seed=seed,
            episode=episode,
            out=out,
            isolate=isolate,
            tier=tier,
            memory_mb=memory_mb,
            watch=watch,
        )
    if as_json:
        print_json(playthrough.to_json(), stdout)
    elif trace:
        tracer = playthrough.settings.spec.need(TRACE)
        with playthrough.settings.open_world() as world:
            stdout.writelines(f"{line}\n" for line in tracer.trace_lines(world, playthrough.frames))
        if playthrough.episode.faults:
            show_result(console(sys.stderr), playthrough)
    else:
        show_result(console(stdout), playthrough)
