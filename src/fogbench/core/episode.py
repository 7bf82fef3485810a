"""The referee: plays one episode, and replays one from its actions."""

from collections.abc import Callable, Iterator, Mapping
from copy import copy
from dataclasses import dataclass, field
from typing import Any

from fogbench.core.agent import Briefing, Simulator
from fogbench.core.errors import WorkError
from fogbench.core.faults import AgentFailure, Fault
from fogbench.core.options import Json
from fogbench.core.player import NOTHING_MEASURED, Player, Usage
from fogbench.core.seeds import EpisodeSeeds, Rng
from fogbench.core.spec import WorldSpec
from fogbench.core.world import AnyWorld, Role, Transition


@dataclass(frozen=True)
class Episode:
    outcome: str
    steps: int
    metrics: Mapping[str, float]
    faults: tuple[Fault, ...]
    actions: Mapping[Role, list[Json]]
    """With the seeds, enough to replay it."""
    explanations: Mapping[Role, list[Json]] = field(default_factory=dict)
    """One for each action, from the agents that gave any."""
    usage: Mapping[Role, Usage] = field(default_factory=dict)


@dataclass(frozen=True)
class Frame:
    """A state, and what led to it. The first frame has no actions, nor has a forfeit."""

    state: Any
    actions: Mapping[Role, Any] = field(default_factory=dict)
    rewards: Mapping[Role, float] = field(default_factory=dict)
    outcome: str | None = None
    explanations: Mapping[Role, Json] = field(default_factory=dict)


@dataclass(frozen=True)
class Referee:
    spec: WorldSpec
    world: AnyWorld
    players: Mapping[Role, Player]
    move_seconds: float
    scored_role: Role
    """The role from whose side the metrics are taken."""

    def play(
        self,
        seeds: EpisodeSeeds,
        *,
        explain: bool = False,
        watch: Callable[[Frame], None] | None = None,
    ) -> Episode:
        moves: list[dict[Role, Any]] = []
        explanations: list[dict[Role, Json]] | None = [] if explain else None
        try:
            end, total, faults = self._play(seeds, moves, explanations, watch)
        finally:
            usage = {role: player.end() for role, player in self.players.items()}
        assert end.outcome is not None
        steps = self.world.steps(end.state)
        metrics = {"return": total, "steps": steps}
        metrics.update(self.world.metrics(end.state, self.scored_role))
        for name, count in usage[self.scored_role].counters.items():
            metrics.setdefault(name, count)
        write = self.spec.actions.write
        return Episode(
            end.outcome,
            steps,
            metrics,
            tuple(faults),
            {role: [write(move[role]) for move in moves] for role in self.players},
            _by_role(explanations) if explanations else {},
            {role: used for role, used in usage.items() if used is not NOTHING_MEASURED},
        )

    def _play(
        self,
        seeds: EpisodeSeeds,
        moves: list[dict[Role, Any]],
        explanations: list[dict[Role, Json]] | None,
        watch: Callable[[Frame], None] | None,
    ) -> tuple[Transition[Any], float, list[Fault]]:
        world, players, scored_role = self.world, tuple(self.players.items()), self.scored_role
        rng = seeds.world_rng()
        state = world.start(rng)
        if watch:
            watch(Frame(state))
        faults = self._begin(seeds, state, rng)
        total = 0.0
        while not faults:
            actions = {}
            for role, player in players:
                try:
                    actions[role] = action = player.act(world.observe(state, role))
                    world.check_action(state, role, action)
                except AgentFailure as failure:
                    faults.append(_fault(role, failure, world.steps(state) + 1))
            if faults:
                break
            if explanations is not None:
                explanations.append({role: player.explain() for role, player in players})
            transition = world.step(state, actions, rng)
            moves.append(actions)
            total += transition.rewards[scored_role]
            if watch:
                watch(_frame(transition, actions, explanations[-1] if explanations else {}))
            if transition.outcome is not None:
                return transition, total, faults
            state = transition.state
        loss = world.forfeit(state, [fault.role for fault in faults])
        if watch:
            watch(_frame(loss, {}, {}))
        return loss, total + loss.rewards[scored_role], faults

    def _begin(self, seeds: EpisodeSeeds, state: Any, rng: Rng) -> list[Fault]:
        faults = []
        for role, player in self.players.items():
            briefing = Briefing(role, self.world.rules, seeds.agent_seed(role), self.move_seconds)
            if player.planner:
                simulator = Simulator(self.world, state, copy(rng))
                briefing = briefing._replace(simulator=simulator, move_seconds=0)
            try:
                player.begin(briefing)
            except AgentFailure as failure:
                faults.append(_fault(role, failure, 1))
        return faults


def replay(
    spec: WorldSpec, world: AnyWorld, seeds: EpisodeSeeds, episode: Episode
) -> Iterator[Frame]:
    """The frames of a finished episode, with no agent run."""
    rng = seeds.world_rng()
    frame = Frame(world.start(rng))
    yield frame
    for turn, stored in enumerate(zip(*episode.actions.values(), strict=True)):
        if frame.outcome is not None:
            break
        actions = dict(zip(episode.actions, map(spec.actions.read, stored), strict=True))
        explained = {role: given[turn] for role, given in episode.explanations.items()}
        frame = _frame(world.step(frame.state, actions, rng), actions, explained)
        yield frame
    if episode.faults:
        frame = _frame(world.forfeit(frame.state, [fault.role for fault in episode.faults]), {}, {})
        yield frame
    if (frame.outcome, world.steps(frame.state)) != (episode.outcome, episode.steps):
        raise WorkError(f"Episode {seeds.number} does not replay as it was played.")


def _fault(role: Role, failure: AgentFailure, step: int) -> Fault:
    return Fault(role, failure.kind, step, failure.message)


def _frame(
    transition: Transition[Any], actions: Mapping[Role, Any], explanations: Mapping[Role, Json]
) -> Frame:
    given = {role: value for role, value in explanations.items() if value is not None}
    return Frame(transition.state, actions, transition.rewards, transition.outcome, given)


def _by_role(explanations: list[dict[Role, Json]]) -> dict[Role, list[Json]]:
    columns = {role: [turn[role] for turn in explanations] for role in explanations[0]}
    return {role: column for role, column in columns.items() if any(map(bool, column))}
