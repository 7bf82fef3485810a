"""Playing by hand. Only what is applicable has a key."""

from collections.abc import Mapping

from fogbench.core.capabilities.keyboard import DOWN, LEFT, RIGHT, UP, Controls
from fogbench.worlds.stones.actions import VERBS, Action
from fogbench.worlds.stones.land import neighbours
from fogbench.worlds.stones.rules import State, objection


class _Builder(Controls):
    def keys(self, state: State) -> Mapping[str, Action]:
        """A direction moves that way. With Shift it picks or drops there."""
        view = self.world.observe(state)
        keys = {}
        for verb in VERBS:
            for key, cell in zip((RIGHT, LEFT, UP, DOWN), neighbours(view.at), strict=True):
                if objection(self.world.rules.land, view, Action(verb, cell)) is None:
                    keys[key if verb == "move" else key.upper()] = Action(verb, cell)
        return keys | {".": Action("move", view.at)}


controls = _Builder
