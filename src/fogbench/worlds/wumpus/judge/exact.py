"""Judging each action in the standard cave against the Bayes-optimal policy.

An action's loss is the best expected return before it, less that of the action followed by the best
play. So the mean of an episode's summed losses is the optimum less the agent's mean return.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from fogbench.core.capabilities.judge import FAULT, Judge, Mistake
from fogbench.core.progress import Progress
from fogbench.worlds.wumpus.actions import FORWARD, LEFT, SHOOT, Action
from fogbench.worlds.wumpus.board import Room, ahead
from fogbench.worlds.wumpus.judge import kinds
from fogbench.worlds.wumpus.judge.beliefs import distances
from fogbench.worlds.wumpus.judge.rough import RoughJudge
from fogbench.worlds.wumpus.judge.stretches import Ending, Stretch, StretchJudge
from fogbench.worlds.wumpus.judge.table import ValueTable, ready_table, value_table
from fogbench.worlds.wumpus.judge.values import WAITING
from fogbench.worlds.wumpus.knowledge import Evidence, Knowledge
from fogbench.worlds.wumpus.posterior import posterior
from fogbench.worlds.wumpus.risks import open_rooms, written
from fogbench.worlds.wumpus.routes import routes
from fogbench.worlds.wumpus.rules import DEATH_PAYOFF, SHOT_PAYOFF, STEP_PAYOFF
from fogbench.worlds.wumpus.solver.masks import POSE_LIST, POSE_NUMBERS, mask_of

_ROUNDING = 0.005
"""The table holds 32-bit numbers, so a smaller loss may be none."""
_LATE = 900
"""An agent that was still exploring after this step ran out of steps, and did not give up."""


class ExactJudge(StretchJudge):
    basis = "the best policy there is"
    exact = True
    _table: ValueTable | None = None

    def prepare(self, progress: Progress) -> None:
        self._table = self._table or value_table(progress)

    def without_waiting(self) -> Judge:
        return self if ready_table() else RoughJudge(self.world)

    def in_stretch(self, stretch: Stretch) -> Iterator[Mistake]:
        self._table = self._table or value_table(lambda done, total: None)
        return _Weighed(stretch, self._table).mistakes()


class _Plan(NamedTuple):
    """The best thing to do next."""

    first: Action
    last: Action | None
    """Forward or a shot. None is to wait out the episode."""
    target: Room | None
    words: str
    """Completes "It was better to ..."."""


class _Weighed:
    """A stretch, with the value of every move from each of its poses."""

    def __init__(self, stretch: Stretch, table: ValueTable) -> None:
        evidence = stretch.knowledge.evidence
        assert isinstance(evidence, Evidence)
        self._stretch, self._evidence = stretch, evidence
        self._moves = moves = table.look_up(evidence)
        self._poses = poses = [POSE_NUMBERS[pose] for pose in stretch.poses]
        self._distances = distances(mask_of(evidence.visited))
        # One more row is for the last pose a step later, after a shot that cannot hit.
        walks = self._distances[[*poses, poses[-1]]][:, [0, *moves.origins]]
        steps = walks + np.arange(stretch.start, stretch.start + len(walks))[:, None]
        self._values = (moves.heights - moves.slopes * steps[:, None]).max(axis=1)
        *self._best, self._best_later = self._values.max(axis=1).tolist()

    def mistakes(self) -> Iterator[Mistake]:
        stretch = self._stretch
        if stretch.ending is Ending.OUT_OF_STEPS:
            yield from self._gave_up()
            return
        if self._best[0] - self._best[-1] > _ROUNDING:
            yield self._walk()
        loss = self._best[-1] - self._last_value()
        if loss > _ROUNDING:
            plan = self._plan(len(stretch.walk))
            kind, words = self._describe_ending(plan)
            yield Mistake(stretch.last_frame, kind, words, loss, plan.first, plan.target)

    def _last_value(self) -> float:
        stretch, moves, pose = self._stretch, self._moves, self._poses[-1]
        if stretch.ending is Ending.FAULT:
            return DEATH_PAYOFF + STEP_PAYOFF * (stretch.last_frame - 1)
        if stretch.ending is Ending.ENTRY:
            return float(self._values[-2, 1 + moves.origins.index(pose)])
        line = self._evidence.board.line(*stretch.poses[-1])
        if self._evidence.wumpus_alive and not self._evidence.wumpus_rooms.isdisjoint(line):
            return float(self._values[-2, 1 + moves.origins.index(pose, moves.entries)])
        return float(self._best_later + SHOT_PAYOFF - STEP_PAYOFF)

    def _walk(self) -> Mistake:
        stretch, best = self._stretch, self._best
        slips = [n for n in range(len(stretch.walk)) if best[n] - best[n + 1] > _ROUNDING] or [0]
        plan, taken = self._plan(slips[0]), len(stretch.walk)
        needed = int(self._distances[self._poses[0], self._poses[-1]])
        if taken > needed:
            kind, words = kinds.DETOUR, kinds.detour(taken, needed)
        else:
            towards = written(ahead(*stretch.poses[-1]))
            if ahead(*stretch.poses[-1]) not in self._evidence.board:
                towards = "a wall"
            kind, words = (
                kinds.WORSE_ORDER,
                f"Made for {towards} when it was better to {plan.words}.",
            )
        frame = stretch.start + slips[0] + 1
        return Mistake(frame, kind, words, best[0] - best[-1], plan.first, plan.target, len(slips))

    def _gave_up(self) -> Iterator[Mistake]:
        stretch, best = self._stretch, self._best
        if best[0] - WAITING <= _ROUNDING:
            return
        slips = (n for n in range(len(stretch.walk)) if best[n] - best[n + 1] > _ROUNDING)
        first = next(slips, 0)
        plan, frame = self._plan(first), min(stretch.start + first + 1, stretch.last_frame)
        if stretch.last_news > _LATE:
            # The table supposes that there is time to finish, so the loss shows only now.
            words = "Ran out of steps, because it had wasted so many before."
            yield Mistake(stretch.last_frame, kinds.DETOUR, words, best[0] - WAITING)
            return
        words = f"Explored no further, though it was better to {plan.words}."
        moves = stretch.last_frame - frame + 1
        yield Mistake(
            frame, kinds.GAVE_UP, words, best[0] - WAITING, plan.first, plan.target, moves
        )

    def _plan(self, walked: int) -> _Plan:
        move = int(self._values[walked].argmax()) - 1
        if move < 0:
            return _Plan(LEFT, None, None, "wait out the episode")
        origin = POSE_LIST[self._moves.origins[move]]
        found = routes(*self._stretch.poses[walked], self._evidence.visited)
        route = next(route for route in found if (route.room, route.facing) == origin)
        target, last = route.room_ahead, FORWARD if move < self._moves.entries else SHOOT
        shoot = f"shoot from {written(route.room)} towards {written(target)}"
        words = f"enter {written(target)}" if last is FORWARD else shoot
        return _Plan((*route.actions, last)[0], last, target, words)

    def _describe_ending(self, plan: _Plan) -> tuple[str, str]:
        before = self._stretch.after(-1)
        instead = f"when it was better to {plan.words}"
        if self._stretch.ending is Ending.FAULT:
            return FAULT, "Failed to make a move, which counts as a death."
        if self._stretch.ending is Ending.SHOT:
            return kinds.WASTED_SHOT, f"{kinds.shot(before)}. It was better to {plan.words}."
        room, safe = ahead(before.room, before.facing), self._evidence.safe_rooms()
        entered = kinds.entered(before)
        if room not in safe and posterior(before).death[room]:
            ways_on = [other for other in open_rooms(before) if not posterior(before).death[other]]
            if ways_on:
                other = plan.target if plan.target in ways_on else ways_on[0]
                return kinds.NEEDLESS_RISK, f"{entered}, while {written(other)} was safe."
            if plan.last is None:
                return kinds.HOPELESS_GAMBLE, f"{entered}, {instead}."
            if plan.last is FORWARD and plan.target:
                return kinds.WORSE_GAMBLE, f"{entered}, {_better_gamble(before, room, plan.target)}"
        kind = kinds.MISSED_SHOT if plan.last is SHOOT else kinds.WORSE_ORDER
        return kind, f"{entered}, {instead}."


def _better_gamble(before: Knowledge, taken: Room, better: Room) -> str:
    death = posterior(before).death
    words = f"when {kinds.with_dangers(before, better)}, was the better gamble."
    is_safer = death[better] < death[taken] - 0.005
    return words if is_safer else f"{words} It was no safer, but there was more to gain by it."
