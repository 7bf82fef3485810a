"""A BDI agent's beliefs, goals and intentions, in the statement's words."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Literal, NamedTuple, TypeAlias

from fogbench.worlds.stones.actions import Action
from fogbench.worlds.stones.land import START, Cell, Land
from fogbench.worlds.stones.rules import View, objection

Goal: TypeAlias = Cell
"""Where a stone is to be picked up or dropped."""
Plan: TypeAlias = tuple[Action, ...]


class Intention(NamedTuple):
    """A goal, and the actions that are planned to reach it.

    >>> Intention((3, 1)).plan
    ()
    """

    goal: Goal
    plan: Plan = ()


class Intentions(NamedTuple):
    """The agent's two queues: where to drop stones, and where to pick them up.

    >>> Intentions(drop=(Intention((3, 1)),)).pick
    ()
    """

    drop: tuple[Intention, ...]
    pick: tuple[Intention, ...] = ()


class Observation(NamedTuple):
    """The result of an action.

    >>> Observation("picked", (2, 1)).cell
    (2, 1)
    """

    kind: Literal["at", "picked", "dropped"]
    cell: Cell


@dataclass(slots=True)
class Beliefs:
    """What the agent believes: where it is, what it holds, and where stones lie.

    >>> beliefs = Beliefs(Land(((1, 1), (2, 1)), monster=(4, 1)))
    >>> beliefs.execute(Action("move", (2, 1))).kind, beliefs.at
    ('at', (2, 1))
    """

    land: Land
    at: Cell = START
    holding: bool = False
    stones: list[Cell] = field(default_factory=list)
    """Those seen and not yet picked up. A stone never moves, so all are still there."""
    dropped: tuple[Cell, ...] = ()

    def applicable(self, action: Action) -> bool:
        return objection(self.land, self, action) is None

    def path_lengths(self, origin: Cell) -> Mapping[Cell, int]:
        """The length of the shortest valid path from `origin` to each cell that has one."""
        return self.land.path_lengths(origin, self.dropped)

    def copy(self) -> "Beliefs":
        return replace(self, stones=list(self.stones))

    def perceive(self, view: View) -> None:
        for stone in view.stones:
            if stone not in self.stones:
                self.stones.append(stone)

    def execute(self, action: Action) -> Observation:
        """Takes in the result of an applicable action, which always succeeds."""
        verb, cell = action
        if verb == "move":
            self.at = cell
            return Observation("at", cell)
        self.holding = verb == "pick"
        if verb == "pick":
            self.stones.remove(cell)
            return Observation("picked", cell)
        self.dropped = (*self.dropped, cell)
        return Observation("dropped", cell)
