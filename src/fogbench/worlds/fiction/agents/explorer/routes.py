"""The map: the known ways between places, and how far each can be trusted."""

import heapq
from collections import Counter

from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.moves import Move
from fogbench.worlds.fiction.agents.explorer.node import Node


class Routes:
    def __init__(self, known: Knowledge) -> None:
        self._exits, self._objects = known.moves.exits, known.game.objects
        self.mishaps: Counter[tuple[Move, int]] = Counter()
        """How often a move out of a place has led somewhere new, or lost what was in hand."""

    def between(self, start: int, goal: int, shut: set[tuple[int, int]]) -> list[int]:
        """The places after the start, by plain directions and sure ways if it can."""
        queue: list[tuple[int, list[int]]] = [(0, [start])] if goal in self._exits else []
        reached: set[int] = set()
        while queue:
            cost, route = heapq.heappop(queue)
            if (place := route[-1]) == goal:
                return route[1:]
            if place not in reached:
                reached.add(place)
                for neighbour, way in self._exits.get(place, {}).items():
                    if neighbour not in reached and (place, neighbour) not in shut:
                        extra = 1 + bool(way.move.verb) + self.mishaps[way.move, place]
                        heapq.heappush(queue, (cost + extra, [*route, neighbour]))
        return []

    def note_arrival(self, move: Move, start: int, end: int) -> None:
        """For a move that has not led where it was meant to."""
        ways = self._exits.get(start, {}).items()
        self.mishaps[move, start] += any(to != end and way.move is move for to, way in ways)

    def place_of(self, node: Node, thing: int) -> int:
        """0 if the thing is in no known place."""
        around = self._objects.ancestors(node.snapshot.memory, thing)
        return next((place for place in around if place in self._exits), 0)
