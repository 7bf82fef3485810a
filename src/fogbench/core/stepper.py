"""An episode in progress, and the replay of a finished one."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from fogbench.core.episode import Episode, Frame
from fogbench.core.errors import WorkError
from fogbench.core.faults import AgentFailure, Fault
from fogbench.core.options import Json
from fogbench.core.player import Usage
from fogbench.core.seeds import EpisodeSeeds, Rng
from fogbench.core.spec import WorldSpec
from fogbench.core.world import AnyWorld, Role, Transition


class Stepper:
    """One episode, which is advanced from outside, a step at a time, and records itself.

    The referee, a person at the keyboard and a Gymnasium environment all play through it.

    Args:
        spec: The world's description.
        world: The rules, under this run's options.
        rng: The world's source of chance for this episode.
        start: A first state, in place of the one that the world would draw.
    """

    def __init__(self, spec: WorldSpec, world: AnyWorld, rng: Rng, start: Any = None) -> None:
        self.spec = spec
        self.world = world
        self.rng = rng
        self.state = world.start(rng) if start is None else start
        self.outcome: str | None = None
        """None until the episode is over."""
        self.faults: tuple[Fault, ...] = ()
        self._moves: list[Mapping[Role, Any]] = []
        self._rewards: list[Mapping[Role, float]] = []
        self._explanations: dict[int, Mapping[Role, Json]] = {}

    def step(
        self, actions: Mapping[Role, Any], explanations: Mapping[Role, Json] | None = None
    ) -> Transition[Any]:
        """Plays one action for each role. Each must have passed `World.check_action`."""
        transition = self.world.step(self.state, actions, self.rng)
        self.state, self.outcome = transition.state, transition.outcome
        if explanations:
            self._explanations[len(self._moves)] = explanations
        self._moves.append(actions)
        self._rewards.append(transition.rewards)
        return transition

    def forfeit(self, faults: Sequence[Fault]) -> Transition[Any]:
        """Ends the episode as a loss for the roles that have these faults."""
        transition = self.world.forfeit(self.state, [fault.role for fault in faults])
        self.state, self.outcome = transition.state, transition.outcome
        self.faults = tuple(faults)
        self._rewards.append(transition.rewards)
        return transition

    def resign(self, role: Role, failure: AgentFailure) -> None:
        """Ends the episode with a fault of one role, at the step that it has yet to take."""
        self.forfeit([failure.as_fault(role, self.world.steps(self.state) + 1)])

    def total(self, role: Role) -> float:
        """The sum of a role's rewards so far."""
        total = 0.0
        for rewards in self._rewards:
            total += rewards[role]
        return total

    def frame(self) -> Frame:
        """The present state, with the step that led to it."""
        rewards = self._rewards[-1] if self._rewards else {}
        if self.faults or not self._moves:
            return Frame(self.state, {}, rewards, self.outcome)
        actions = {role: self._moves[-1][role] for role in self.spec.roles}
        explained = self._explanations.get(len(self._moves) - 1, {})
        given = {role: value for role, value in explained.items() if value is not None}
        return Frame(self.state, actions, rewards, self.outcome, given)

    def episode(self, scored_role: Role, usage: Mapping[Role, Usage]) -> Episode:
        """The record of the finished episode, with its metrics from the side of `scored_role`."""
        assert self.outcome is not None, "the episode is not over"
        steps = self.world.steps(self.state)
        metrics = {"return": self.total(scored_role), "steps": steps}
        metrics.update(self.world.metrics(self.state, scored_role))
        if scored_role in usage:
            for name, count in usage[scored_role].counters.items():
                if name not in metrics:
                    metrics[name] = count
                elif name in self.spec.metrics and self.spec.metrics[name].adds_counter:
                    metrics[name] += max(count, 0)
        write = self.spec.actions.write
        actions = {role: [write(move[role]) for move in self._moves] for role in self.spec.roles}
        explanations = self._explanations_by_role() if self._explanations else {}
        return Episode(self.outcome, steps, metrics, self.faults, actions, explanations, usage)

    def _explanations_by_role(self) -> dict[Role, list[Json]]:
        turns = [self._explanations.get(turn, {}) for turn in range(len(self._moves))]
        columns = {role: [turn.get(role) for turn in turns] for role in self.spec.roles}
        return {role: column for role, column in columns.items() if any(column)}


def stored_moves(spec: WorldSpec, episode: Episode) -> Iterator[dict[Role, Any]]:
    """Yields the roles' actions in each step of a finished episode."""
    for stored in zip(*episode.actions.values(), strict=True):
        yield dict(zip(episode.actions, map(spec.actions.read, stored), strict=True))


def replay(
    spec: WorldSpec, world: AnyWorld, seeds: EpisodeSeeds, episode: Episode
) -> Iterator[Frame]:
    """Yields the frames of a finished episode, from its seeds and actions. No agent is run."""
    stepper = Stepper(spec, world, seeds.world_rng())
    yield stepper.frame()
    for turn, actions in enumerate(stored_moves(spec, episode)):
        if stepper.outcome is not None:
            break
        stepper.step(actions, {role: given[turn] for role, given in episode.explanations.items()})
        yield stepper.frame()
    if episode.faults:
        stepper.forfeit(episode.faults)
        yield stepper.frame()
    if (stepper.outcome, world.steps(stepper.state)) != (episode.outcome, episode.steps):
        raise WorkError(f"Episode {seeds.number} does not replay as it was played.")
