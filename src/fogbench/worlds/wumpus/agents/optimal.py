"""The Bayes-optimal agent: no agent that sees only percepts has a higher mean payoff."""

from collections import deque

from fogbench.worlds.wumpus.policy import optimal_policy
from fogbench.worlds.wumpus.rules import Action, Percept


class OptimalAgent:
    def __init__(self) -> None:
        self._plans = optimal_policy().plans
        self._history = ""
        self._plan: deque[Action] = deque()
        self._just_shot = False
        self._waiting = False

    def act(self, percept: Percept) -> Action:
        if percept.glitter:
            return Action.GRAB
        if not self._plan and not self._waiting:
            news = percept.scream if self._just_shot else percept.breeze + 2 * percept.stench
            self._history += f"{news:d}"
            self._plan.extend(self._plans.get(self._history, ()))
            self._waiting = not self._plan
        if self._waiting:
            return Action.LEFT
        action = self._plan.popleft()
        self._just_shot = action is Action.SHOOT
        return action

    def explain(self) -> dict[str, object]:
        return {"then": [action.name.lower() for action in self._plan]}
