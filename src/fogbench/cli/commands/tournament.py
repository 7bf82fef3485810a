"""`fogbench tournament`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Option

from fogbench.cli import flags
from fogbench.cli.hash_seed import pin_hash_seed
from fogbench.isolation.settings import DEFAULT_MEMORY_MB


def command(
    submissions: flags.Submissions,
    games: Annotated[
        int, Option(metavar="N", help="Games for each ordered pair, on each maze.")
    ] = 1,
    mazes: Annotated[
        int | None, Option(metavar="N", help="Play on N mazes that are generated from the seed.")
    ] = None,
    budget: Annotated[
        int | None,
        Option(
            metavar="GAMES", help="For practice: play at most so many, in the most telling pairs."
        ),
    ] = None,
    public: Annotated[
        Path | None,
        Option(metavar="DIR", help="Write the ladder's page for the whole class to see."),
    ] = None,
    add: Annotated[
        list[str] | None,
        Option(metavar="AGENT", help="Enter a built-in agent as a team. May be repeated."),
    ] = None,
    assignments: flags.Assignments = None,
    seed: flags.Seed = None,
    out: Annotated[
        Path, Option(metavar="RUN", help="Store the games in this run file, or resume it.")
    ] = Path("tournament.fog"),
    games_csv: Annotated[
        Path | None, Option("--csv", metavar="FILE", help="Export the games, as the course does.")
    ] = None,
    standings_csv: Annotated[
        Path | None, Option(metavar="FILE", help="Export the standings.")
    ] = None,
    freeze: Annotated[
        bool, Option("--freeze", help="Once it is finished, refuse any change to this run.")
    ] = False,
    strict: flags.Strict = False,
    dry_run: flags.DryRun = False,
    jobs: flags.Jobs = None,
    scheduler: flags.Scheduler = None,
    isolate: flags.Isolate = None,
    tier: flags.Tier = None,
    memory_mb: flags.MemoryMb = DEFAULT_MEMORY_MB,
    llm: flags.Llm = None,
    as_json: flags.AsJson = False,
) -> None:
    """Play a class's hide-and-seek submissions against each other, and rank them."""
    pin_hash_seed([], always=isolate is False)
    from fogbench.cli.output import console, print_json, reserve_stdout
    from fogbench.cli.progress import StatusLine, progress_bar
    from fogbench.cli.views.intake import show_dry_run, show_notes
    from fogbench.cli.views.tournament import show_tournament
    from fogbench.core.options import split_assignments
    from fogbench.core.registry import world_spec
    from fogbench.core.text import at_home, printable
    from fogbench.course.intake.teams import take_in
    from fogbench.course.tournament.games import WORLD
    from fogbench.course.tournament.result_files import write_games, write_standings
    from fogbench.course.tournament.round_robin import tournament
    from fogbench.runs.execute.choose import choose_executor
    from fogbench.runs.results.csv_files import check_csv_paths

    check_csv_paths([games_csv, standings_csv], keep=[out])
    if public:
        from fogbench.report.folder import check_folder

        check_folder(public := at_home(public))
    stdout = reserve_stdout()
    spec = world_spec(WORLD)
    with StatusLine("Unpacking"):
        intake = take_in(spec, submissions, strict=strict)
    if dry_run:
        show_dry_run(spec, intake, stdout, as_json=as_json)
        return
    show_notes(console(sys.stderr), intake)
    with progress_bar("Playing") as progress:
        result = tournament(
            intake,
            games=games,
            mazes=mazes,
            budget=budget,
            add=add or (),
            options=split_assignments(assignments or []),
            seed=seed,
            out=out,
            freeze=freeze,
            jobs=choose_executor(jobs, scheduler),
            isolate=isolate,
            tier=tier,
            memory_mb=memory_mb,
            llm=llm,
            progress=progress,
        )
    if as_json:
        print_json(result.to_json() | {"intake": intake.to_json()}, stdout)
    else:
        show_tournament(console(stdout), result, out)
    if games_csv:
        write_games(games_csv, result)
    if standings_csv:
        write_standings(standings_csv, result)
    if public:
        from fogbench.report.ladder import write_public_ladder

        print(printable(f"Wrote {write_public_ladder(out, public)}"), file=sys.stderr)
