"""`play`: one episode, kept state by state."""

import secrets
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from dataclasses import asdict, dataclass, field, replace
from os import PathLike
from typing import Any, TypeAlias

from fogbench.core.entrant import AgentSource, Entrant
from fogbench.core.episode import Episode, Frame
from fogbench.core.errors import InputError
from fogbench.core.faults import AgentFailure
from fogbench.core.file_sets import written_options
from fogbench.core.options import Json
from fogbench.core.player import Footprint, Player
from fogbench.core.referee import Referee
from fogbench.core.registry import world_spec
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.spec import WorldSpec
from fogbench.core.stepper import Stepper, replay
from fogbench.core.world import AnyWorld, Role
from fogbench.isolation.settings import DEFAULT_MEMORY_MB
from fogbench.llm.entrants import ModelSource, with_run_model
from fogbench.llm.service import ModelService
from fogbench.loading.resolve import resolve_entrant
from fogbench.runs.execute.players import catch_up, open_referee
from fogbench.runs.execute.resume import MAX_EPISODES
from fogbench.runs.notebook import ShownInNotebooks
from fogbench.runs.store.plan import EVALUATION, Lineup, Settings, default_agents, make_settings
from fogbench.runs.store.reader import Run, StoredLineup
from fogbench.runs.store.rows import to_row
from fogbench.runs.store.writer import start_run, stored_seed

Watcher: TypeAlias = Callable[[AnyWorld, Frame], None]
"""Called with each frame as it is played."""


class Person(ABC):
    """Somebody who chooses moves outside the referee, with no clock."""

    name: str

    @abstractmethod
    def choose(self, stepper: Stepper, role: Role) -> Any:
        """Returns a legal action, or raises `AgentFailure` to resign."""


Seat: TypeAlias = Entrant | Player | Person
"""Whoever takes a role in an episode."""


@dataclass(frozen=True)
class Playthrough(ShownInNotebooks):
    """One episode with every state in it, as `play` returns it. A notebook shows its replay.

    >>> played = fogbench.play("wumpus", "logical")
    >>> played.agents, len(played.frames) == played.episode.steps + 1
    ({'agent': 'logical'}, True)
    """

    settings: Settings
    seeds: EpisodeSeeds
    agents: Mapping[Role, str]
    episode: Episode
    frames: Sequence[Frame]
    _footprints: Mapping[Role, Footprint] = field(default_factory=dict, compare=False, repr=False)

    def to_json(self) -> dict[str, Json]:
        """Returns the object that `fogbench play --json` prints."""
        episode = self.episode
        return {
            "outcome": episode.outcome,
            "steps": episode.steps,
            "metrics": dict(episode.metrics),
            "faults": [asdict(fault) for fault in episode.faults],
            "world": self.settings.world,
            "seed": self.settings.seed,
            "episode": self.seeds.number,
            "agents": dict(self.agents),
            "actions": dict(episode.actions),
        }


def play(
    world: str,
    *agents: AgentSource | Player | Person,
    options: Mapping[str, object] | None = None,
    seed: int | None = None,
    episode: int = 0,
    out: str | PathLike[str] | None = None,
    isolate: bool | None = None,
    tier: str | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    llm: ModelSource | None = None,
    watch: Watcher | None = None,
) -> Playthrough:
    """Plays one episode: the one that `evaluate` plays under the same seed and number.

    Args:
        world: The world's name.
        agents: An agent for each role, in the world's order. A built-in takes any left open.
        options: The world's options by name.
        seed: The run's seed, with the same default as in `evaluate`.
        episode: The episode's number, from 0.
        out: A run file in which to store the episode.
        isolate: Whether users' agents run in a sandbox. By default all but single files do.
        tier: The isolation tier to demand. By default, the strongest on offer.
        memory_mb: The memory limit of an isolated agent.
        llm: A language model for the agents that name `llm`, as in `evaluate`.
        watch: Called with the world and each frame, as the episode is played.

    Returns:
        The episode's result, with every state.

    Raises:
        InputError: A name, an option or a file is wrong, or there are too many agents.
        WorkError: The machine or a server failed.

    >>> fogbench.play("cliff", "fastest", episode=3).episode.metrics["lap"]
    1
    """
    spec = world_spec(world)
    spec.require()
    options = written_options(spec.options, options or {})
    if len(agents) > len(spec.roles):
        raise InputError(
            f"The world {world} takes {len(spec.roles)} agent(s), not {len(agents)}. "
            "To compare agents, use eval."
        )
    if not 0 <= episode < MAX_EPISODES:
        raise InputError(f"The episode cannot be {episode}. Episodes are numbered from 0.")
    stand_ins = default_agents(spec, options)[-1:] * (len(spec.roles) - len(agents))
    seats = {
        role: agent
        if isinstance(agent, Player | Person)
        else with_run_model(resolve_entrant(spec, agent).with_isolation(isolate), llm)
        for role, agent in zip(spec.roles, [*agents, *stand_ins], strict=True)
    }
    entrants = {role: seat for role, seat in seats.items() if isinstance(seat, Entrant)}
    seed = stored_seed(out) if seed is None else seed
    settings = make_settings(
        EVALUATION, spec, options, entrants.values(), seed=seed, tier=tier, memory_mb=memory_mb
    )
    seeds = EpisodeSeeds(settings.seed, episode)
    if out is None:
        return play_episode(settings, seats, seeds, watch)
    with start_run(out) as run, closing(ModelService(run.path)) as models:
        lineup = Lineup({role: _as_entrant(seat) for role, seat in seats.items()})
        stored = run.plan_one(settings, lineup, episode)
        playthrough = play_episode(settings, seats, seeds, watch, models)
        run.add(stored.id, [to_row(episode, playthrough.episode)], playthrough._footprints)
    return playthrough


