"""The lowest baseline."""

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.observation import Observation


class RandomAgent:
    def __init__(self, rng: Rng) -> None:
        self._rng = rng

    def act(self, observation: Observation) -> str:
        return self._rng.choice(observation.valid_actions)
