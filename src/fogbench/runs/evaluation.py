"""`evaluate`: many episodes of each agent, on the same worlds."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike

from fogbench.core.entrants import AgentSource, Entrant
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.registry import world_spec
from fogbench.core.spec import WorldSpec
from fogbench.core.world import Role
from fogbench.isolation.settings import DEFAULT_MEMORY_MB
from fogbench.runs.exact import evaluate_exactly
from fogbench.runs.execution import Progress, check_episode_count, complete_run
from fogbench.runs.executors import Executor, choose_executor
from fogbench.runs.plan import (
    EVALUATION,
    Lineup,
    as_sources,
    default_agents,
    make_settings,
    resolve_entrants,
    with_distinct_names,
)
from fogbench.runs.recording import start_run, stored_seed
from fogbench.runs.summary import Evaluation, summarise


def evaluate(
    world: str,
    agents: AgentSource | Sequence[AgentSource] = (),
    *,
    n: int | None = None,
    options: Mapping[str, object] | None = None,
    seed: int | None = None,
    role: Role | None = None,
    against: AgentSource | None = None,
    exact: bool = False,
    out: str | PathLike[str] | None = None,
    jobs: int | Executor | None = None,
    isolate: bool | None = None,
    tier: str | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    progress: Progress | None = None,
) -> Evaluation:
    """Plays `n` episodes of each agent and compares them. The arguments are `fogbench eval`'s."""
    spec = world_spec(world)
    options = options or {}
    entrants = resolve_entrants(spec, as_sources(agents) or default_agents(spec, options), isolate)
    entrants = with_distinct_names(entrants)
    role = _scored_role(spec, role)
    opponents = _opponents(spec, against, options, isolate)
    if exact and (n is not None or out is not None):
        raise InputError("Exact evaluation plays no episodes to count or store: drop -n and --out.")
    n = spec.episodes if n is None else n
    check_episode_count("The number of episodes", n)
    executor = choose_executor(jobs)
    settings = make_settings(
        EVALUATION,
        spec,
        options,
        [*entrants, *opponents],
        seed=stored_seed(out) if seed is None else seed,
        scored_role=role,
        tier=tier,
        memory_mb=memory_mb,
    )
    if exact:
        return evaluate_exactly(settings, entrants, progress)
    lineups = [
        Lineup({seat: entrant if seat == role else opponents[0] for seat in spec.roles})
        for entrant in entrants
    ]
    with start_run(out) as run:
        stored, played, reused = complete_run(run, settings, lineups, n, executor, progress)
        return replace(summarise(run, stored), played=played, reused=reused)


def _scored_role(spec: WorldSpec, role: Role | None) -> Role:
    if role is not None and role not in spec.roles:
        raise unknown_name(f"role in {spec.name}:", role, spec.roles)
    return role or spec.roles[0]


def _opponents(
    spec: WorldSpec,
    against: AgentSource | None,
    options: Mapping[str, object],
    isolate: bool | None,
) -> list[Entrant]:
    if len(spec.roles) > 1:
        return resolve_entrants(spec, [against or default_agents(spec, options)[-1]], isolate)
    if against is not None:
        raise InputError(f"The world {spec.name} has one role, so there is nobody to be against.")
    return []
