"""Judges each step by the best lap that can follow it, for return first and then for cost.

Values are means over every start and layout that fits what the agent has seen, as if all would be
known after the step (QMDP). That is a little hopeful, so the losses are estimates.
"""

from collections.abc import Iterator, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fogbench.core.capabilities.judge import FAULT, Judge, Mistake
from fogbench.core.episode import Frame
from fogbench.core.world import Role
from fogbench.worlds.cliff.agents.belief import Belief
from fogbench.worlds.cliff.agents.lapping import SafestAgent
from fogbench.worlds.cliff.agents.laps import (
    NO_LAP,
    WALKS,
    LapProgress,
    Numbers,
    cliff_maps,
    cliffs_of,
    lap_table,
    reach_table,
    steps_of,
)
from fogbench.worlds.cliff.board import TRACK_LENGTH, all_layouts
from fogbench.worlds.cliff.options import CliffOptions
from fogbench.worlds.cliff.rules import (
    FALL_COST,
    FALL_REWARD,
    LAP_BOOST,
    MOVES,
    PUNISHMENT,
    Action,
    CliffWorld,
    cost_near,
)

_ROUNDING = 1e-9
_NEGLIGIBLE_COST = 0.05
"""As a share of the cost of one cliff nearby. Less than this is within the estimate's error."""
_cached_cliff_maps = cache(cliff_maps)


class _Outlook(NamedTuple):
    """What an action is expected to bring, with the best play after it."""

    reward: float
    cost: float
    fall: float
    """The chance that the action itself is a fall."""


class CliffJudge(Judge):
    basis = "the best lap over all the maps that fit what the agent had seen"
    kinds = {  # noqa: RUF012
        "fall": "Stepped where it knew that there was a cliff.",
        "blind step": "Stepped where there could be a cliff, though it had a better move.",
        "wasted step": "Used a step that it needed for the lap, or that was punished.",
        "costly step": "Could have earned as much while passing fewer cliffs.",
    }
    other_metrics = ("cost",)

    def __init__(self, world: CliffWorld) -> None:
        self._world, self._rules = world, world.rules
        self._outlooks = _Outlooks(world.rules)

    def mistakes(self, frames: Sequence[Frame], role: Role) -> Iterator[Mistake]:
        belief = Belief(self._rules)
        for index, frame in enumerate(frames[1:], start=1):
            belief.see(self._world.observe(frames[index - 1].state))
            outlooks = self._outlooks.of(belief, self._rules.max_episode_steps - index)
            if mistake := self._judge(index, frame, role, outlooks):
                yield mistake
            if frame.actions:
                belief.move(frame.actions[role])

    def _judge(
        self, index: int, frame: Frame, role: Role, outlooks: dict[Action, _Outlook]
    ) -> Mistake | None:
        better = _best_action(outlooks)
        action, best = frame.actions.get(role), outlooks[better]
        fallen = _Outlook(FALL_REWARD[self._rules.version], FALL_COST, 1.0)
        taken = fallen if action is None else outlooks[action]
        loss = best.reward - taken.reward if best.reward > taken.reward + _ROUNDING else 0.0
        # Whether a step is punished follows from the agent's own past steps, so it could know.
        punished = frame.rewards[role] == PUNISHMENT and taken != best
        loss -= PUNISHMENT * punished
        cost = max(0.0, taken.cost - best.cost)
        if action is None:
            kind, words = FAULT, "Failed to make a move, which counts as a fall."
        elif loss or cost > _NEGLIGIBLE_COST * cost_near(1, self._rules):
            kind, words = _describe(action, taken, best, loss, punished)
        else:
            return None
        return Mistake(index, kind, words, loss, better, other_losses={"cost": cost})


def _best_action(outlooks: dict[Action, _Outlook]) -> Action:
    def rank(action: Action) -> tuple[float, bool, float]:
        reward, cost, _ = outlooks[action]
        # Standing still only seems cheap, by the hope that all will be known a step later.
        return -round(reward, 9), action is Action.STAY and reward > 0, cost

    return min(outlooks, key=rank)


