"""What is known of a cave whose size the agent was not told."""

from typing import NamedTuple

from fogbench.worlds.wumpus.board import EAST, MAX_SIDE, NORTH, Board, Direction, Room, board_of
from fogbench.worlds.wumpus.frontier import pit_free_rooms
from fogbench.worlds.wumpus.rules import Percept, Rules


class Shot(NamedTuple):
    room: Room
    facing: Direction


class TextbookEvidence(NamedTuple):
    """It answers the same questions as `Evidence`, which is for the standard rules."""

    rules: Rules
    visited: frozenset[Room] = frozenset()
    breezy: frozenset[Room] = frozenset()
    smelly: frozenset[Room] = frozenset()
    """The rooms in which a stench was felt."""
    wumpus_free: frozenset[Room] = frozenset()
    """The visited rooms that were entered while the wumpus lived."""
    wumpus_alive: bool = True
    shot: Shot | None = None
    gold: Room | None = None
    """Where the gold was found, even once it has been taken."""
    has_gold: bool = False
    seen: Board = Board(1, 1)
    """The smallest board that holds the visited rooms."""
    east_wall: bool = False
    north_wall: bool = False
    """Whether a bump has shown that `seen` reaches that wall."""

    @property
    def board(self) -> Board:
        """The part of the cave to reason about: `seen`, and the next column and row if possible."""
        return board_of(
            min(self.seen.width + (not self.east_wall), MAX_SIDE),
            min(self.seen.height + (not self.north_wall), MAX_SIDE),
        )

    @property
    def has_arrow(self) -> bool:
        return self.shot is None

    @property
    def wumpus_rooms(self) -> frozenset[Room]:
        """The rooms of `board` where the wumpus may be. Before a stench, it may be further off."""
        board = self.board
        rooms = set(board.rooms) - self.wumpus_free
        for room in self.smelly:
            rooms &= {room, *board.neighbours[room]}
        fresh = self.visited - self.smelly
        rooms.difference_update(fresh, *(board.neighbours[room] for room in fresh))
        if self.shot is not None:
            line = set(board.line(*self.shot))
            rooms = rooms - line if self.wumpus_alive else rooms & line
        return frozenset(rooms)

    def frontier(self) -> frozenset[Room]:
        """The rooms that can be entered next, if they exist."""
        return self.board.around(self.visited)

    def pit_free_rooms(self) -> frozenset[Room]:
        return pit_free_rooms(self.board, self.visited, self.breezy)

    def safe_rooms(self) -> frozenset[Room]:
        """One that is outside `seen` may turn out to be a wall."""
        return self.pit_free_rooms() - (self.wumpus_rooms if self.wumpus_alive else frozenset())

    def after_entering(self, room: Room, percept: Percept) -> "TextbookEvidence":
        return self._replace(
            visited=self.visited | {room},
            breezy=self.breezy | {room} if percept.breeze else self.breezy,
            smelly=self.smelly | {room} if percept.stench else self.smelly,
            wumpus_free=self.wumpus_free | {room} if self.wumpus_alive else self.wumpus_free,
            gold=room if percept.glitter else self.gold,
            seen=board_of(max(self.seen.width, room[0]), max(self.seen.height, room[1])),
        )

    def after_shooting(self, room: Room, facing: Direction, scream: bool) -> "TextbookEvidence":
        if not self.has_arrow:
            return self
        return self._replace(shot=Shot(room, facing), wumpus_alive=not scream)

    def after_bumping(self, facing: Direction) -> "TextbookEvidence":
        return self._replace(
            east_wall=self.east_wall or facing == EAST,
            north_wall=self.north_wall or facing == NORTH,
        )

    def after_grabbing(self, room: Room) -> "TextbookEvidence":
        return self._replace(has_gold=True) if room == self.gold else self
