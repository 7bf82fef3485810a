"""`drawing.py`: a state as a picture, for replays, `play --gif` and Gymnasium's render modes."""

from typing import Any, NamedTuple, Protocol

from fogbench.core.capability import Capability
from fogbench.core.scene import Point, Scene


class BetterMove(NamedTuple):
    """Where a replay draws a judge's better move. One that goes nowhere ends at its start."""

    start: Point
    end: Point
    goal: Point | None = None
    size: float = 1
    """Of the arrow, in cells."""
    turn: int = 0
    """1 for a turn on the spot to the right, and -1 to the left. `end` is then the place ahead."""


class Drawing(Protocol):
    """It may also have `better_move(world, state, role, mistake)`, which returns a `BetterMove`.

    The state is the one in which the mistake was made.
    """

    def draw(self, world: Any, state: Any) -> Scene:
        """The truth. The bounds are the same for every state of the world."""


DRAWING: Capability[Drawing] = Capability("drawing", "drawing", Drawing)
