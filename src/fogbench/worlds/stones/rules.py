"""The rules of Stepping Stones."""

from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from typing import NamedTuple, Protocol, TypeAlias

from fogbench.core.faults import InvalidAction
from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO, Role, Transition, World
from fogbench.worlds.stones.actions import Action, AnyAction
from fogbench.worlds.stones.land import START, Cell, Land, bounds, written
from fogbench.worlds.stones.options import StonesOptions
from fogbench.worlds.stones.text import land_picture

CYCLE_REWARD = -1


@dataclass(frozen=True)
class Rules:
    """What an agent may know: everything but where and when stones will appear.

    >>> Rules.of(StonesOptions()).max_cycles
    100
    """

    land: Land
    max_cycles: int
    spawn_probability: float
    view_distance: int
    move_seconds: float

    @classmethod
    def of(cls, options: StonesOptions) -> "Rules":
        return cls(
            options.chosen_land(),
            options.max_cycles,
            options.spawn_probability,
            options.view_distance,
            options.move_seconds,
        )

    def spawn_area(self) -> tuple[range, range]:
        """The columns and rows in which attempts fall: 0 to 9, widened to cover the land."""
        return bounds([(0, 0), (9, 9), *self.land.cells])


class State(NamedTuple):
    """The world as the agent is about to act, so with this cycle's stones already spawned.

    An agent gets it as a `View`, which has only the stones in sight.

    >>> View(cycle=0, at=(1, 1), holding=False, stones=((2, 1),), dropped=()).stones
    ((2, 1),)
    """

    cycle: int
    at: Cell
    holding: bool
    stones: tuple[Cell, ...]
    """Oldest first."""
    dropped: tuple[Cell, ...]


View: TypeAlias = State
"""What the agent observes: the state less the stones that are out of view."""


class Facts(Protocol):
    """What decides whether an action is applicable, be it the truth or an agent's beliefs."""

    @property
    def at(self) -> Cell: ...
    @property
    def holding(self) -> bool: ...
    @property
    def stones(self) -> Collection[Cell]: ...
    @property
    def dropped(self) -> Collection[Cell]: ...


def objection(land: Land, facts: Facts, action: Action) -> str | None:
    """Why the action is not applicable, or None if it is."""
    verb, cell = action
    at = facts.at
    if cell == at:
        return None if verb == "move" else "the agent stands on that cell, not next to it"
    if abs(cell[0] - at[0]) + abs(cell[1] - at[1]) != 1:
        return "the agent is not next to that cell"
    land_or_dropped = cell in land.dry or cell in facts.dropped
    if verb == "move":
        return None if land_or_dropped else "that cell is water"
    if verb == "pick":
        if facts.holding:
            return "the agent already holds a stone"
        return None if cell in facts.stones else "there is no stone there"
    if not facts.holding:
        return "the agent holds no stone"
    return "that cell is not water" if land_or_dropped else None


class StonesWorld(World[State, View, AnyAction]):
    rules: Rules

    def __init__(self, options: StonesOptions) -> None:
        self.rules = Rules.of(options)
        self._columns, self._rows = self.rules.spawn_area()
        self._schedule: dict[int, list[Cell]] | None = None
        if options.schedule is not None:
            self._schedule = defaultdict(list)
            for cycle, x, y in options.schedule:
                self._schedule[cycle].append((x, y))

    def start(self, rng: Rng) -> State:
        return State(0, START, False, self._spawn(0, START, (), rng), ())

    def observe(self, state: State, role: Role = SOLO) -> View:
        cycle, at, holding, stones, dropped = state
        (x, y), in_view = at, []
        for stone in stones:
            if abs(stone[0] - x) + abs(stone[1] - y) < self.rules.view_distance:
                in_view.append(stone)
        if len(in_view) == len(stones):
            return state
        return View(cycle, at, holding, tuple(in_view), dropped)

    def check_action(self, state: State, role: Role, action: AnyAction) -> None:
        action = action.taken_at(state.at)
        if reason := objection(self.rules.land, state, action):
            where = f"at {written(state.at)} in cycle {state.cycle}"
            raise InvalidAction(f"{action} is not applicable {where}: {reason}.")

    def step(self, state: State, actions: Mapping[Role, AnyAction], rng: Rng) -> Transition[State]:
        cycle, at, holding, stones, dropped = state
        verb, cell = actions[SOLO].taken_at(at)
        killed = False
        if verb == "move":
            at = cell
        elif verb == "pick":
            holding, stones = True, _without(cell, stones)
        else:
            holding, dropped = False, (*dropped, cell)
            killed = cell == self.rules.land.monster

        cycle += 1
        outcome = None
        if killed:
            outcome = "killed"
        elif cycle >= self.rules.max_cycles:
            outcome = "out_of_cycles"
        else:
            stones = self._spawn(cycle, at, stones, rng)
        state = State(cycle, at, holding, stones, dropped)
        return Transition(state, {SOLO: CYCLE_REWARD}, outcome, killed, outcome == "out_of_cycles")

    def forfeit(self, state: State, roles: Collection[Role]) -> Transition[State]:
        """A fault scores as a trial that ran out of cycles."""
        reward = CYCLE_REWARD * (self.rules.max_cycles - state.cycle)
        state = state._replace(cycle=self.rules.max_cycles)
        return Transition(state, {SOLO: reward}, "fault", terminated=True)

    def steps(self, state: State) -> int:
        return state.cycle

    def metrics(self, state: State, role: Role) -> dict[str, float]:
        killed = self.rules.land.monster in state.dropped
        return {"killed": int(killed), "dropped": len(state.dropped)}

    def describe_action(self, action: AnyAction) -> str:
        return str(action)

    def picture(self, state: State, role: Role | None = None) -> str:
        stones = state.stones if role is None else self.observe(state).stones
        return land_picture(self.rules.land, state.at, state.holding, stones, state.dropped)

    def _spawn(self, cycle: int, at: Cell, stones: tuple[Cell, ...], rng: Rng) -> tuple[Cell, ...]:
        for cell in self._attempts(cycle, rng):
            if cell in self.rules.land.dry and cell not in stones and cell != at:
                stones = (*stones, cell)
        return stones

    def _attempts(self, cycle: int, rng: Rng) -> Sequence[Cell]:
        """Two, each made by chance. They never depend on the agent, so all agents meet them."""
        if self._schedule is not None:
            return self._schedule.get(cycle, ())
        chance, attempts = self.rules.spawn_probability, []
        if rng.random() < chance:
            attempts.append(self._random_cell(rng))
        if rng.random() < chance:
            attempts.append(self._random_cell(rng))
        return attempts

    def _random_cell(self, rng: Rng) -> Cell:
        return rng.choice(self._columns), rng.choice(self._rows)


def _without(cell: Cell, stones: tuple[Cell, ...]) -> tuple[Cell, ...]:
    return tuple(stone for stone in stones if stone != cell)