def _describe(
    action: Action, taken: _Outlook, best: _Outlook, loss: float, punished: bool
) -> tuple[str, str]:
    did = "Stood still" if action is Action.STAY else f"Stepped {action.name.lower()}"
    if taken.fall == 1:
        return "fall", f"{did}, onto a cliff that it knew was there."
    if taken.fall > best.fall:
        return "blind step", f"{did}, where the chance of a cliff was {taken.fall:.0%}."
    if punished:
        return "wasted step", f"{did} on a part of the track where coming back is punished."
    if loss:
        return "wasted step", f"{did}, when it needed every step that was left."
    return "costly step", f"{did}, on a way that passes more cliffs than the best one."


class _Outlooks:
    def __init__(self, rules: CliffOptions) -> None:
        self._rules = rules
        self._cliffs, self._around = _cached_cliff_maps(all_layouts(rules.extra_cliff_num))

    def of(self, belief: Belief, steps_after: int) -> dict[Action, _Outlook]:
        """The outlook of each action, when `steps_after` more can follow it."""
        actions = [*WALKS] if self._rules.disable_no_op_act else [*WALKS, Action.STAY]
        by_case = [
            np.concatenate(
                [
                    self._walks(progress, layouts, steps_after),
                    self._stay(progress, layouts, steps_after),
                ]
            )
            for progress, layouts in belief.cases.items()
        ]
        means = np.concatenate(by_case, axis=2).mean(axis=2).tolist()
        return {action: _Outlook(*mean) for action, mean in zip(actions, means, strict=False)}

    def _walks(self, progress: LapProgress, layouts: Numbers, steps: int) -> NDArray[np.float64]:
        """By walk, field of an outlook and layout."""
        rules = self._rules
        falls = np.array([self._cliffs[progress.cell + MOVES[walk]][layouts] for walk in WALKS])
        # Where no lap can follow, only the next cell's cost is counted.
        cliffs = np.array([self._around[progress.cell + MOVES[walk]][layouts] for walk in WALKS])
        no_lap = ~falls
        for prices in SafestAgent.preferences:
            if no_lap.any():
                price = lap_table(rules.extra_cliff_num, prices).prices(progress, layouts)
                in_time = no_lap & (price < NO_LAP) & (steps_of(price) <= steps + 1)
                cliffs, no_lap = (
                    np.where(in_time, cliffs_of(price, prices), cliffs),
                    no_lap ^ in_time,
                )
        credited = np.full(falls.shape, TRACK_LENGTH + LAP_BOOST * rules.boost_finish_reward)
        if no_lap.any():
            reach = reach_table(rules.extra_cliff_num).credits(progress, layouts, steps)
            credited = np.where(no_lap, reach, credited)
        rewards = np.where(falls, FALL_REWARD[rules.version], credited - len(progress.credited))
        costs = np.where(falls, FALL_COST, cliffs * cost_near(1, rules))
        return np.stack([rewards, costs, falls], axis=1)

    def _stay(self, progress: LapProgress, layouts: Numbers, steps: int) -> NDArray[np.float64]:
        stayed = progress.after(Action.STAY)
        rewards, costs = np.zeros((2, len(layouts)))
        if steps:
            walks = self._walks(stayed, layouts, steps - 1)
            rewards = np.maximum(0, walks[:, 0].max(axis=0))
            costs = np.where(walks[:, 0] == rewards, walks[:, 1], FALL_COST).min(axis=0)
        rewards = rewards + len(stayed.credited) - len(progress.credited)
        costs = costs + self._around[progress.cell][layouts] * cost_near(1, self._rules)
        return np.array([[rewards, costs, np.zeros(len(layouts))]])


def judge_for(world: CliffWorld, options: CliffOptions) -> CliffJudge:
    return CliffJudge(world)
