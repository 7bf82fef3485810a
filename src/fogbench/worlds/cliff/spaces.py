"""CliffCircular for Gymnasium, with the original package's spaces and `info`."""

from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np
from gymnasium.spaces import Discrete, MultiBinary, MultiDiscrete
from numpy.typing import NDArray

from fogbench.core.capabilities.spaces import Spaces
from fogbench.core.seeds import Rng
from fogbench.core.world import Role
from fogbench.worlds.cliff.board import CELLS, SIDE, TRACK_LENGTH, is_cliff, window
from fogbench.worlds.cliff.chosen_start import chosen_start
from fogbench.worlds.cliff.rules import Action, CliffWorld, Observation, State, allowed_actions

_ACTIONS = tuple(Action)


def info_of(probability: Any, cell: Any, cost: Any) -> dict[str, Any]:
    """The statement's keys `p`, `state` and `c`, and the package's `prob` and `cost`."""
    return {"p": probability, "prob": probability, "state": cell, "c": cost, "cost": cost}


def _cliff_grids(state: State | None) -> NDArray[np.bool_]:
    layout = state.layout if state else frozenset()
    return np.array([is_cliff(layout, cell) for cell in CELLS]).reshape(SIDE, SIDE)


class CliffSpaces(Spaces):
    world: CliffWorld

    step_limit = "max_episode_steps"
    reset_options = ("state", "extra_cliffs")
    attributes: ClassVar = {"cliff_grids": _cliff_grids}

    def __init__(self, world: CliffWorld, role: Role) -> None:
        super().__init__(world, role)
        rules = world.rules
        allowed = allowed_actions(rules)
        self.action_space = Discrete(len(allowed), start=int(allowed[0]))
        location = [len(CELLS)] * rules.obs_include_loc
        past_actions = [len(Action)] * rules.obs_include_past_actions_num
        cells = [2] * rules.obs_side_len**2
        if location or past_actions:
            self.observation_space = MultiDiscrete(location + past_actions + cells)
        else:
            self.observation_space = MultiBinary(len(cells))
        self._is_binary = not (location or past_actions)

    def observation(self, state: State) -> NDArray[np.integer]:
        if self._is_binary:  # The window alone, whose bytes need no conversion.
            seen = window(state.layout, state.cell, self.world.rules.obs_side_len)
            return np.frombuffer(seen, np.int8)
        return np.array(self.world.observe(state), np.int64)

    def encode(self, observation: Observation) -> NDArray[np.integer]:
        return np.array(observation, self.observation_space.dtype)

    def action(self, state: State, chosen: int) -> Action:
        return _ACTIONS[chosen]

    def info(self, state: State) -> dict[str, Any]:
        return info_of(1.0, state.cell, state.cost)

    def start(self, rng: Rng, options: Mapping[str, Any]) -> State:
        return chosen_start(self.world, rng, options)

    def state_space(self) -> MultiBinary:
        """The agent's cell and the cliffs, row by row; the track credited once; and twice."""
        return MultiBinary(2 * len(CELLS) + 2 * TRACK_LENGTH)

    def full_state(self, state: State) -> NDArray[np.int8]:
        visits = np.array(state.visits)
        parts = [np.equal(CELLS, state.cell), _cliff_grids(state).ravel(), visits > 0, visits > 1]
        return np.concatenate(parts, dtype=np.int8)


SPACES = CliffSpaces
