"""The shortest ways through rooms that are known to be safe."""

from collections.abc import Container, Iterable, Iterator
from functools import cache
from typing import NamedTuple, TypeAlias

from fogbench.worlds.wumpus.board import Direction, Room, ahead, turned
from fogbench.worlds.wumpus.rules import Action

Plan: TypeAlias = tuple[Action, ...]
"""A rule's actions, or nothing if its condition does not hold."""


class Route(NamedTuple):
    actions: tuple[Action, ...]
    room: Room
    facing: Direction

    @property
    def room_ahead(self) -> Room:
        return ahead(self.room, self.facing)


def walked(room: Room, facing: Direction, actions: Iterable[Action]) -> tuple[Room, Direction]:
    """Where a route's actions lead."""
    for action in actions:
        if action is Action.FORWARD:
            room = ahead(room, facing)
        else:
            facing = turned(facing, left=action is Action.LEFT)
    return room, facing


def routes(room: Room, facing: Direction, safe: Container[Room]) -> Iterator[Route]:
    """A shortest route to each safe room and facing, nearest first."""
    queue = [Route((), room, facing)]
    reached = {(room, facing)}
    for route in queue:
        yield route
        actions, room, facing = route
        for action, pose in _moves(room, facing):
            if pose not in reached and pose[0] in safe:
                reached.add(pose)
                queue.append(Route((*actions, action), *pose))


@cache
def _moves(room: Room, facing: Direction) -> list[tuple[Action, tuple[Room, Direction]]]:
    moving = (Action.FORWARD, Action.LEFT, Action.RIGHT)
    return [(action, walked(room, facing, [action])) for action in moving]
