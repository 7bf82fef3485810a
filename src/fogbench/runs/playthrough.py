"""`play`: one episode, kept state by state."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict, dataclass, replace
from os import PathLike
from typing import TypeAlias

from fogbench.core.entrants import AgentSource, Entrant, resolve_entrant
from fogbench.core.episode import Episode, Frame
from fogbench.core.errors import InputError
from fogbench.core.options import Json
from fogbench.core.player import Player
from fogbench.core.registry import world_spec
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.spec import WorldSpec
from fogbench.core.world import AnyWorld, Role
from fogbench.isolation.settings import DEFAULT_MEMORY_MB
from fogbench.runs.execution import MAX_EPISODES
from fogbench.runs.notebook import ShownInNotebooks
from fogbench.runs.plan import EVALUATION, Lineup, Settings, default_agents, make_settings
from fogbench.runs.players import open_referee
from fogbench.runs.recording import start_run, stored_seed
from fogbench.runs.rows import to_row
from fogbench.runs.run import Run, StoredLineup

Watcher: TypeAlias = Callable[[AnyWorld, Frame], None]
"""Called with each frame as it is played."""


@dataclass(frozen=True)
class Playthrough(ShownInNotebooks):
    settings: Settings
    seeds: EpisodeSeeds
    agents: Mapping[Role, str]
    episode: Episode
    frames: Sequence[Frame]

    def to_json(self) -> dict[str, Json]:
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
    *agents: AgentSource | Player,
    options: Mapping[str, object] | None = None,
    seed: int | None = None,
    episode: int = 0,
    out: str | PathLike[str] | None = None,
    isolate: bool | None = None,
    tier: str | None = None,
    memory_mb: int = DEFAULT_MEMORY_MB,
    watch: Watcher | None = None,
) -> Playthrough:
    """Plays one episode: the one that `evaluate` plays under the same seed and number.

    Agents are given in the order of the world's roles. A built-in takes each role left open.
    """
    spec = world_spec(world)
    options = options or {}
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
        if isinstance(agent, Player)
        else resolve_entrant(spec, agent).with_isolation(isolate)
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
    with start_run(out) as run:
        lineup = Lineup({role: _as_entrant(seat) for role, seat in seats.items()})
        (stored,) = run.enrol(settings, [lineup], episode + 1, keep_others=True)
        playthrough = play_episode(settings, seats, seeds, watch)
        run.add(stored.id, [to_row(episode, playthrough.episode)])
    return playthrough


def play_again(
    run: Run,
    lineup: StoredLineup,
    number: int,
    *,
    isolate: bool | None = None,
    tier: str | None = None,
    watch: Watcher | None = None,
    resolve: Callable[[WorldSpec, str], Entrant] = resolve_entrant,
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
    seats: Mapping[Role, Entrant | Player],
    seeds: EpisodeSeeds,
    watch: Watcher | None = None,
) -> Playthrough:
    frames: list[Frame] = []
    with settings.open_world() as world, open_referee(settings, world, seats) as referee:

        def keep(frame: Frame) -> None:
            frames.append(frame)
            if watch:
                watch(world, frame)

        episode = referee.play(seeds, explain=True, watch=keep)
    names = {role: seat.name for role, seat in seats.items()}
    return Playthrough(settings, seeds, names, episode, frames)


def _as_entrant(seat: Entrant | Player) -> Entrant:
    if isinstance(seat, Entrant):
        return seat
    # A person never plays the same twice, so each of their episodes supersedes the last.
    return Entrant(name=seat.name, source=seat.name, content_hash=secrets.token_hex())
