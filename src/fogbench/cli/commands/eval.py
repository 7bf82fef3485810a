"""`fogbench eval`."""

from typing import Annotated

from typer import Argument, Option

from fogbench.cli import flags
from fogbench.cli.hash_seed import pin_hash_seed
from fogbench.isolation.settings import DEFAULT_MEMORY_MB


def command(
    world: flags.WorldName,
    agents: Annotated[
        list[str] | None,
        Argument(
            metavar="[AGENT]...",
            help="Built-in names or paths, with options as name,key=value. "
            "By default the world's own line-up.",
        ),
    ] = None,
    n: Annotated[
        int | None, Option("-n", "--episodes", help="Episodes for each agent.", show_default=False)
    ] = None,
    exact: Annotated[
        bool, Option("--exact", help="Exact means of deterministic agents, with no sampling.")
    ] = False,
    role: Annotated[str | None, Option(help="The agents' side in a two-sided world.")] = None,
    against: Annotated[
        str | None, Option(metavar="AGENT", help="Who plays the other side.")
    ] = None,
    assignments: flags.Assignments = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    out: flags.RunOut = None,
    isolate: flags.Isolate = None,
    tier: flags.Tier = None,
    memory_mb: flags.MemoryMb = DEFAULT_MEMORY_MB,
    as_json: flags.AsJson = False,
) -> None:
    """Play many episodes, and compare agents on the same worlds."""
    pin_hash_seed([*(agents or []), against])
    from fogbench.cli.evaluation_tables import show_evaluation
    from fogbench.cli.output import console, print_json, progress_bar, reserve_stdout
    from fogbench.core.options import split_assignments
    from fogbench.runs.evaluation import evaluate

    stdout = reserve_stdout()
    with progress_bar("Playing") as progress:
        evaluation = evaluate(
            world,
            agents or (),
            n=n,
            options=split_assignments(assignments or []),
            seed=seed,
            role=role,
            against=against,
            exact=exact,
            out=out,
            jobs=jobs,
            isolate=isolate,
            tier=tier,
            memory_mb=memory_mb,
            progress=progress,
        )
    if as_json:
        print_json(evaluation.to_json(), stdout)
    else:
        show_evaluation(console(stdout), evaluation)
