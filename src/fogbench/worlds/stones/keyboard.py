"""Playing by hand. Only what is applicable has a key."""

from collections.abc import Mapping

from fogbench.core.capabilities.commentary import View
from fogbench.core.capabilities.keyboard import DOWN, LEFT, RIGHT, UP, Controls
from fogbench.core.episode import Frame
from fogbench.worlds.stones.actions import VERBS, Action
from fogbench.worlds.stones.drawing import draw_view
from fogbench.worlds.stones.land import Cell, neighbours
from fogbench.worlds.stones.rules import State, objection


class _Builder(Controls):
    _remembered: frozenset[Cell] = frozenset()

    def keys(self, state: State) -> Mapping[str, Action]:
        """A direction moves that way. With Shift it picks or drops there."""
        view = self.world.observe(state)
        keys = {}
        for verb in VERBS:
            for key, cell in zip((RIGHT, LEFT, UP, DOWN), neighbours(view.at), strict=True):
                if objection(self.world.rules.land, view, Action(verb, cell)) is None:
                    keys[key if verb == "move" else key.upper()] = Action(verb, cell)
        return keys | {".": Action("move", view.at)}

    def view(self, frame: Frame) -> View:
        seen = self.world.observe(frame.state)
        # Only the player removes stones, so they know of every one that is gone.
        self._remembered = self._remembered.intersection(frame.state.stones).union(seen.stones)
        return View(draw_view(self.world, seen, self._remembered, ()))


controls = _Builder
