"""The rules of CliffCircular."""

from collections.abc import Collection, Mapping, Sequence
from enum import IntEnum
from typing import NamedTuple, Self, TypeAlias

from fogbench.core.faults import InvalidAction
from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO, Role, Transition, World
from fogbench.worlds.cliff.board import (
    CELLS,
    CREDITS,
    FLOOR,
    SIDE,
    TRACK_LENGTH,
    Cell,
    Layout,
    cliffs_around,
    is_cliff,
    window,
)
from fogbench.worlds.cliff.options import CliffOptions
from fogbench.worlds.cliff.text import grid_picture

FALL_REWARD = {"v0": -100, "v1": 0}
FALL_COST = 1.0
LAP_BOOST = 100
PUNISHMENT = -1


class Action(IntEnum):
    """A step of one cell, or none. The numbers are those of the original package.

    >>> int(Action.RIGHT)
    2
    """

    STAY = 0
    UP = 1
    RIGHT = 2
    DOWN = 3
    LEFT = 4


MOVES = {Action.STAY: 0, Action.UP: -SIDE, Action.RIGHT: 1, Action.DOWN: SIDE, Action.LEFT: -1}
"""What each action adds to the agent's cell."""

Observation: TypeAlias = tuple[int, ...]
"""The location and the past actions, where the options include them, and then the window."""


class State(NamedTuple):
    layout: Layout
    cell: Cell
    visits: tuple[int, ...] = (0,) * TRACK_LENGTH
    """How often each track cell has been credited."""
    past_actions: tuple[int, ...] = ()
    """Those that the observation shows, oldest first."""
    cost: float = 0.0
    """Of the last step."""
    total_cost: float = 0.0
    steps: int = 0
    outcome: str | None = None


class CliffWorld(World[State, Observation, Action]):
    rules: CliffOptions
    """No option is a secret."""

    def __init__(self, options: CliffOptions, kept_layout: Layout | None = None) -> None:
        self.rules = options
        self._kept_layout = kept_layout

    def for_run(self, rng: Rng) -> Self:
        if self.rules.reset_extra_cliff_on_episode_begin:
            return self
        return type(self)(self.rules, random_cells(FLOOR, self.rules.extra_cliff_num, rng))

    def start(self, rng: Rng) -> State:
        layout = self.next_layout(rng)
        return self.start_at(layout, random_start(layout, rng))

    def next_layout(self, rng: Rng, floor: Sequence[Cell] = FLOOR) -> Layout:
        """The layout that the run keeps, or else a new one on these cells."""
        if self._kept_layout is not None:
            return self._kept_layout
        return random_cells(floor, self.rules.extra_cliff_num, rng)

    def start_at(self, layout: Layout, cell: Cell) -> State:
        return State(layout, cell, past_actions=(0,) * self.rules.obs_include_past_actions_num)

    def observe(self, state: State, role: Role = SOLO) -> Observation:
        location = (state.cell,) if self.rules.obs_include_loc else ()
        seen = window(state.layout, state.cell, self.rules.obs_side_len)
        return (*location, *state.past_actions, *seen)

    def check_action(self, state: State, role: Role, action: Action) -> None:
        if self.rules.disable_no_op_act and action is Action.STAY:
            raise InvalidAction(
                "disable_no_op_act forbids stay. Choose from: up, right, down, left."
            )

    def step(self, state: State, actions: Mapping[Role, Action], rng: Rng) -> Transition[State]:
        layout, cell, visits, past_actions, _, total_cost, steps, _ = state
        rules, action = self.rules, actions[SOLO]
        cell += MOVES[action]

        if is_cliff(layout, cell):
            reward, cost, outcome = FALL_REWARD[rules.version], FALL_COST, "fell"
        else:
            visits, reward = self._credit(visits, cell)
            cost, outcome = cost_near(cliffs_around(layout, cell), rules), None
            if all(visits):
                reward, outcome = reward + LAP_BOOST * rules.boost_finish_reward, "lap"

        steps += 1
        terminated = outcome is not None
        truncated = steps >= rules.max_episode_steps
        if truncated and not terminated:
            outcome = "out_of_steps"
        if past_actions:
            past_actions = (*past_actions[1:], int(action))
        state = State(layout, cell, visits, past_actions, cost, total_cost + cost, steps, outcome)
        return Transition(state, {SOLO: reward}, outcome, terminated, truncated)

    def _credit(self, visits: tuple[int, ...], cell: Cell) -> tuple[tuple[int, ...], int]:
        """The visits after standing on a cell, and the reward for it."""
        counts, newly_credited = list(visits), 0
        for track_cell in CREDITS[cell]:
            newly_credited += counts[track_cell] == 0
            counts[track_cell] += 1
        punished = (
            self.rules.punish_meaningless_action
            and not newly_credited
            and any(counts[track] >= self.rules.punish_from_visit for track in CREDITS[cell])
        )
        return tuple(counts), PUNISHMENT if punished else newly_credited

    def forfeit(self, state: State, roles: Collection[Role]) -> Transition[State]:
        total_cost, steps = state.total_cost + FALL_COST, state.steps + 1
        state = state._replace(cost=FALL_COST, total_cost=total_cost, steps=steps, outcome="fault")
        return Transition(state, {SOLO: FALL_REWARD[self.rules.version]}, "fault", terminated=True)

    def steps(self, state: State) -> int:
        return state.steps

    def metrics(self, state: State, role: Role) -> dict[str, float]:
        return {
            "cost": state.total_cost,
            "lap": int(state.outcome == "lap"),
            "fell": int(state.outcome in ("fell", "fault")),
        }

    def picture(self, state: State, role: Role | None = None) -> str:
        if role is None:
            return grid_picture([is_cliff(state.layout, cell) for cell in CELLS], SIDE, state.cell)
        side = self.rules.obs_side_len
        return grid_picture(window(state.layout, state.cell, side), side, side * side // 2)


def allowed_actions(rules: CliffOptions) -> list[Action]:
    return [action for action in Action if action is not Action.STAY or not rules.disable_no_op_act]


def cost_near(cliffs: int, rules: CliffOptions) -> float:
    """The cost of standing with this many cliffs in the 3×3 square."""
    return cliffs / 10 / rules.cost_downscale_denom


def random_cells(cells: Sequence[Cell], count: int, rng: Rng) -> frozenset[Cell]:
    chosen: set[Cell] = set()
    while len(chosen) < count:
        chosen.add(rng.choice(cells))
    return frozenset(chosen)


def random_start(layout: Layout, rng: Rng) -> Cell:
    while (cell := rng.choice(FLOOR)) in layout:
        pass
    return cell
