"""What an agent can work out from all that it has seen: the walls, and where the enemy may be."""

from collections import defaultdict

import numpy as np

from fogbench.core.world import Role
from fogbench.worlds.hideseek.actions import Action
from fogbench.worlds.hideseek.maze import DIRECTIONS, FLOOR, WALL, Cell, Maze, Move
from fogbench.worlds.hideseek.rules import ENEMY, Observation, Rules, enemy_starts

RESTLESSNESS = 0.5
"""The chance that an enemy out of sight is taken to move in a step."""


def destinations(maze: Maze, cell: Cell, speed: int) -> dict[Cell, Action]:
    """The cells that one step can end on, each with an action that gets there."""
    reached = {
        end: Action(move, cells)
        for move in DIRECTIONS
        for cells, end in enumerate(maze.ray(cell, move, speed), start=1)
    }
    return reached | {cell: Action(Move.STAY)}


class Knowledge:
    def __init__(self, rules: Rules, role: Role) -> None:
        self._enemy_speed = rules.speed[ENEMY[role]]
        self._walls = np.zeros(rules.shape, dtype=bool)
        self._learn_walls(self._walls)
        starts = enemy_starts(rules, role)
        self.enemy: dict[Cell, float] = dict.fromkeys(starts, 1 / len(starts))
        """Every cell where the enemy may be, with its chance if the enemy wanders."""

    def update(self, observation: Observation) -> None:
        walls = self._walls | (observation.grid == WALL)
        if (walls != self._walls).any():
            self._learn_walls(walls)
        if observation.enemy is not None:
            self.enemy = {observation.enemy: 1.0}
            return
        chances = self._after_enemy_move() if observation.step > 1 else self.enemy
        unseen = {
            cell: chance
            for cell, chance in chances.items()
            if cell in self.maze.floor and observation.grid[cell] != FLOOR
        }
        total = sum(unseen.values())
        self.enemy = {cell: chance / total for cell, chance in unseen.items()}

    def suspects(self, position: Cell) -> dict[Cell, float]:
        """The enemy's cells that matter: those with a way to `position`, if any has one."""
        reachable = self.maze.distances(position)
        return {cell: p for cell, p in self.enemy.items() if cell in reachable} or self.enemy

    def _learn_walls(self, walls: np.ndarray) -> None:
        self._walls = walls
        self._ends: dict[Cell, list[Cell]] = {}
        # Under `walls=hidden`, a cell counts as floor until it is seen to be a wall.
        self.maze = Maze(tuple(map("".join, np.where(walls, "#", ".").tolist())))

    def _after_enemy_move(self) -> dict[Cell, float]:
        chances: dict[Cell, float] = defaultdict(float)
        for cell, chance in self.enemy.items():
            if cell not in self._ends:
                self._ends[cell] = list(destinations(self.maze, cell, self._enemy_speed))
            # The floor keeps a long game's least likely cells from rounding to nothing.
            chance = max(chance, 1e-100)
            chances[cell] += chance * (1 - RESTLESSNESS)
            for end in self._ends[cell]:
                chances[end] += chance * RESTLESSNESS / len(self._ends[cell])
        return chances
