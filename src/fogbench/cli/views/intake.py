"""What was found in a class's download, for `tournament` and `eval --submissions`."""

from typing import IO

from rich.console import Console

from fogbench.cli.output import console, print_json, table
from fogbench.core.spec import WorldSpec
from fogbench.core.text import printable
from fogbench.course.intake.teams import Intake, Team, identical_notice
from fogbench.loading.missing_imports import warn_of_missing_imports
from fogbench.loading.submissions import listed


def show_dry_run(spec: WorldSpec, intake: Intake, file: IO[str], *, as_json: bool) -> None:
    warn_of_missing_imports(spec, intake.entrants)
    if as_json:
        print_json(intake.to_json(), file)
    else:
        _show_teams(console(file), intake)


def _show_teams(screen: Console, intake: Intake) -> None:
    screen.print(_heading(intake) + "\n", style="bold", soft_wrap=True)
    teams = table("team", "upload", "notes", left=3)
    for team in intake.teams:
        cells = (team.name, "\n".join(team.uploads), "\n".join(_remarks(team)))
        teams.add_row(*map(printable, cells), style="red" if team.entrant.load_error else None)
    screen.print(teams)
    _show_general_notes(screen, intake)


def show_notes(screen: Console, intake: Intake) -> None:
    """Only the teams about which there is something to say."""
    screen.print(_heading(intake), soft_wrap=True)
    for team in intake.teams:
        if remarks := _remarks(team):
            line = printable(f"  {team.name}: {' '.join(remarks)}")
            screen.print(line, style="red" if team.entrant.load_error else None, soft_wrap=True)
    _show_general_notes(screen, intake)


def _heading(intake: Intake) -> str:
    count = len(intake.teams)
    refused = sum(1 for entrant in intake.entrants if entrant.load_error)
    heading = f"Found {count:,} team{'s' * (count != 1)} in {intake.source}"
    heading += f", a download from {intake.platform}." if intake.platform else "."
    return printable(heading + (f" {refused:,} will forfeit." if refused else ""))


def _remarks(team: Team) -> list[str]:
    error = team.entrant.load_error
    return [*([f"Forfeits. {error}"] if error else []), *team.notes]


def _show_general_notes(screen: Console, intake: Intake) -> None:
    if intake.ignored:
        screen.print(printable(f"Not submissions: {listed(intake.ignored)}."), soft_wrap=True)
    for teams in intake.identical:
        screen.print(printable(identical_notice(teams)), style="yellow", soft_wrap=True)
