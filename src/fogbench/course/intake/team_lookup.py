"""One team by its id, as the course's framework is given it."""

from dataclasses import replace
from pathlib import Path

from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.registry import builtin_agents, world_spec
from fogbench.core.text import at_home
from fogbench.course.tournament.games import WORLD
from fogbench.loading.resolve import resolve_entrant


def find_team(submissions: Path, team: str) -> Entrant:
    """The team's folder or zip in `submissions` or, failing that, a built-in agent or a path."""
    spec, submissions = world_spec(WORLD), at_home(submissions)
    for path in (submissions / team, submissions / f"{team}.zip"):
        if team and path.exists():
            return replace(resolve_entrant(spec, path), name=team)
    if team.partition(",")[0] in builtin_agents(spec) or (team and at_home(team).exists()):
        return replace(resolve_entrant(spec, team), name=team)
    if not submissions.is_dir():
        raise InputError(
            f"{submissions}: there is no such folder in which to find the team {team}. "
            "Name the right one with --submissions-dir."
        )
    found = [path for path in submissions.iterdir() if path.is_dir() or path.suffix == ".zip"]
    teams = sorted(path.name.removesuffix(".zip") for path in found)
    raise unknown_name(f"team in {submissions}:", team, [*teams, *spec.agents])
