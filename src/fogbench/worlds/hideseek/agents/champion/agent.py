"""The champion as a Fogbench agent."""

from fogbench.core.options import SWITCH, Json, read_value
from fogbench.core.seeds import Rng
from fogbench.core.world import Role
from fogbench.worlds.hideseek.actions import Action
from fogbench.worlds.hideseek.agents.champion.board import Terms
from fogbench.worlds.hideseek.agents.champion.hider import Hider
from fogbench.worlds.hideseek.agents.champion.player import RouteFollower
from fogbench.worlds.hideseek.agents.champion.seeker import Seeker
from fogbench.worlds.hideseek.rules import PACMAN, Observation, Rules


def terms_of(rules: Rules) -> Terms:
    return Terms(rules.speed[PACMAN], rules.sight[PACMAN], rules.capture_distance)


class Champion:
    def __init__(self, rules: Rules, role: Role, rng: Rng, safe: bool = True) -> None:
        safe = read_value("safe", SWITCH, safe)
        self._player: RouteFollower
        if role == PACMAN:
            self._player = Seeker(terms_of(rules), rng, rules.starts.ghost, safe=safe)
        else:
            self._player = Hider(terms_of(rules), rng, rules.starts.pacman, safe=safe)

    def act(self, observation: Observation) -> Action:
        return Action(*self._player.step(observation.grid, observation.position, observation.enemy))

    def explain(self) -> Json:
        return self._player.explain()