def show_stored(
    run: Run, lineup: StoredLineup, number: int, watch: Watcher | None = None
) -> Playthrough:
    """Returns a stored episode as it was played. No agent is run, so none need still exist."""
    settings, seeds, episode = run.settings, run.seeds(lineup, number), run.episode(lineup, number)
    frames = []
    with settings.open_world(number) as world:
        for frame in replay(settings.spec, world, seeds, episode):
            frames.append(frame)
            if watch:
                watch(world, frame)
    names = {role: agent.name for role, agent in lineup.agents.items()}
    return Playthrough(settings, seeds, names, episode, frames)


def play_again(
    run: Run,
    lineup: StoredLineup,
    number: int,
    *,
    isolate: bool | None = None,
    tier: str | None = None,
    watch: Watcher | None = None,
    resolve: Callable[[WorldSpec, str], Entrant] = resolve_entrant,
    llm: ModelSource | None = None,
) -> Playthrough:
    """Plays a stored episode again with its agents live, as their code is now."""
    run.episode(lineup, number)
    settings = run.settings
    entrants = {
        role: replace(resolve(settings.spec, agent.source), name=agent.name)
        .with_isolation(agent.isolated)
        .with_isolation(isolate)
        for role, agent in lineup.agents.items()
    }
    entrants = {role: with_run_model(entrant, llm) for role, entrant in entrants.items()}
    here = make_settings(
        settings.kind,
        settings.spec,
        settings.options,
        entrants.values(),
        seed=settings.seed,
        tier=tier,
        memory_mb=settings.memory_mb,
    )
    settings = replace(settings, isolation=here.isolation)
    return play_episode(settings, entrants, run.seeds(lineup, number), watch)


def play_episode(
    settings: Settings,
    seats: Mapping[Role, Seat],
    seeds: EpisodeSeeds,
    watch: Watcher | None = None,
    models: ModelService | None = None,
) -> Playthrough:
    """Plays one episode, and shows each frame to `watch` as it comes."""
    people = {role: seat for role, seat in seats.items() if isinstance(seat, Person)}
    agents = {role: seat for role, seat in seats.items() if not isinstance(seat, Person)}
    frames: list[Frame] = []
    with (
        settings.open_world(seeds.number) as world,
        open_referee(settings, world, agents, models) as referee,
    ):
        catch_up(referee, settings, seeds)
        stepper = Stepper(settings.spec, world, seeds.world_rng())

        def keep_frame() -> None:
            frames.append(stepper.frame())
            if watch:
                watch(world, frames[-1])

        keep_frame()
        try:
            referee.begin(stepper, seeds)
            if stepper.faults:
                keep_frame()
            while stepper.outcome is None:
                _advance(referee, stepper, people)
                keep_frame()
        finally:
            usage = referee.end()
        episode = stepper.episode(settings.scored_role, usage)
        footprints = referee.footprints()
    names = {role: seat.name for role, seat in seats.items()}
    return Playthrough(settings, seeds, names, episode, frames, footprints)


def _advance(referee: Referee, stepper: Stepper, people: Mapping[Role, Person]) -> None:
    actions = {}
    for role, person in people.items():
        try:
            actions[role] = person.choose(stepper, role)
        except AgentFailure as failure:
            stepper.resign(role, failure)
            return
    referee.advance(stepper, actions, explain=True)


def _as_entrant(seat: Seat) -> Entrant:
    if isinstance(seat, Entrant):
        return seat
    # A person never plays the same twice, so each of their episodes supersedes the last.
    return Entrant(name=seat.name, source=seat.name, content_hash=secrets.token_hex())
