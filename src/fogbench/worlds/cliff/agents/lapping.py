"""Agents that go round by their observations alone.

Each takes the step whose lap is cheapest on average over every start and layout that it cannot
yet rule out, as if all would be known after that step (QMDP).
"""

from collections import Counter
from typing import ClassVar

import numpy as np

from fogbench.core.options import Json
from fogbench.worlds.cliff.agents.belief import Belief
from fogbench.worlds.cliff.agents.laps import NO_LAP, WALKS, Prices, lap_table, steps_of
from fogbench.worlds.cliff.board import SIDE
from fogbench.worlds.cliff.options import CliffOptions
from fogbench.worlds.cliff.rules import Action, Observation

HURRIED = Prices(step=100, cliff_nearby=1)
BALANCED = Prices(step=1, cliff_nearby=3)
CAREFUL = Prices(step=1, cliff_nearby=100)


class LappingAgent:
    preferences: ClassVar[tuple[Prices, ...]]
    """It follows the first that is sure to finish in time, or else the last."""

    def __init__(self, rules: CliffOptions) -> None:
        self._rules = rules
        self._belief = Belief(rules)
        self._steps_left = rules.max_episode_steps
        self._tried: Counter[object] = Counter()
        self._last_action: Action | None = None
        lap_table(rules.extra_cliff_num, self.preferences[0])  # Outside the first move's time.

    def act(self, observation: Observation) -> Action:
        if self._last_action is not None:
            self._belief.move(self._last_action)
        self._belief.see(observation)
        situation = tuple((progress, len(fit)) for progress, fit in self._belief.cases.items())
        for prices in self.preferences:
            action, most_steps = self._best_action(prices, situation)
            if most_steps <= self._steps_left:
                break
        self._tried[situation, action] += 1
        self._steps_left -= 1
        self._last_action = action
        return action

    def explain(self) -> Json:
        cases = self._belief.cases
        return {
            "may be at": [divmod(progress.cell, SIDE) for progress in cases],
            "cases that fit": sum(map(len, cases.values())),
        }

    def _best_action(self, prices: Prices, situation: object) -> tuple[Action, int]:
        """The action, and the most steps that the lap may then take."""
        table = lap_table(self._rules.extra_cliff_num, prices)
        by_case = np.hstack([table.prices(*case) for case in self._belief.cases.items()])
        totals = by_case.sum(axis=1).tolist()
        hopeful = [n for n in range(len(WALKS)) if totals[n] < NO_LAP * by_case.shape[1]]
        if not hopeful:  # Two extra cliffs can shut in a corner.
            return Action.UP if self._rules.disable_no_op_act else Action.STAY, 0
        # A small window may show nothing new for a while. Trying each action in turn ends loops.
        best = min(hopeful, key=lambda n: (self._tried[situation, WALKS[n]], totals[n]))
        return WALKS[best], int(steps_of(by_case[best]).max())


class FastestAgent(LappingAgent):
    preferences = (HURRIED,)


class SafestAgent(LappingAgent):
    preferences = (CAREFUL, BALANCED, HURRIED)
