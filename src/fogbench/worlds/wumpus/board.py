"""Rooms, directions and caves."""

from dataclasses import dataclass
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

Room: TypeAlias = tuple[int, int]
"""(x, y), counted from (1, 1)."""
Direction: TypeAlias = tuple[int, int]

START: Room = (1, 1)
EAST, NORTH, WEST, SOUTH = DIRECTIONS = ((1, 0), (0, 1), (-1, 0), (0, -1))
MAX_SIDE = 32


def ahead(room: Room, facing: Direction) -> Room:
    return room[0] + facing[0], room[1] + facing[1]


def turned(facing: Direction, *, left: bool) -> Direction:
    dx, dy = facing
    return (-dy, dx) if left else (dy, -dx)


@dataclass(frozen=True)
class Board:
    width: int
    height: int

    @cached_property
    def rooms(self) -> tuple[Room, ...]:
        """Row by row, beginning with the start."""
        return tuple((x, y) for y in range(1, self.height + 1) for x in range(1, self.width + 1))

    @cached_property
    def neighbours(self) -> dict[Room, tuple[Room, ...]]:
        return {
            room: tuple(ahead(room, way) for way in DIRECTIONS if ahead(room, way) in self)
            for room in self.rooms
        }

    def __contains__(self, room: Room) -> bool:
        return 1 <= room[0] <= self.width and 1 <= room[1] <= self.height

    def around(self, rooms: frozenset[Room]) -> frozenset[Room]:
        """The other rooms that lie beside these."""
        return frozenset(near for room in rooms for near in self.neighbours[room]) - rooms

    def line(self, room: Room, facing: Direction) -> list[Room]:
        """The rooms that an arrow crosses on its way to the wall."""
        crossed = []
        while (room := ahead(room, facing)) in self:
            crossed.append(room)
        return crossed


# A board works out its rooms and their neighbours once, so it pays to make each size only once.
board_of = cache(Board)


class Cave(NamedTuple):
    board: Board
    wumpus: Room
    gold: Room
    pits: frozenset[Room]
