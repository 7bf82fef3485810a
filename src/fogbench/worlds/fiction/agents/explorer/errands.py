"""Doing again what has paid before. That joins discoveries which were made apart."""

from collections import deque
from collections.abc import Callable, Collection, Iterator
from itertools import product

from fogbench.worlds.fiction.agents.explorer.archive import Node
from fogbench.worlds.fiction.agents.explorer.moves import KnownMoves
from fogbench.worlds.fiction.agents.explorer.stepper import Stepper
from fogbench.worlds.fiction.agents.explorer.worth import Weights


class Errands:
    def __init__(self, stepper: Stepper, moves: KnownMoves, weights: Weights) -> None:
        self._stepper, self._moves, self._weights = stepper, moves, weights
        self.hands_fill = False
        """The story has been seen to limit what can be carried."""

    def collect(self, node: Node) -> Node:
        """Makes the moves that have paid here before, and hands in what may pay likewise."""
        node = self._make_gains(node)
        if not (patterns := self._moves.deposits[node.situation.place]):
            return node
        richer = self.opened(node)
        for pattern, thing in product(list(patterns), richer.situation.held):
            name = self._moves.name_of(thing.number)
            child = self._stepper.step(richer, pattern.format(name)) if name else None
            # A story may count its hoard afresh, so one treasure alone can lower the score.
            is_treasure = thing.number in self._weights.treasures
            richer = child if child and (is_treasure or child.worth > richer.worth) else richer
        return richer if richer.situation.score > node.situation.score else node

    def opened(self, node: Node) -> Node:
        """With everything open that stands here and is known to open."""
        near = {thing.number for thing in node.situation.near}
        for move in self._moves.at(node.situation):
            if move.startswith("open ") and self._moves.named(move) <= near:
                child = self._stepper.step(node, move)
                node = child if child and child.events.plain else node
        return node

    def _make_gains(self, node: Node) -> Node:
        place, tried = node.situation.place, set()
        gains = self._moves.gains[place]
        while gains and (
            untried := [m for m in self._moves.at(node.situation) if m in gains and m not in tried]
        ):
            for command in untried:
                tried.add(command)
                child = self._stepper.step(node, command)
                if child and child.situation.place == place and child.worth > node.worth:
                    node = child
        for thing in node.situation.near:
            if self._weights.uses[thing.number] and not node.has_held(thing.number):
                child = self.take(node, thing.number)
                node = child if child and child.worth > node.worth else node
        return node

    def take(self, node: Node, wanted: int) -> Node | None:
        """Hands may be full, so it drops the least useful things until the taking works."""
        if take := self._moves.way_to("take", wanted):
            held = self._weights.least_first(node.situation.held)
            for drop in ("", *filter(None, (self._moves.way_to("drop", n) for n in held))):
                node = (drop and self._stepper.step(node, drop)) or node
                if (child := self._stepper.step(node, take)) and child.has_held(wanted):
                    self.hands_fill |= bool(drop)
                    return child
        return None

    def spread(self, start: Node) -> Node:
        """Walks the known map for as far as this state is the best of some cell.

        Returns the worthiest state on the way.
        """

        def arrive(node: Node) -> Node | None:
            if node.situation.dark:
                node = self.collect(node)  # A lamp may be all that it lacks.
            return self.collect(node) if node.cells else None

        return max(self._tour(start, arrive), key=lambda node: node.worth)

    def try_out(self, start: Node, things: Collection[int]) -> None:
        """Takes things that have just changed to each known place, and makes their moves there."""
        for node in self._tour(start, lambda node: node):
            for move in self._moves.at(node.situation):
                is_theirs = not self._moves.named(move).isdisjoint(things)
                if is_theirs and self._stepper.is_promising(node, move):
                    self._stepper.step(node, move)

    def _tour(self, start: Node, arrive: Callable[[Node], Node | None]) -> Iterator[Node]:
        """One state in each known place, nearest first. `arrive` gives the one to go on from."""
        queue, reached = deque([start]), {start.situation.place}
        while queue:
            yield (node := queue.popleft())
            for place in list(self._moves.exits[node.situation.place]):
                child = None if place in reached else self._go(node, place)
                if child and child.situation.place not in reached and (child := arrive(child)):
                    reached.add(child.situation.place)
                    queue.append(child)

    def _go(self, node: Node, place: int) -> Node | None:
        """If the way is shut, it does what was done before the way was first taken."""
        here = node.situation.place
        command, opener = self._moves.exits[here][place], self._moves.openers[here, place]
        child = self._stepper.step(node, command)
        if not opener or (child and child.situation.place != here):
            return child
        for doing in opener:
            node = self._stepper.step(node, doing) or node
        return self._stepper.step(node, command)
