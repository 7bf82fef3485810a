"""Looks one step ahead: Pacman takes a shortest path to the Ghost, and the Ghost flees."""

import math

from fogbench.core.options import Json
from fogbench.core.seeds import Rng
from fogbench.core.world import Role
from fogbench.worlds.hideseek.actions import Action
from fogbench.worlds.hideseek.agents.knowledge import Knowledge, destinations
from fogbench.worlds.hideseek.maze import Cell
from fogbench.worlds.hideseek.rules import PACMAN, Observation, Rules


class GreedyAgent:
    def __init__(self, rules: Rules, role: Role, rng: Rng) -> None:
        self._speed = rules.speed[role]
        self._choose = min if role == PACMAN else max
        self._rng = rng
        self._known = Knowledge(rules, role)
        self._guess: Cell | None = None

    def act(self, observation: Observation) -> Action:
        known = self._known
        known.update(observation)
        suspects = known.suspects(observation.position)
        # It keeps to one guess at the enemy's cell until it sees that the guess is wrong.
        if self._guess is None or self._guess not in suspects:
            (self._guess,) = self._rng.choices(list(suspects), list(suspects.values()))
        distances = known.maze.distances(self._guess)
        choices = list(destinations(known.maze, observation.position, self._speed).items())
        self._rng.shuffle(choices)
        _, action = self._choose(choices, key=lambda choice: distances.get(choice[0], math.inf))
        return action

    def explain(self) -> Json:
        return {"guess": self._guess}
