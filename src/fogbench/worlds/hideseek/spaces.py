"""Hide and seek for Gymnasium and PettingZoo."""

from typing import Any

import numpy as np
from gymnasium.spaces import Box, Dict, Discrete
from numpy.typing import NDArray

from fogbench.core.capabilities.spaces import Spaces
from fogbench.core.world import Role
from fogbench.worlds.hideseek.actions import Action, all_actions
from fogbench.worlds.hideseek.belief import EnemyMap
from fogbench.worlds.hideseek.encoding import encode
from fogbench.worlds.hideseek.maze import UNSEEN, WALL, Move
from fogbench.worlds.hideseek.rules import ENEMY, HideSeekWorld, Observation, State, enemy_starts


class HideSeekSpaces(Spaces):
    """Actions 0 to 4 are up, down, left, right and stay. Each next four go one cell further."""

    world: HideSeekWorld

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
        return encode(*self.world.observe(state, self.role))

    def encode(self, observation: Observation) -> dict[str, Any]:
        return encode(*observation)

    def action(self, state: State, chosen: int) -> Action:
        return self._actions[chosen]

    def choice(self, state: State, action: Action) -> int:
        return self._actions.index(Action(Move.STAY) if action.move is Move.STAY else action)

    def belief(self, size: int) -> EnemyMap:
        rules = self.world.rules
        starts = enemy_starts(rules, self.role)
        return EnemyMap(size, rules.shape, starts, rules.speed[ENEMY[self.role]])

    def state_space(self) -> Box:
        """Pacman's row and column, the Ghost's, and the steps taken."""
        rules = self.world.rules
        last_cell = [side - 1 for side in rules.shape]
        return Box(0, np.array([*last_cell, *last_cell, rules.max_steps]), dtype=np.int64)

    def full_state(self, state: State) -> NDArray[np.int64]:
        return np.array([*state.pacman, *state.ghost, state.steps], np.int64)


SPACES = HideSeekSpaces
