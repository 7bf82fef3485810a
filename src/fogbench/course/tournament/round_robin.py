"""`tournament`: every team seeks every other, and hides from it."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import permutations
from os import PathLike

from fogbench.core.entrant import AgentSource, Entrant
from fogbench.core.errors import InputError
from fogbench.core.progress import Progress
from fogbench.core.registry import world_spec
from fogbench.core.seeds import secret_seed
from fogbench.course.intake.teams import Intake, take_in
from fogbench.course.ladder.budget import check_budget, play_within_budget
from fogbench.course.ladder.nights import keep_budget
from fogbench.course.ladder.recording import record_night
from fogbench.course.tournament.games import WORLD, lineup_of
from fogbench.course.tournament.mazes import with_generated_mazes
from fogbench.course.tournament.results import Tournament, read_tournament
from fogbench.isolation.settings import DEFAULT_MEMORY_MB
from fogbench.llm.entrants import ModelSource
from fogbench.loading.missing_imports import warn_of_missing_imports
from fogbench.runs.execute.batches import Executor
from fogbench.runs.execute.choose import choose_executor
from fogbench.runs.execute.resume import check_episode_count, complete_run
from fogbench.runs.store.plan import TOURNAMENT, Lineup, as_sources, make_settings, resolve_entrants
from fogbench.runs.store.writer import start_run, stored_seed


def tournament(
    submissions: str | PathLike[str] | Intake,
    *,
    games: int = 1,
    mazes: int | None = None,
    budget: int | None = None,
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
    llm: ModelSource | None = None,
    progress: Progress | None = None,
) -> Tournament:
    """Plays hide and seek between every ordered pair of teams, and ranks them.

    A warning names each module that a team imports and this machine lacks.

    Args:
        submissions: A folder of the teams' folders or zips, or a Moodle or Canvas download.
        games: Games for each ordered pair, on each maze.
        mazes: Plays on this many mazes, which are generated from the seed.
        budget: For practice, the most games to play. It picks the most informative pairs, and
            ranks teams by rating.
        add: More entrants, such as built-in agents.
        options: The world's options by name.
        seed: Fixes every game. By default it is the seed stored in `out`, or a secret one.
        strict: Makes a team forfeit if it is not named and laid out as the assignment says.
        out: A run file that stores the games. Those of unchanged teams are reused, and each
            night's standings are kept.
        freeze: Locks the run file afterwards, as for a round that is marked.
        jobs: The number of processes. By default a long run takes every core.
        isolate: Whether teams run in a sandbox. By default they do.
        tier: The isolation tier to demand. By default, the strongest on offer.
        memory_mb: The memory limit of an isolated team.
        llm: A language model for the teams that name `llm`, as in `evaluate`.
        progress: Called with the games done and the games in all.

    Returns:
        The standings and every game.

    Raises:
        InputError: The submissions cannot be read, two teams share a name, or there is only one.
        WorkError: The machine failed. A team's own failure is a forfeit instead.

    >>> _ = fogbench.new_agent("hideseek", "class/1")
    >>> result = fogbench.tournament("class", add="random", options={"max_steps": 5})
    >>> result.teams, len(result.games)
    (['1', 'random'], 2)
    """
    spec = world_spec(WORLD)
    check_episode_count("The number of games", games)
    executor = choose_executor(jobs)
    intake = (
        submissions
        if isinstance(submissions, Intake)
        else take_in(spec, submissions, strict=strict)
    )
    teams = _enter_teams(intake, add, isolate, llm)
    seed = stored_seed(out) if seed is None else seed
    if mazes is not None:
        seed = secret_seed() if seed is None else seed
        options = with_generated_mazes(options or {}, mazes, seed)
    settings = make_settings(
        TOURNAMENT, spec, options or {}, teams, seed=seed, tier=tier, memory_mb=memory_mb
    )
    games *= len(settings.files) or 1
    if budget is not None:
        check_budget(budget, len(teams), games)
    with start_run(out) as run:
        if budget is None:
            played = complete_run(run, settings, _Pairs(teams), games, executor, progress).played
            keep_budget(run, None)
        else:
            played = play_within_budget(run, settings, teams, games, budget, executor, progress)
        intake.keep_in(run)
        record_night(run, read_tournament(run), teams)
        if freeze:
            run.freeze()
        return replace(read_tournament(run), played=played)


@dataclass(frozen=True)
class _Pairs:
    """Every ordered pair of teams, made as they are read, since there may be very many."""

    teams: Sequence[Entrant]

    def __iter__(self) -> Iterator[Lineup]:
        for seeker, hider in permutations(self.teams, 2):
            yield lineup_of(seeker, hider)


def _enter_teams(
    intake: Intake,
    add: AgentSource | Sequence[AgentSource],
    isolate: bool | None,
    llm: ModelSource | None,
) -> list[Entrant]:
    spec = world_spec(WORLD)
    teams = resolve_entrants(spec, [*intake.entrants, *as_sources(add)], isolate, llm)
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
    warn_of_missing_imports(spec, teams)
    return teams
