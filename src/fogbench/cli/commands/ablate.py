"""`fogbench ablate`."""

from typing import Annotated

from typer import Argument, Option

from fogbench.cli import flags
from fogbench.cli.hash_seed import pin_hash_seed


def command(
    world: flags.WorldName,
    agent: Annotated[
        str, Argument(help="A built-in agent that has switches, with options as name,key=value.")
    ],
    baselines: Annotated[
        list[str] | None,
        Argument(metavar="[BASELINE]...", help="More agents to compare it with."),
    ] = None,
    n: flags.Episodes = None,
    assignments: flags.Assignments = None,
    seed: flags.Seed = None,
    jobs: Annotated[int, Option("--jobs", "-j", help="Processes to use.")] = 1,
    out: flags.RunOut = None,
    as_json: flags.AsJson = False,
) -> None:
    """Measure what each part of an agent is worth, by switching off one at a time."""
    pin_hash_seed(baselines or [])
    from fogbench.cli.output import console, print_json, reserve_stdout
    from fogbench.cli.progress import progress_bar
    from fogbench.cli.views.evaluation import show_evaluation
    from fogbench.core.options import split_assignments
    from fogbench.runs.ablation import ablate

    stdout = reserve_stdout()
    with progress_bar("Playing") as progress:
        evaluation = ablate(
            world,
            agent,
            baselines or [],
            n=n,
            options=split_assignments(assignments or []),
            seed=seed,
            out=out,
            jobs=jobs,
            progress=progress,
        )
    if as_json:
        print_json(evaluation.to_json(), stdout)
    else:
        show_evaluation(console(stdout), evaluation)
