"""The statement's simple agent."""

from fogbench.core.seeds import Rng
from fogbench.worlds.wumpus.rules import Action, Percept

WANDERING = (Action.LEFT, Action.RIGHT, Action.FORWARD)


class SimpleAgent:
    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self._just_shot = False

    def act(self, percept: Percept) -> Action:
        if percept.glitter:
            return Action.GRAB
        if percept.stench and not self._just_shot:
            self._just_shot = True
            return Action.SHOOT
        self._just_shot = False
        return self._rng.choice(WANDERING)
