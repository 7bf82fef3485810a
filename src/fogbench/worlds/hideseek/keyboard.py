"""Playing by hand. Pacman's keys go at full speed, and with Shift one cell."""

from collections.abc import Mapping
from functools import cached_property

from fogbench.core.capabilities.commentary import View
from fogbench.core.capabilities.keyboard import DOWN, LEFT, RIGHT, UP, Controls
from fogbench.core.episode import Frame
from fogbench.worlds.hideseek.actions import Action
from fogbench.worlds.hideseek.drawing import painter
from fogbench.worlds.hideseek.maze import Move
from fogbench.worlds.hideseek.rules import ENEMY, State
from fogbench.worlds.hideseek.whereabouts import Whereabouts

_MOVES = {UP: Move.UP, LEFT: Move.LEFT, DOWN: Move.DOWN, RIGHT: Move.RIGHT}


class _Runner(Controls):
    def keys(self, state: State) -> Mapping[str, Action]:
        speed = self.world.rules.speed[self.role]
        keys = {key: Action(move, speed) for key, move in _MOVES.items()}
        if speed > 1:
            keys |= {key.upper(): Action(move) for key, move in _MOVES.items()}
        return keys | {".": Action(Move.STAY)}

    def view(self, frame: Frame) -> View:
        own, enemy = map(frame.state.position, (self.role, ENEMY[self.role]))
        self._known.update(own, enemy, moved=bool(frame.actions))
        return View(painter(self.world).view(frame.state, self.role, self._known))

    @cached_property
    def _known(self) -> Whereabouts:
        return Whereabouts(painter(self.world).viewpoints[self.role])


controls = _Runner
