"""Playing by hand, with the map that one would otherwise keep on paper."""

from collections.abc import Mapping

from fogbench.core.capabilities.commentary import Table, View
from fogbench.core.capabilities.keyboard import LEFT, RIGHT, UP, Controls
from fogbench.core.episode import Frame
from fogbench.core.world import Role
from fogbench.worlds.wumpus.board import Board, Room
from fogbench.worlds.wumpus.drawing import draw_notes
from fogbench.worlds.wumpus.rules import Action, Percept, State, WumpusWorld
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
        self._notes: dict[Room, Percept] = {}
        self._far_walls: dict[int, int] = {}
        """The last column under 0 and the last row under 1, once a bump has shown them."""

    def keys(self, state: State) -> Mapping[str, Action]:
        return _KEYS | {"c": Action.CLIMB} if self.world.rules.textbook else _KEYS

    def screen(self, state: State) -> str:
        board = self._take_notes(state)

        def contents(room: Room) -> str:
            if (felt := self._notes.get(room)) is None:
                return "?"
            senses = "b" * felt.breeze + "s" * felt.stench + "g" * felt.glitter
            return ARROWS[state.facing] * (room == state.room) + senses

        return f"{rooms_picture(board, contents)}\n{super().screen(state)}"

    def view(self, frame: Frame) -> View:
        board = self._take_notes(frame.state)
        percept = self._notes[frame.state.room]
        senses = tuple((name,) for name, felt in percept._asdict().items() if felt)
        return View(draw_notes(board, self._notes, frame.state), (Table("You sense", senses),))

    def _take_notes(self, state: State) -> Board:
        """Returns the board or, where its size is not told, as much of it as may lie open."""
        percept = self._notes[state.room] = self.world.observe(state)
        if percept.bump and 1 in state.facing:
            axis = state.facing.index(1)
            self._far_walls[axis] = state.room[axis]
        reached = (max(room[axis] for room in self._notes) for axis in (0, 1))
        sides = (self._far_walls.get(axis, last + 1) for axis, last in enumerate(reached))
        return self.world.rules.board or Board(*sides)


controls = _Explorer
