"""Playing by hand."""

from collections.abc import Mapping

from fogbench.core.capabilities.commentary import Table, View
from fogbench.core.capabilities.keyboard import DOWN, LEFT, RIGHT, UP, Controls
from fogbench.core.episode import Frame
from fogbench.worlds.cliff.board import SIDE
from fogbench.worlds.cliff.drawing import draw_window
from fogbench.worlds.cliff.rules import Action, State, allowed_actions

_KEYS = {UP: Action.UP, LEFT: Action.LEFT, DOWN: Action.DOWN, RIGHT: Action.RIGHT, ".": Action.STAY}


class _Walker(Controls):
    def keys(self, state: State) -> Mapping[str, Action]:
        allowed = allowed_actions(self.world.rules)
        return {key: action for key, action in _KEYS.items() if action in allowed}

    def view(self, frame: Frame) -> View:
        rules, seen = self.world.rules, self.world.observe(frame.state)
        window = draw_window(seen[-(rules.obs_side_len**2) :], rules.obs_side_len)
        if not rules.obs_include_loc:
            return View(window)
        row, column = divmod(seen[0], SIDE)
        return View(window, (Table("You are in", ((f"row {row}, column {column}",),)),))


controls = _Walker
