"""Every start and layout at once, for `eval --exact`. All are equally likely."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from statistics import fmean

from fogbench.core.capabilities.exact import Branch
from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO, Transition
from fogbench.worlds.cliff.board import FLOOR, all_layouts
from fogbench.worlds.cliff.options import CliffOptions
from fogbench.worlds.cliff.rules import Action, CliffWorld, Observation, State


class CliffTree:
    """A node is the list of the states that fit the history."""

    def __init__(self, options: CliffOptions) -> None:
        self._world = world = CliffWorld(options)
        layouts = all_layouts(options.extra_cliff_num)
        self._starts = [
            world.start_at(layout, cell)
            for layout in layouts
            for cell in FLOOR
            if cell not in layout
        ]
        self._no_chance = Rng(0)

    def starts(self) -> Iterator[Branch]:
        return self._branches(Transition(state, {SOLO: 0}) for state in self._starts)

    def after(self, node: list[State], action: Action) -> Iterable[Branch]:
        self._world.check_action(node[0], SOLO, action)
        return self._branches(self._world.step(s, {SOLO: action}, self._no_chance) for s in node)

    def forfeit(self, node: list[State]) -> Branch:
        return self._end([self._world.forfeit(state, [SOLO]) for state in node])

    def _branches(self, transitions: Iterable[Transition[State]]) -> Iterator[Branch]:
        alike: dict[tuple[float, Observation], list[State]] = defaultdict(list)
        for step in transitions:
            if step.outcome is None:
                alike[step.rewards[SOLO], self._world.observe(step.state)].append(step.state)
            else:
                yield self._end([step])
        for (reward, observation), states in alike.items():
            yield Branch(len(states) / len(self._starts), reward, observation, states)

    def _end(self, ends: list[Transition[State]]) -> Branch:
        each = [{"steps": end.state.steps, **self._world.metrics(end.state, SOLO)} for end in ends]
        means = {name: fmean(metrics[name] for metrics in each) for name in each[0]}
        return Branch(len(ends) / len(self._starts), ends[0].rewards[SOLO], None, None, means)


observation_tree = CliffTree
