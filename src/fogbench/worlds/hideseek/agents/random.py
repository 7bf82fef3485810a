"""The baseline."""

from fogbench.core.seeds import Rng
from fogbench.core.world import Role
from fogbench.worlds.hideseek.actions import Action, all_actions
from fogbench.worlds.hideseek.rules import Observation, Rules


class RandomAgent:
    def __init__(self, rules: Rules, role: Role, rng: Rng) -> None:
        self._actions = all_actions(rules.speed[role])
        self._rng = rng

    def act(self, observation: Observation) -> Action:
        return self._rng.choice(self._actions)
