"""`tournament`: every team seeks every other, and hides from it."""

import warnings
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from hashlib import sha256
from itertools import permutations
from os import PathLike

from fogbench.core.entrants import AgentSource, Entrant
from fogbench.core.errors import InputError
from fogbench.core.registry import world_spec
from fogbench.course.games import GHOST, PACMAN, WORLD
from fogbench.course.imports import missing_imports
from fogbench.course.intake import Intake, take_in
from fogbench.course.results import Tournament, read_tournament
from fogbench.isolation.settings import DEFAULT_MEMORY_MB
from fogbench.runs.execution import Progress, check_episode_count, complete_run
from fogbench.runs.executors import Executor, choose_executor
from fogbench.runs.plan import TOURNAMENT, Lineup, as_sources, make_settings, resolve_entrants
from fogbench.runs.recording import start_run, stored_seed


def tournament(
    submissions: str | PathLike[str] | Intake,
    *,
    games: int = 1,
    add: AgentSource | Sequence[AgentSource] = (),
    options: Mapping[str, object] | None = None,
    seed: int | None = None,
    strict: bool = False,
    out: str | PathLike[str] | None = None,
    freeze: bool = False,
    jobs: int | Executor | None = None,
    isolate: bool | None = None,
    tier: str | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    progress: Progress | None = None,
) -> Tournament:
    """Plays hide and seek in every ordered pair. The arguments are `fogbench tournament`'s.

    Nothing is stored without `out`. A warning names each import that this machine lacks.
    """
    spec = world_spec(WORLD)
    check_episode_count("The number of games", games)
    executor = choose_executor(jobs)
    intake = (
        submissions
        if isinstance(submissions, Intake)
        else take_in(spec, submissions, strict=strict)
    )
    teams = _enter_teams(intake, add, isolate)
    seed = stored_seed(out) if seed is None else seed
    settings = make_settings(
        TOURNAMENT, spec, options or {}, teams, seed=seed, tier=tier, memory_mb=memory_mb
    )
    with start_run(out) as run:
        played = complete_run(run, settings, _Pairs(teams), games, executor, progress).played
        intake.keep_in(run)
        if freeze:
            run.freeze()
        return replace(read_tournament(run), played=played)


@dataclass(frozen=True)
class _Pairs:
    """Made as they are read, since there are as many as the square of the teams."""

    teams: Sequence[Entrant]

    def __iter__(self) -> Iterator[Lineup]:
        for seeker, hider in permutations(self.teams, 2):
            yield Lineup({PACMAN: seeker, GHOST: hider}, pairing=(seeker.name, hider.name))


def _enter_teams(
    intake: Intake, add: AgentSource | Sequence[AgentSource], isolate: bool | None
) -> list[Entrant]:
    teams = resolve_entrants(world_spec(WORLD), [*intake.entrants, *as_sources(add)], isolate)
    if isolate is None:
        teams = [team.with_isolation(True) if team.file else team for team in teams]
    names = [team.name for team in teams]
    if twice := next((name for name in names if names.count(name) > 1), None):
        raise InputError(f"Two teams are named {twice}. Rename one, or add it only once.")
    if len(teams) < 2:
        raise InputError(
            f"A tournament needs at least two teams, and has {len(teams)}. "
            "Add a built-in agent, as in --add greedy."
        )
    return [_as_it_runs_here(team) for team in teams]


def _as_it_runs_here(team: Entrant) -> Entrant:
    """What a team lacks is part of its identity, so it plays again once that is installed."""
    missing = warn_of_missing_imports(team)
    if not missing:
        return team
    identity = ascii([team.content_hash, *missing])
    return replace(team, content_hash=sha256(identity.encode()).hexdigest())


def warn_of_missing_imports(team: Entrant) -> list[str]:
    """Returns the modules' names."""
    missing = missing_imports(world_spec(WORLD), team)
    for each in missing:
        warnings.warn(f"Team {team.name}: {each}", stacklevel=1)
    return [each.module for each in missing]
