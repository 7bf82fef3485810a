"""What learners are reminded of in many episodes at once: the last action, and a belief."""

from collections.abc import Mapping
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Array: TypeAlias = NDArray[Any]
Parts: TypeAlias = Mapping[str, Array]
"""The parts of an observation by name, each with a row for every world."""


class History:
    """Has a row for each of `size` worlds. `worlds` are the indexes of the rows to change.

    Args:
        size: The number of worlds.
        actions: The number of actions, or 0 to leave out the last action.
        belief: A world's `Belief` of the same size, or None.
    """

    def __init__(self, size: int, actions: int, belief: Any) -> None:
        self._last_actions = np.zeros((size, actions), np.float32)
        self._belief = belief

    def parts(self) -> dict[str, Array]:
        """The arrays themselves, which the next update overwrites."""
        parts = {"last_action": self._last_actions} if self._last_actions.size else {}
        return parts | ({"belief": self._belief.maps} if self._belief else {})

    def start(self, worlds: Array, seen: Parts) -> None:
        self._last_actions[worlds] = 0
        if self._belief and len(worlds):
            self._belief.start(worlds, seen)

    def update(self, worlds: Array, actions: Array, seen: Parts, terminated: Array) -> None:
        """Actions count from 0. A belief is about play that goes on, so an ending leaves it."""
        if self._last_actions.size:
            self._last_actions[worlds] = 0
            self._last_actions[worlds, actions[worlds]] = 1
        going_on = worlds[~terminated[worlds]]
        if self._belief and len(going_on):
            self._belief.update(going_on, actions, seen)
