"""The shortest ways through rooms that are known to be safe."""

from collections.abc import Container, Iterator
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


def routes(room: Room, facing: Direction, safe: Container[Room]) -> Iterator[Route]:
    """A shortest route to each safe room and facing, nearest first."""
    queue = [Route((), room, facing)]
    reached = {(room, facing)}
    for route in queue:
        yield route
        for action, room, facing in (
            (Action.FORWARD, route.room_ahead, route.facing),
            (Action.LEFT, route.room, turned(route.facing, left=True)),
            (Action.RIGHT, route.room, turned(route.facing, left=False)),
        ):
            if room in safe and (room, facing) not in reached:
                reached.add((room, facing))
                queue.append(Route((*route.actions, action), room, facing))
