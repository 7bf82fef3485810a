"""Hide and seek for Gymnasium and PettingZoo."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete

from fogbench.core.capabilities.spaces import Spaces
from fogbench.core.world import Role
from fogbench.worlds.hideseek.actions import Action, all_actions
from fogbench.worlds.hideseek.maze import UNSEEN, WALL
from fogbench.worlds.hideseek.rules import HideSeekWorld, State

OUT_OF_SIGHT = (-1, -1)


class HideSeekSpaces(Spaces):
    """Actions 0 to 4 are up, down, left, right and stay. Each next four go one cell further."""

    def __init__(self, world: HideSeekWorld, role: Role) -> None:
        super().__init__(world, role)
        rules = world.rules
        self._actions = all_actions(rules.speed[role])
        self.action_space = Discrete(len(self._actions))
        last_cell = np.array(rules.shape) - 1
        self.observation_space = Dict(
            grid=Box(UNSEEN, WALL, rules.shape, np.int8),
            position=Box(0, last_cell, (2,), np.int64),
            enemy=Box(-1, last_cell, (2,), np.int64),
            step=Box(1, rules.max_steps + 1, (1,), np.int64),
        )

    def observation(self, state: State) -> dict[str, Any]:
        grid, position, enemy, step = self.world.observe(state, self.role)
        return {
            "grid": np.asarray(grid, np.int8),
            "position": np.array(position, np.int64),
            "enemy": np.array(enemy or OUT_OF_SIGHT, np.int64),
            "step": np.array([step], np.int64),
        }

    def action(self, state: State, chosen: int) -> Action:
        return self._actions[chosen]


SPACES = HideSeekSpaces
