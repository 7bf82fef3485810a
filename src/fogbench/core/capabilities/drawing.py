"""`drawing.py`: a state as a picture, for replays, `play --gif` and Gymnasium's render modes."""

from typing import Any, Protocol

from fogbench.core.scene import Scene
from fogbench.core.spec import Capability


class Drawing(Protocol):
    def draw(self, world: Any, state: Any) -> Scene:
        """The truth. The bounds are the same for every state of the world."""


DRAWING: Capability[Drawing] = Capability("drawing", "drawing")
