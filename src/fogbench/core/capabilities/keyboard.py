"""`keyboard.py`: the keys with which a person plays. Without it they type each action."""

from collections.abc import Mapping
from typing import Any, Protocol

from fogbench.core.capabilities.commentary import View
from fogbench.core.capability import Capability
from fogbench.core.episode import Frame
from fogbench.core.world import Role

UP, LEFT, DOWN, RIGHT = "wasd"
"""The arrow keys stand for these."""


class Controls:
    """One person's keys and screen, for one episode. Neither may give away what is hidden.

    >>> class Doors(fogbench.Controls):
    ...     def keys(self, state):
    ...         return {"a": "left", "d": "right"}
    >>> Doors(world=None, role=fogbench.SOLO).keys(state=None)["a"]
    'left'
    """

    def __init__(self, world: Any, role: Role) -> None:
        self.world = world
        self.role = role

    def keys(self, state: Any) -> Mapping[str, Any]:
        """The action for each key. A key is one character, and `q` is taken: it resigns."""
        return {}

    def screen(self, state: Any) -> str:
        """Called once for each state, in order, so it may show what the person has seen before."""
        picture: str = self.world.picture(state, self.role)
        return picture

    def view(self, frame: Frame) -> View:
        """Takes the place of `screen` in a browser, and is called in the same way."""
        return View(self.screen(frame.state))


class Keyboard(Protocol):
    def controls(self, world: Any, role: Role) -> Controls: ...


KEYBOARD: Capability[Keyboard] = Capability("keyboard", "keyboard", Keyboard)
