"""What a BDI agent has in mind, in the statement's words."""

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
    goal: Goal
    plan: Plan = ()


class Intentions(NamedTuple):
    drop: tuple[Intention, ...]
    pick: tuple[Intention, ...] = ()


class Observation(NamedTuple):
    """The result of an action."""

    kind: Literal["at", "picked", "dropped"]
    cell: Cell


@dataclass(slots=True)
class Beliefs:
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
