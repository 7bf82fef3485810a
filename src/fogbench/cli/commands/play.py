"""`fogbench play`."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

from fogbench.cli import flags
from fogbench.cli.hash_seed import pin_hash_seed
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.text import at_home
from fogbench.isolation.settings import DEFAULT_MEMORY_MB

if TYPE_CHECKING:
    from fogbench.core.spec import WorldSpec

_DELAY_ON_A_TERMINAL = 0.15
_DELAY_IN_A_GIF = 0.4


def command(
    names: Annotated[
        list[str] | None,
        Argument(
            metavar="WORLD [AGENT]...",
            help="The world, then an agent for each role; `human` is you. "
            "With --run, the stored agents to show.",
        ),
    ] = None,
    run: Annotated[
        Path | None, Option("--run", metavar="RUN", help="Show an episode of this run.")
    ] = None,
    live: Annotated[
        bool, Option("--live", help="With --run, let the agents play it again as they are now.")
    ] = False,
    episode: Annotated[int, Option(metavar="N", help="The episode's number, as in eval.")] = 0,
    trace: Annotated[
        bool, Option("--trace", help="Print the original program's trace and nothing else.")
    ] = False,
    delay: Annotated[
        float | None, Option(min=0, max=60, metavar="SECONDS", help="The pause after each step.")
    ] = None,
    view: Annotated[
        str | None, Option(metavar="ROLE", help="Show only what this role sees, not the truth.")
    ] = None,
    gif: Annotated[
        Path | None, Option(metavar="FILE", help="Also save the episode as an animated GIF.")
    ] = None,
    assignments: flags.Assignments = None,
    seed: flags.Seed = None,
    out: flags.RunOut = None,
    isolate: flags.Isolate = None,
    tier: flags.Tier = None,
    memory_mb: flags.MemoryMb = DEFAULT_MEMORY_MB,
    llm: flags.Llm = None,
    as_json: flags.AsJson = False,
) -> None:
    """Play one episode, and show it as it goes."""
    names = names or []
    if run is None and not names:
        raise InputError("Name a world, as in `fogbench play wumpus`, or a run with --run.")
    if run is not None and (
        assignments or seed is not None or out or memory_mb != DEFAULT_MEMORY_MB
    ):
        raise InputError(
            "--run takes its settings from the run: drop --set, --seed, --memory and --out."
        )
    if live and run is None:
        raise InputError("--live plays a stored episode again: name its run with --run.")
    if trace and as_json:
        raise InputError("--trace and --json both claim standard output. Choose one.")
    gif = gif and at_home(gif)
    live = live or isolate is not None or tier is not None
    pin_hash_seed(names, always=run is not None and live)
    from fogbench.cli.human import HUMAN, Human
    from fogbench.cli.output import console, print_json, reserve_stdout
    from fogbench.cli.progress import StatusLine
    from fogbench.cli.stored_episodes import play_stored
    from fogbench.cli.views.episode import EpisodeView, show_result, show_trace
    from fogbench.cli.views.review import show_worst_moves
    from fogbench.core.options import split_assignments
    from fogbench.report.gif import write_gif
    from fogbench.runs.playthrough import play

    spec = _checked_world(names, run, trace, view, gif)
    stdout = reserve_stdout()
    screen = console(sys.stderr if as_json or trace else stdout)
    pause = _DELAY_ON_A_TERMINAL * stdout.isatty() if delay is None else delay
    status = StatusLine("Playing")
    watch = None if as_json or trace else EpisodeView(screen, status, pause, view)
    human = Human(spec, screen, status)
    with status:
        if run is not None:
            playthrough = play_stored(run, names, episode, live, isolate, tier, watch, llm)
        else:
            playthrough = play(
                spec.name,
                *(human if name == HUMAN else name for name in names[1:]),
                options=split_assignments(assignments or []),
                seed=seed,
                episode=episode,
                out=out,
                isolate=isolate,
                tier=tier,
                memory_mb=memory_mb,
                llm=llm,
                watch=None if HUMAN in names else watch,
            )
    if HUMAN in names and run is None:
        human.show_ending(playthrough)
    if as_json:
        print_json(playthrough.to_json(), stdout)
    elif trace:
        show_trace(stdout, screen, playthrough)
    else:
        show_result(screen, playthrough, human.resigned, live=live or run is None)
        show_worst_moves(screen, playthrough, human.resigned)
    if gif is not None:
        with StatusLine("Drawing the GIF"):
            write_gif(playthrough, gif, view, delay or _DELAY_IN_A_GIF)


def _checked_world(
    names: list[str], run: Path | None, trace: bool, view: str | None, gif: Path | None
) -> "WorldSpec":
    """The world to be played, once it is known to have what the flags need."""
    from fogbench.core.capabilities.trace import TRACE
    from fogbench.core.registry import world_spec
    from fogbench.report.gif import check_gif
    from fogbench.runs.store.reader import open_run

    if run is None:
        spec = world_spec(names[0])
    else:
        with open_run(run) as stored:
            spec = stored.settings.spec
    if trace:
        spec.need(TRACE)
    if view is not None and view not in spec.roles:
        raise unknown_name(f"role in {spec.name}:", view, spec.roles)
    if gif is not None:
        check_gif(spec, gif)
    return spec
