"""`drawing.py`: a state as a picture, for replays, `play --gif` and Gymnasium's render modes."""

from typing import Any, Protocol

from fogbench.core.capability import Capability
from fogbench.core.scene import Scene


class Drawing(Protocol):
    def draw(self, world: Any, state: Any) -> Scene:
        """The truth. The bounds are the same for every state of the world."""


DRAWING: Capability[Drawing] = Capability("drawing", "drawing", Drawing)
