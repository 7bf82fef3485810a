"""A deterministic agent's exact means, by following every history of observations.

An agent cannot be copied in general, so at each fork a fresh one is led through the history
again. Each gets another seed, which is how an agent that uses chance is found out.
"""

import math
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from itertools import combinations, count
from typing import Any, NamedTuple

from fogbench.core.agent import Briefing
from fogbench.core.capabilities.exact import EXACT, Branch, ObservationTree
from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError
from fogbench.core.faults import AgentFailure
from fogbench.core.player import Player
from fogbench.core.progress import Progress
from fogbench.core.seeds import EpisodeSeeds
from fogbench.runs.execute.players import open_player
from fogbench.runs.results.statistics import Estimate
from fogbench.runs.results.summary import AgentSummary, Comparison, Evaluation, FaultGroups
from fogbench.runs.store.plan import Settings


class _Fork(NamedTuple):
    history: list[tuple[Any, Any]]
    """Observations, and the agent's action after each."""
    branch: Branch
    reward_so_far: float


def evaluate_exactly(
    settings: Settings, entrants: Sequence[Entrant], progress: Progress | None
) -> Evaluation:
    if any(entrant.model is not None for entrant in entrants):
        raise InputError("Exact evaluation would ask a model without end. Replace --exact with -n.")
    if settings.files:
        raise InputError(
            "Exact evaluation takes one file, not a folder. To play each file once, "
            f"replace --exact with -n {len(settings.files)}."
        )
    if any(entrant.sees_state for entrant in entrants):
        raise InputError("Exact evaluation follows observations, not states. Drop --exact.")
    tree = settings.spec.need(EXACT).observation_tree(settings.world_options())
    agents: list[AgentSummary] = []

    def report(covered: float) -> None:
        if progress:
            progress(len(agents) + covered, len(entrants))

    with settings.open_world() as world:
        for entrant in entrants:
            with open_player(settings, entrant) as player:
                agents.append(_Walk(settings, world.rules, tree, entrant, player).run(report))
    comparisons = [
        Comparison(a.name, b.name, metric, *[a.metrics[metric].mean - b.metrics[metric].mean] * 3)
        for a, b in combinations(agents, 2)
        for metric in a.metrics
    ]
    return Evaluation(settings, agents, comparisons, exact=True)


class _Walk:
    def __init__(
        self,
        settings: Settings,
        rules: object,
        tree: ObservationTree,
        entrant: Entrant,
        player: Player,
    ) -> None:
        self._tree, self._name, self._player = tree, entrant.name, player
        self._role = role = settings.scored_role
        seeds = (EpisodeSeeds(settings.seed, number).agent_seed(role) for number in count())
        seconds = settings.options["move_seconds"]
        self._briefings = (Briefing(role, rules, seed, seconds) for seed in seeds)
        self._forks: list[_Fork] = []
        self._sums: defaultdict[str, float] = defaultdict(float)
        self._covered = 0.0
        self._histories = 0
        self._faults = FaultGroups()

    def run(self, report: Callable[[float], None]) -> AgentSummary:
        self._forks += self._count_endings(self._tree.starts(), [], 0.0)
        while self._forks:
            history = self._follow(self._forks.pop())
            # No later fork leads through the end of this history, so check that once more.
            try:
                self._repeat(history)
            finally:
                self._player.end()
            report(self._covered)
        assert math.isclose(self._covered, 1), "the world's branches must cover every case"
        groups = self._faults.commonest_first()
        metrics = {name: Estimate(mean, mean, mean) for name, mean in self._sums.items()}
        faults = sum(group.count for group in groups)
        return AgentSummary(self._name, False, self._histories, faults, metrics, {}, groups)

    def _follow(self, fork: _Fork) -> list[tuple[Any, Any]]:
        """Plays from a fork to an end, and notes the forks on the way."""
        history, branch, reward_so_far = list(fork.history), fork.branch, fork.reward_so_far
        try:
            failure = self._repeat(history)
            while failure is None:
                try:
                    action = self._player.act(branch.observation)
                    branches = list(self._tree.after(branch.node, action))
                except AgentFailure as raised:
                    failure = raised
                    break
                history.append((branch.observation, action))
                # Most steps bring no news, and so have no fork to note.
                if len(branches) == 1 and branches[0].node is not None:
                    branch = branches[0]
                    reward_so_far += branch.reward
                    continue
                going_on = self._count_endings(branches, list(history), reward_so_far)
                if not going_on:
                    return history
                (_, branch, reward_so_far), *others = going_on
                self._forks += others
        finally:
            self._player.end()
        self._faults.add(failure.as_fault(self._role, len(history) + 1), None)
        self._count_endings([self._tree.forfeit(branch.node)], history, reward_so_far)
        return history

    def _repeat(self, history: list[tuple[Any, Any]]) -> AgentFailure | None:
        """Starts a fresh agent and repeats a history. Returns the failure if it cannot start."""
        try:
            self._player.begin(next(self._briefings))
        except AgentFailure as failure:
            if history:
                raise self._not_deterministic(1, "failed to start") from None
            return failure
        act = self._player.act
        for step, (observation, action) in enumerate(history, start=1):
            try:
                repeated = act(observation)
            except AgentFailure as failure:
                raise self._not_deterministic(step, f"had a fault ({failure.kind})") from None
            if repeated != action:
                raise self._not_deterministic(step, "chose another action")
        return None

    def _count_endings(
        self, branches: Iterable[Branch], history: list[tuple[Any, Any]], reward_so_far: float
    ) -> list[_Fork]:
        """Adds up the branches that end the episode, and returns the others."""
        going_on = []
        for branch in branches:
            total = reward_so_far + branch.reward
            if branch.node is not None:
                going_on.append(_Fork(history, branch, total))
                continue
            self._histories += 1
            self._covered += branch.probability
            for name, value in {"return": total, **branch.metrics}.items():
                self._sums[name] += branch.probability * value
        return going_on

    def _not_deterministic(self, step: int, what: str) -> InputError:
        return InputError(
            f"{self._name} is not deterministic: given the same observations again, it {what} "
            f"at step {step}. Exact evaluation needs an agent that uses no chance and keeps "
            "nothing between episodes. Leave out --exact to evaluate it by sampling."
        )
