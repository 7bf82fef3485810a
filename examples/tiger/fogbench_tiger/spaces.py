"""With this module, the world is also Gymnasium's `fogbench/Tiger-v0`."""

import numpy as np
from gymnasium.spaces import Discrete

from fogbench import Role, Spaces
from fogbench_tiger.rules import Action, State, TigerWorld

GROWLS = (None, "left", "right")


class TigerSpaces(Spaces):
    step_limit = "max_steps"

    def __init__(self, world: TigerWorld, role: Role) -> None:
        super().__init__(world, role)
        self.observation_space = Discrete(len(GROWLS))
        self.action_space = Discrete(len(Action))

    def observation(self, state: State) -> np.int64:
        return self.encode(state.growl)

    def encode(self, observation: str | None) -> np.int64:
        return np.int64(GROWLS.index(observation))

    def action(self, state: State, chosen: int) -> Action:
        return Action(chosen)


SPACES = TigerSpaces
