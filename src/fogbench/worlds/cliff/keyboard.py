"""Playing by hand."""

from collections.abc import Mapping

from fogbench.core.capabilities.keyboard import DOWN, LEFT, RIGHT, UP, Controls
from fogbench.worlds.cliff.rules import Action, State

_KEYS = {UP: Action.UP, LEFT: Action.LEFT, DOWN: Action.DOWN, RIGHT: Action.RIGHT, ".": Action.STAY}


class _Walker(Controls):
    def keys(self, state: State) -> Mapping[str, Action]:
        return _KEYS


controls = _Walker
