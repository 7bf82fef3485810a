"""`evaluate`: many episodes of each agent, on the same worlds."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from os import PathLike
from pathlib import Path

from fogbench.core.entrant import AgentSource, Entrant
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.file_sets import file_names, written_options
from fogbench.core.progress import Progress
from fogbench.core.registry import world_spec
from fogbench.core.spec import WorldSpec
from fogbench.core.text import at_home
from fogbench.core.world import Role
from fogbench.isolation.settings import DEFAULT_MEMORY_MB
from fogbench.llm.entrants import ModelSource
from fogbench.runs.exact import evaluate_exactly
from fogbench.runs.execute.batches import Executor
from fogbench.runs.execute.choose import choose_executor
from fogbench.runs.execute.resume import check_episode_count, complete_run
from fogbench.runs.results.csv_files import Cell, check_csv_paths, write_csv
from fogbench.runs.results.summary import Evaluation, summarise
from fogbench.runs.store.plan import (
    EVALUATION,
    Lineup,
    as_sources,
    default_agents,
    make_settings,
    resolve_entrants,
    with_distinct_names,
)
from fogbench.runs.store.writer import start_run, stored_seed


def evaluate(
    world: str,
    agents: AgentSource | Sequence[AgentSource] | Mapping[str, AgentSource] = (),
    *,
    n: int | None = None,
    options: Mapping[str, object] | None = None,
    seed: int | None = None,
    role: Role | None = None,
    against: AgentSource | None = None,
    exact: bool = False,
    out: str | PathLike[str] | None = None,
    csv: str | PathLike[str] | None = None,
    jobs: int | Executor | None = None,
    isolate: bool | None = None,
    tier: str | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    llm: ModelSource | None = None,
    progress: Progress | None = None,
) -> Evaluation:
    """Plays `n` episodes of each agent on the same worlds, and compares the agents.

    Args:
        world: The world's name, as `list_worlds` gives it.
        agents: One agent or several: a built-in's name, a file, a folder, a zip or a class.
            A mapping gives each a name. By default, the world's built-in agents.
        n: Episodes for each agent. By default, the number that suits the world.
        options: The world's options by name.
        seed: Fixes every episode. By default it is the seed stored in `out`, or else 0, or a
            secret one if a submission plays.
        role: The side that the agents play, in a world with two.
        against: The agent that plays the other side.
        exact: Follows every history in place of sampling. It needs deterministic agents.
        out: A run file that stores the episodes. Those that it already holds are reused.
        csv: A CSV file to write, with a row for each episode.
        jobs: The number of processes. By default a long run takes every core.
            With a language model, it is the number of episodes at once, by default 8.
        isolate: Whether users' agents run in a sandbox. By default all but single files do.
        tier: The isolation tier to demand. By default, the strongest on offer.
        memory_mb: The memory limit of an isolated agent.
        llm: A language model for the agents whose constructor names `llm`, as text such as
            `base_url=URL,model=NAME` or as a mapping.
        progress: Called with the episodes done and the episodes in all.

    Returns:
        Each agent's means with their 95% intervals, and the paired differences.

    Raises:
        InputError: A name, an option or a file is wrong, or `out` holds other settings.
        WorkError: The machine or a server failed. An agent's own failure is a fault instead.

    >>> result = fogbench.evaluate("wumpus", ["simple", "logical"], n=50)
    >>> simple, logical = result.agents
    >>> logical.metrics["return"].mean > simple.metrics["return"].mean
    True
    """
    spec = world_spec(world)
    spec.require()
    options = written_options(spec.options, options or {})
    table = None if csv is None else at_home(csv)
    check_csv_paths([table], keep=[None if out is None else at_home(out)])
    entrants = _entrants(spec, agents or default_agents(spec, options), isolate, llm)
    role = scored_role(spec, role)
    opponents = opponents_of(spec, against, options, isolate, llm)
    if exact and (n is not None or out is not None):
        raise InputError("Exact evaluation plays no episodes to count or store: drop -n and --out.")
    n = episode_count(spec, n, len(file_names(options)))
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
        evaluation = evaluate_exactly(settings, entrants, progress)
        if table:
            _write_table(table, evaluation)
        return evaluation
    lineups = [
        Lineup({seat: entrant if seat == role else opponents[0] for seat in spec.roles})
        for entrant in entrants
    ]
    with start_run(out) as run:
        stored, played, reused = complete_run(run, settings, lineups, n, executor, progress)
        evaluation = replace(summarise(run, stored), played=played, reused=reused)
        if table:
            _write_table(table, evaluation)
        return evaluation


def _write_table(path: Path, evaluation: Evaluation) -> None:
    """Writes a row for each episode, or for each agent if the evaluation is exact."""
    if evaluation.table:
        write_csv(path, evaluation.table.header, evaluation.table.rows())
        return
    metrics = list(dict.fromkeys(name for agent in evaluation.agents for name in agent.metrics))
    rows: list[list[Cell]] = [
        [agent.name, *(agent.metrics[m].mean if m in agent.metrics else None for m in metrics)]
        for agent in evaluation.agents
    ]
    write_csv(path, ["agent", *metrics], rows)


def _entrants(
    spec: WorldSpec,
    agents: AgentSource | Sequence[AgentSource] | Mapping[str, AgentSource],
    isolate: bool | None,
    llm: ModelSource | None,
) -> list[Entrant]:
    if not isinstance(agents, Mapping):
        return with_distinct_names(resolve_entrants(spec, as_sources(agents), isolate, llm))
    entrants = resolve_entrants(spec, list(agents.values()), isolate, llm)
    return [entrant.renamed(str(name)) for name, entrant in zip(agents, entrants, strict=True)]


def episode_count(spec: WorldSpec, n: int | None, files: int) -> int:
    """Checks the count. By default each file of a folder is played equally often."""
    if n is None:
        return spec.episodes + -spec.episodes % (files or 1)
    check_episode_count("The number of episodes", n)
    if n % (files or 1):
        warnings.warn(
            f"{n:,} episodes do not go evenly round {files:,} files, so the means favour the "
            f"first {n % files:,}. Choose a multiple of {files:,}.",
            stacklevel=1,
        )
    return n


def scored_role(spec: WorldSpec, role: Role | None) -> Role:
    if role is not None and role not in spec.roles:
        raise unknown_name(f"role in {spec.name}:", role, spec.roles)
    return role or spec.roles[0]


def opponents_of(
    spec: WorldSpec,
    against: AgentSource | None,
    options: Mapping[str, object],
    isolate: bool | None = None,
    llm: ModelSource | None = None,
) -> list[Entrant]:
    if len(spec.roles) > 1:
        return resolve_entrants(spec, [against or default_agents(spec, options)[-1]], isolate, llm)
    if against is not None:
        raise InputError(f"The world {spec.name} has one role, so there is nobody to be against.")
    return []
