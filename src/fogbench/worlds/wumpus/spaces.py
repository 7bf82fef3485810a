"""Wumpus World for Gymnasium: five senses in, and one of five or six actions out."""

import numpy as np
from gymnasium.spaces import Discrete, MultiBinary
from numpy.typing import NDArray

from fogbench.core.capabilities.spaces import Spaces
from fogbench.core.errors import InputError
from fogbench.core.world import Role
from fogbench.worlds.wumpus.belief import CaveOdds
from fogbench.worlds.wumpus.board import DIRECTIONS, Board
from fogbench.worlds.wumpus.rules import Action, Percept, State, WumpusWorld


class WumpusSpaces(Spaces):
    step_limit = "max_steps"

    def __init__(self, world: WumpusWorld, role: Role) -> None:
        super().__init__(world, role)
        self.observation_space = MultiBinary(len(Percept._fields))
        self.action_space = Discrete(len(world.rules.actions))

    def observation(self, state: State) -> NDArray[np.int8]:
        return self.encode(self.world.observe(state))

    def encode(self, observation: Percept) -> NDArray[np.int8]:
        return np.array(observation, np.int8)

    def action(self, state: State, chosen: int) -> Action:
        return Action(chosen)

    def belief(self, size: int) -> CaveOdds:
        return CaveOdds(self.world.rules, size)

    def state_space(self) -> MultiBinary:
        """Planes indexed [y - 1, x - 1]: pits, live wumpus, gold, and the agent by direction."""
        board = self._board()
        return MultiBinary((3 + len(DIRECTIONS), board.height, board.width))

    def full_state(self, state: State) -> NDArray[np.int8]:
        cave, board = state.cave, self._board()
        agent = [[state.room] * (state.facing == direction) for direction in DIRECTIONS]
        marked = [cave.pits, [cave.wumpus] * state.wumpus_alive, [cave.gold], *agent]
        planes = np.zeros((len(marked), board.height, board.width), np.int8)
        for plane, rooms in enumerate(marked):
            for x, y in rooms:
                planes[plane, y - 1, x - 1] = 1
        return planes

    def _board(self) -> Board:
        board: Board | None = self.world.rules.board
        if board is None:
            raise InputError("full_state needs variant=standard, where the cave's size is known.")
        return board


SPACES = WumpusSpaces
