"""Judges each cycle by the planner's estimate of the cycles that its next few drops will take."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import lru_cache
from math import inf
from typing import NamedTuple

from fogbench.core.capabilities.judge import FAULT, Judge, Mistake
from fogbench.core.episode import Frame
from fogbench.core.world import Role
from fogbench.worlds.stones.actions import Action
from fogbench.worlds.stones.agents.errands import Site
from fogbench.worlds.stones.agents.planner import LARGEST_LAND, Choice, Planner, Waiting
from fogbench.worlds.stones.bridges import Bridges
from fogbench.worlds.stones.intentions import Beliefs
from fogbench.worlds.stones.land import Cell, Land, neighbours, written
from fogbench.worlds.stones.options import StonesOptions
from fogbench.worlds.stones.rules import Rules, State, StonesWorld, View

LONGER_BRIDGE, WORSE_BRIDGE, WORSE_STONE = "longer bridge", "worse bridge", "worse stone"
DETOUR, IDLING = "detour", "idling"
_KINDS = {
    LONGER_BRIDGE: "Dropped a stone that brought the monster no nearer.",
    WORSE_STONE: "Fetched a stone when another, or waiting for one, was quicker.",
    WORSE_BRIDGE: "Took a shortest bridge, but not the quickest one to build.",
    DETOUR: "Walked further than it needed to.",
    IDLING: "Stood still when there was something better to do.",
}
_NEGLIGIBLE = 0.25
"""In cycles. Less than this is within the planner's error."""
_QUICK_LAND = 400
"""On more cells than this, planning every cycle of a trial keeps a person waiting."""


class _Slip(NamedTuple):
    """One cycle's loss, with what the planner would have done."""

    frame: int
    loss: float
    choice: Choice
    better: Action


class PlanningJudge(Judge):
    basis = "the estimates of the agent planner"
    kinds = _KINDS
    unit = "cycles"

    def __init__(self, world: StonesWorld) -> None:
        self._world = world

    def without_waiting(self) -> Judge:
        is_quick = len(self._world.rules.land.cells) <= _QUICK_LAND
        return self if is_quick else BridgeJudge(self._world)

    def mistakes(self, frames: Sequence[Frame], role: Role) -> Iterator[Mistake]:
        """The losses of one kind on the way to one pick or drop make one mistake."""
        trial, slips = _Trial(self._world.rules), []
        for index, frame in enumerate(frames[1:], start=1):
            view = self._world.observe(frames[index - 1].state)
            if role not in frame.actions:
                left = self._world.rules.max_cycles - view.cycle
                words = "Failed to make a move, which uses up all the cycles left."
                yield Mistake(index, FAULT, words, left)
                break
            action = frame.actions[role].taken_at(view.at)
            slip = _Slip(index, *trial.play(view, action))
            if slip.loss:
                slips.append(slip)
            if action.verb != "move":
                yield from _named(slips, action, frames, self._world.rules.land)
                slips = []
        yield from _named(slips, None, frames, self._world.rules.land)


class _Trial:
    """What the agent could believe, with a planner for it."""

    def __init__(self, rules: Rules) -> None:
        self._rules, self._planner = rules, Planner(rules)
        self._beliefs = Beliefs(rules.land)

    def play(self, view: View, action: Action) -> tuple[float, Choice, Action]:
        """Returns the action's loss, with the planner's own choice and action."""
        self._beliefs.perceive(view)
        before, planner = self._beliefs, self._planner
        choice, better = planner.decide(before)
        self._beliefs = _after(before, action)
        if action in (better, ("drop", self._rules.land.monster)):
            loss = 0.0
        elif action.verb == "drop" and action.cell not in planner.survey.next_drops(before.dropped):
            is_wasted = self._start_afresh()
            afresh, _ = self._planner.decide(self._beliefs)
            loss = 1 + afresh.cycles - choice.cycles if is_wasted else 0
        elif action.verb != "move":
            loss = self._cycles(before, action) - self._cycles(before, better)
        elif not before.holding and (choice.stone is None or action.cell == before.at):
            loss = self._loss_of_waiting(before, choice, action.cell)
        else:
            # A step can always be taken back.
            most = 1 if action.cell == before.at else 2
            loss = min(most, self._cycles(before, action) - self._cycles(before, better))
        return loss if 0 < loss < inf else 0.0, choice, better

    def _cycles(self, beliefs: Beliefs, action: Action) -> float:
        """The cycles expected with this action first."""
        if action.verb == "drop":
            return self._planner.with_the_rest(beliefs, 1, Site(action.cell, beliefs.at))
        return 1 + self._planner.decide(_after(beliefs, action))[0].cycles

    def _loss_of_waiting(self, beliefs: Beliefs, choice: Choice, cell: Cell) -> float:
        """The cycle spent at a cell, less what a stone that appears in it may save."""
        wait, best = Waiting(self._planner, beliefs), beliefs.at
        while (step := wait.best_step(best)) != best:
            best = step
        return 1 - wait.gain_at(cell, min(choice.cycles, wait.cycles_at(best)))

    def _start_afresh(self) -> bool:
        """Takes the dropped stones for land, since the planner only follows minimal bridges.

        Returns whether the last stone was wasted.
        """
        land, dropped = self._rules.land, self._beliefs.dropped
        wasted = _is_wasted(land, dropped)
        self._rules = replace(self._rules, land=_with_stones(land, dropped))
        self._planner = Planner(self._rules)
        self._beliefs = replace(self._beliefs, land=self._rules.land, dropped=())
        return wasted


