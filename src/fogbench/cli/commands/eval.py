"""`fogbench eval`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

from fogbench.cli import flags
from fogbench.cli.hash_seed import pin_hash_seed
from fogbench.core.errors import InputError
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
    n: flags.Episodes = None,
    exact: Annotated[
        bool, Option("--exact", help="Exact means of deterministic agents, with no sampling.")
    ] = False,
    role: Annotated[str | None, Option(help="The agents' side in a two-sided world.")] = None,
    against: flags.Against = None,
    submissions: Annotated[
        Path | None,
        Option(
            metavar="SOURCE",
            help="Add a class's agents: a folder of folders or zips, "
            "or the download from Moodle or Canvas.",
        ),
    ] = None,
    strict: flags.Strict = False,
    dry_run: flags.DryRun = False,
    assignments: flags.Assignments = None,
    seed: flags.Seed = None,
    jobs: flags.Jobs = None,
    scheduler: flags.Scheduler = None,
    out: flags.RunOut = None,
    csv: Annotated[
        Path | None, Option("--csv", metavar="FILE", help="Write a row for each episode here.")
    ] = None,
    isolate: flags.Isolate = None,
    tier: flags.Tier = None,
    memory_mb: flags.MemoryMb = DEFAULT_MEMORY_MB,
    llm: flags.Llm = None,
    as_json: flags.AsJson = False,
) -> None:
    """Play many episodes, and compare agents on the same worlds."""
    if submissions is None and (strict or dry_run):
        raise InputError("--strict and --dry-run are about a class's work: add --submissions.")
    pin_hash_seed([*(agents or []), against], always=submissions is not None and not dry_run)
    from fogbench.cli.output import console, print_json, reserve_stdout
    from fogbench.cli.progress import StatusLine, progress_bar
    from fogbench.cli.views.evaluation import show_evaluation
    from fogbench.cli.views.intake import show_dry_run, show_notes
    from fogbench.cli.views.review import point_to_review
    from fogbench.core.options import split_assignments
    from fogbench.core.registry import world_spec
    from fogbench.course.checks.completeness import record_checks
    from fogbench.course.intake.teams import take_in
    from fogbench.loading.missing_imports import warn_of_missing_imports
    from fogbench.runs.evaluation import evaluate
    from fogbench.runs.execute.choose import choose_executor
    from fogbench.runs.store.reader import open_run

    stdout = reserve_stdout()
    intake, teams = None, []
    if submissions:
        spec = world_spec(world)
        with StatusLine("Unpacking"):
            intake = take_in(spec, submissions, strict=strict)
        if dry_run:
            show_dry_run(spec, intake, stdout, as_json=as_json)
            return
        show_notes(console(sys.stderr), intake)
        warn_of_missing_imports(spec, teams := intake.entrants)
    with progress_bar("Playing") as progress:
        evaluation = evaluate(
            world,
            [*teams, *(agents or ())],
            n=n,
            options=split_assignments(assignments or []),
            seed=seed,
            role=role,
            against=against,
            exact=exact,
            out=out,
            csv=csv,
            jobs=choose_executor(jobs, scheduler),
            isolate=isolate,
            tier=tier,
            memory_mb=memory_mb,
            llm=llm,
            progress=progress,
        )
    if intake and out:
        with open_run(out) as run, progress_bar("Checking") as progress:
            intake.keep_in(run)
            # A check would ask the model outside the run's caps, so there the episodes stand in.
            record_checks(run, [] if llm else teams, progress)
    if as_json:
        found = {"intake": intake.to_json()} if intake else {}
        print_json(evaluation.to_json() | found, stdout)
    else:
        show_evaluation(console(stdout), evaluation)
        point_to_review(console(stdout), evaluation, out)
