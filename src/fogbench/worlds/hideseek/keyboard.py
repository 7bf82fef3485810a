"""Playing by hand. Pacman's keys go at full speed, and with Shift one cell."""

from collections.abc import Mapping

from fogbench.core.capabilities.keyboard import DOWN, LEFT, RIGHT, UP, Controls
from fogbench.worlds.hideseek.actions import Action
from fogbench.worlds.hideseek.maze import Move
from fogbench.worlds.hideseek.rules import State

_MOVES = {UP: Move.UP, LEFT: Move.LEFT, DOWN: Move.DOWN, RIGHT: Move.RIGHT}


class _Runner(Controls):
    def keys(self, state: State) -> Mapping[str, Action]:
        speed = self.world.rules.speed[self.role]
        keys = {key: Action(move, speed) for key, move in _MOVES.items()}
        if speed > 1:
            keys |= {key.upper(): Action(move) for key, move in _MOVES.items()}
        return keys | {".": Action(Move.STAY)}


controls = _Runner
