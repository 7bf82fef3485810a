"""A hide-and-seek submission to build on. Hand in its folder as <group id>.zip.

fogbench play hideseek agent.py greedy          watch your Pacman
fogbench play hideseek greedy agent.py          watch your Ghost
fogbench eval hideseek agent.py --role ghost    many games against a built-in agent
fogbench check hideseek .                       what the tournament would do with it

Each step, both agents get:
  map_state        a NumPy array: 1 is a wall, 0 floor in sight, -1 out of sight
  my_position      (row, column)
  enemy_position   (row, column), or None when the enemy is out of sight
  step_number      counted from 1
and have one second to answer. A new agent is made for each game, so keep what you learn in `self`.
"""

import random
from typing import Any

from agent_interface import GhostAgent as BaseGhostAgent
from agent_interface import PacmanAgent as BasePacmanAgent
from environment import Move

Cell = tuple[int, int]


def open_moves(map_state: Any, position: Cell) -> dict[Move, Cell]:
    """The moves that meet no wall, each with the cell that it leads to."""
    height, width = map_state.shape
    moves = {}
    for move in Move:
        row, column = position[0] + move.value[0], position[1] + move.value[1]
        if 0 <= row < height and 0 <= column < width and map_state[row, column] != 1:
            moves[move] = (row, column)
    return moves


def distance(a: Cell, b: Cell) -> int:
    """As the crow flies. A good first step is to measure it through the maze instead."""
    return abs(a[0] - b[0]) + abs(a[1] - b[1])


class PacmanAgent(BasePacmanAgent):
    def __init__(self, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.speed = kwargs.get("pacman_speed", 1)

    def step(
        self, map_state: Any, my_position: Cell, enemy_position: Cell | None, step_number: int
    ) -> Move | tuple[Move, int]:
        """Returns a Move, or (Move, n) to go n cells in a straight line, up to `self.speed`."""
        moves = open_moves(map_state, my_position)
        if enemy_position is None:
            return random.choice(list(moves)), self.speed
        return min(moves, key=lambda move: distance(moves[move], enemy_position)), self.speed


class GhostAgent(BaseGhostAgent):
    def step(
        self, map_state: Any, my_position: Cell, enemy_position: Cell | None, step_number: int
    ) -> Move:
        """Returns a Move: UP, DOWN, LEFT, RIGHT or STAY."""
        moves = open_moves(map_state, my_position)
        if enemy_position is None:
            return random.choice(list(moves))
        return max(moves, key=lambda move: distance(moves[move], enemy_position))
