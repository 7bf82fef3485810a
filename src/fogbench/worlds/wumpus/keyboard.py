"""Playing by hand, with the map that one would otherwise keep on paper."""

from collections.abc import Mapping

from fogbench.core.capabilities.keyboard import LEFT, RIGHT, UP, Controls
from fogbench.core.world import Role
from fogbench.worlds.wumpus.board import Room
from fogbench.worlds.wumpus.rules import Action, State, WumpusWorld
from fogbench.worlds.wumpus.text import ARROWS, rooms_picture

_KEYS = {
    UP: Action.FORWARD,
    LEFT: Action.LEFT,
    RIGHT: Action.RIGHT,
    "g": Action.GRAB,
    "x": Action.SHOOT,
}


class _Explorer(Controls):
    world: WumpusWorld

    def __init__(self, world: WumpusWorld, role: Role) -> None:
        super().__init__(world, role)
        self._notes: dict[Room, str] = {}

    def keys(self, state: State) -> Mapping[str, Action]:
        return _KEYS | {"c": Action.CLIMB} if self.world.rules.textbook else _KEYS

    def screen(self, state: State) -> str:
        percept = self.world.observe(state)
        self._notes[state.room] = (
            "b" * percept.breeze + "s" * percept.stench + "g" * percept.glitter
        )

        def contents(room: Room) -> str:
            return ARROWS[state.facing] * (room == state.room) + self._notes.get(room, "?")

        return f"{rooms_picture(state.cave.board, contents)}\n{super().screen(state)}"


controls = _Explorer
