"""An agent that does not look."""

from fogbench.core.seeds import Rng
from fogbench.worlds.cliff.options import CliffOptions
from fogbench.worlds.cliff.rules import Action, Observation, allowed_actions


class RandomAgent:
    def __init__(self, rng: Rng, rules: CliffOptions) -> None:
        self._rng = rng
        self._allowed = allowed_actions(rules)

    def act(self, observation: Observation) -> Action:
        return self._rng.choice(self._allowed)
