"""`fogbench check`."""

from typing import Annotated

from typer import Argument, Exit, Option

from fogbench.cli import flags
from fogbench.cli.hash_seed import pin_hash_seed
from fogbench.isolation.settings import DEFAULT_MEMORY_MB


def command(
    world: flags.WorldName,
    submission: Annotated[str, Argument(help="A zip, a folder or an agent's file.")],
    assignments: flags.Assignments = None,
    seed: Annotated[int, Option(help="The seed of the trial episodes.")] = 0,
    isolate: Annotated[
        bool, Option("--isolate/--no-isolate", help="Run it in a sandbox, as a class's run does.")
    ] = True,
    tier: flags.Tier = None,
    memory_mb: flags.MemoryMb = DEFAULT_MEMORY_MB,
    llm: flags.Llm = None,
    as_json: flags.AsJson = False,
) -> None:
    """Find out whether a submission would be accepted, and whether it follows the rules."""
    pin_hash_seed([], always=not isolate)
    from fogbench.cli.output import console, print_json, reserve_stdout
    from fogbench.cli.progress import progress_bar
    from fogbench.cli.views.verdict import show_verdict
    from fogbench.core.options import split_assignments
    from fogbench.course.checks.submission import check

    stdout = reserve_stdout()
    with progress_bar("Checking") as progress:
        verdict = check(
            world,
            submission,
            options=split_assignments(assignments or []),
            seed=seed,
            isolate=isolate,
            tier=tier,
            memory_mb=memory_mb,
            llm=llm,
            progress=progress,
        )
    if as_json:
        print_json(verdict.to_json(), stdout)
    else:
        show_verdict(console(stdout), verdict)
    raise Exit(0 if verdict.ok else 1)
