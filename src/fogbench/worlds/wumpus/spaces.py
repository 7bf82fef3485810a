"""Wumpus World for Gymnasium: five senses in, and one of five or six actions out."""

import numpy as np
from gymnasium.spaces import Discrete, MultiBinary
from numpy.typing import NDArray

from fogbench.core.capabilities.spaces import Spaces
from fogbench.core.world import Role
from fogbench.worlds.wumpus.rules import Action, Percept, State, WumpusWorld


class WumpusSpaces(Spaces):
    step_limit = "max_steps"

    def __init__(self, world: WumpusWorld, role: Role) -> None:
        super().__init__(world, role)
        self.observation_space = MultiBinary(len(Percept._fields))
        self.action_space = Discrete(len(world.rules.actions))

    def observation(self, state: State) -> NDArray[np.int8]:
        return np.array(self.world.observe(state), np.int8)

    def action(self, state: State, chosen: int) -> Action:
        return Action(chosen)


SPACES = WumpusSpaces