def _after(beliefs: Beliefs, action: Action) -> Beliefs:
    after = beliefs.copy()
    after.execute(action)
    return after


def _named(
    slips: Sequence[_Slip], ending: Action | None, frames: Sequence[Frame], land: Land
) -> Iterable[Mistake]:
    """The pick or drop that they led to names the slips, but has no part in their losses."""
    found: dict[str, Mistake] = {}
    for index, loss, choice, better in slips:
        before, after = frames[index - 1].state, frames[index].state
        if before.holding:
            target, plan = choice.site.drop, f"drop it at {written(choice.site.drop)}"
        elif choice.stone:
            target, plan = choice.stone, f"fetch the stone at {written(choice.stone)}"
        else:
            go = "stay" if better.cell == before.at else f"move to {written(better.cell)}"
            target, plan = better.cell, f"{go} and wait for a new stone"
        kind, did = _what_it_did(land, before, after, ending, target)
        words = f"{did} when it was better to {plan}."
        first = found.get(kind, Mistake(index, kind, words, 0.0, better, target, moves=0))
        found[kind] = first._replace(loss=(first.loss or 0) + loss, moves=first.moves + 1)
    return [mistake for mistake in found.values() if (mistake.loss or 0) > _NEGLIGIBLE]


def _what_it_did(
    land: Land, before: State, after: State, ending: Action | None, target: Cell
) -> tuple[str, str]:
    def way_from(cell: Cell) -> float:
        lengths = land.path_lengths(cell, before.dropped)
        return min(lengths.get(side, inf) for side in neighbours(ending.cell)) if ending else inf

    ends = after.holding != before.holding
    if after.at == before.at and not ends:
        return IDLING, "Stood still" + " with a stone" * before.holding
    if (
        ending is None
        or ending.cell == target
        or not (ends or way_from(after.at) < way_from(before.at))
    ):
        return DETOUR, "Took a longer way" + " with a stone" * before.holding
    place = written(ending.cell)
    if ending.verb == "pick":
        return WORSE_STONE, f"Went for the stone at {place}"
    if _is_wasted(land, (*before.dropped, ending.cell)):
        return LONGER_BRIDGE, f"Wasted a stone at {place}"
    return WORSE_BRIDGE, f"Took a stone to {place}"


class BridgeJudge(Judge):
    """For a land that is too large for the planner."""

    basis = "the shortest bridge alone, since the land is large"
    kinds = {LONGER_BRIDGE: _KINDS[LONGER_BRIDGE]}  # noqa: RUF012
    unit = None

    def __init__(self, world: StonesWorld) -> None:
        self._land = world.rules.land

    def mistakes(self, frames: Sequence[Frame], role: Role) -> Iterator[Mistake]:
        dropped = frames[-1].state.dropped
        firsts = {len(frame.state.dropped): n for n, frame in reversed(list(enumerate(frames)))}
        for count in self._wasted(dropped, 0, len(dropped)):
            words = f"Wasted a stone at {written(dropped[count - 1])}."
            yield Mistake(firsts[count], LONGER_BRIDGE, words)

    def _wasted(self, dropped: tuple[Cell, ...], start: int, stop: int) -> Iterator[int]:
        """Searches by halves, since each look at a large land is slow and most stones are good."""
        gain = _needed(self._land, dropped[:start]) - _needed(self._land, dropped[:stop])
        if gain == 0:
            yield from range(start + 1, stop + 1)
        elif gain < stop - start:
            yield from self._wasted(dropped, start, (start + stop) // 2)
            yield from self._wasted(dropped, (start + stop) // 2, stop)


def _is_wasted(land: Land, dropped: tuple[Cell, ...]) -> bool:
    """Whether as many stones are needed after the last drop as before it."""
    return _needed(land, dropped) == _needed(land, dropped[:-1])


@lru_cache(maxsize=256)
def _needed(land: Land, dropped: tuple[Cell, ...]) -> int:
    return 0 if land.monster in dropped else Bridges(_with_stones(land, dropped)).length


def _with_stones(land: Land, dropped: tuple[Cell, ...]) -> Land:
    return Land((*land.cells, *dropped), land.monster)


def judge_for(world: StonesWorld, options: StonesOptions) -> Judge:
    is_large = len(world.rules.land.cells) > LARGEST_LAND
    return BridgeJudge(world) if is_large else PlanningJudge(world)
