"""Minimax with alpha-beta pruning, averaged over the cells where the enemy may be.

Both sides really move at once. The search plays safe, and lets the enemy answer each move.
"""

import math
from functools import cache
from heapq import nlargest

from fogbench.core.options import Json, read_value, whole_number
from fogbench.core.seeds import Rng
from fogbench.core.world import Role
from fogbench.worlds.hideseek.actions import Action
from fogbench.worlds.hideseek.agents.knowledge import Knowledge, destinations
from fogbench.worlds.hideseek.maze import Cell, Maze
from fogbench.worlds.hideseek.rules import ENEMY, PACMAN, Observation, Rules

DISCOUNT = 0.9
"""What a capture is worth to Pacman when it comes one step later."""
SUSPECTS = 5
"""How many of the enemy's likeliest cells are searched."""
MAX_DEPTH = 8


class MinimaxAgent:
    def __init__(self, rules: Rules, role: Role, rng: Rng, nodes: int = 3_000) -> None:
        self._rules, self._role, self._rng = rules, role, rng
        self._budget = read_value("nodes", whole_number(1, 10**9), nodes)
        self._known = Knowledge(rules, role)
        self._suspects: list[Cell] = []
        self._depth = 0

    def act(self, observation: Observation) -> Action:
        known = self._known
        known.update(observation)
        chances = known.suspects(observation.position)
        self._suspects = nlargest(SUSPECTS, chances, key=chances.__getitem__)
        actions = destinations(known.maze, observation.position, self._rules.speed[self._role])
        ends = self._rng.sample(list(actions), len(actions))
        search = Search(self._rules, self._role, known.maze)

        def worth(end: Cell, depth: int) -> float:
            return sum(chances[at] * search.min_value(end, at, depth) for at in self._suspects)

        # Iterative deepening. The first round has no budget, so that there is always a move.
        for depth in range(1, MAX_DEPTH + 1):
            try:
                ends = sorted(ends, key=lambda end: -worth(end, depth))
            except OutOfNodes:
                break
            self._depth, search.budget = depth, self._budget
        return actions[ends[0]]

    def explain(self) -> Json:
        return {"suspects": self._suspects, "depth": self._depth}


class OutOfNodes(Exception):
    pass


class Search:
    """Values are the searcher's: the discounted capture for Pacman, its negative for the Ghost."""

    def __init__(self, rules: Rules, role: Role, maze: Maze) -> None:
        self.budget = math.inf
        self._nodes = 0
        self._caught, self._distances = cache(rules.caught), cache(maze.distances)
        self._sign = 1 if role == PACMAN else -1
        self._my_ends = cache(lambda cell: destinations(maze, cell, rules.speed[role]))
        self._their_ends = cache(lambda cell: destinations(maze, cell, rules.speed[ENEMY[role]]))

    def max_value(
        self, me: Cell, enemy: Cell, depth: int, steps: int, alpha: float, beta: float
    ) -> float:
        """Both have moved `steps` times, and it is my turn."""
        self._nodes += 1
        if self._nodes > self.budget:
            raise OutOfNodes
        if self._caught(me, enemy):
            return self._sign * DISCOUNT**steps
        if steps == depth:
            # The guess is that Pacman needs a step for each cell between them.
            distance = self._distances(me).get(enemy, math.inf)
            return self._sign * math.pow(DISCOUNT, steps + distance)
        value = -math.inf
        for end in self._my_ends(me):
            value = max(value, self.min_value(end, enemy, depth, steps, alpha, beta))
            if value >= beta:
                break
            alpha = max(alpha, value)
        return value

    def min_value(
        self,
        me: Cell,
        enemy: Cell,
        depth: int,
        steps: int = 0,
        alpha: float = -math.inf,
        beta: float = math.inf,
    ) -> float:
        """I have moved, and the enemy answers."""
        value = math.inf
        for end in self._their_ends(enemy):
            value = min(value, self.max_value(me, end, depth, steps + 1, alpha, beta))
            if value <= alpha:
                break
            beta = min(beta, value)
        return value
