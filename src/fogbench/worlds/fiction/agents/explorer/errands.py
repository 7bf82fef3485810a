"""Doing again what has paid before. That joins discoveries which were made apart."""

from collections import Counter, deque

from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.moves import TAKE
from fogbench.worlds.fiction.agents.explorer.node import Node
from fogbench.worlds.fiction.agents.explorer.planner import DEPTH, Planner
from fogbench.worlds.fiction.agents.explorer.stepper import Stepper

_TRIES_OF_AN_ENDING = 3


class Errands:
    def __init__(self, known: Knowledge, stepper: Stepper, planner: Planner) -> None:
        self._known, self._stepper, self._planner = known, stepper, planner
        self._tries: Counter[tuple[int, int]] = Counter()
        self._finishers: Counter[int] = Counter()

    def run(self, node: Node) -> None:
        """Makes the gains of this place, and then of the map, for as long as there are more."""
        node = self._collect(node)
        while (reached := self._spread(node)).worth > node.worth:
            node = reached
        if self._known.moves.endings and self._is_first_so_far(node):
            for move, recipe in list(self._known.moves.endings.items()):
                self._planner.begin(move.things)
                self._planner.achieve(node, recipe, lambda *_: False, DEPTH)

    def reach_for_things(self, node: Node) -> None:
        """With full hands, nothing shows that a thing can be taken."""
        self._planner.begin()
        for thing in node.situation.near:
            if thing not in node.ever_held and (TAKE, thing) in self._known.moves.handling:
                self._tries[key := (thing, self._known.things.condition_of(thing, node))] += 1
                if self._known.rng.random() * self._tries[key] ** 2 < 1:
                    self._planner.take(node, thing)

    def _is_first_so_far(self, node: Node) -> bool:
        """Whether it is among the first few to go for an ending with its score."""
        self._finishers[node.situation.score] += 1
        return self._finishers[node.situation.score] <= _TRIES_OF_AN_ENDING

    def _spread(self, start: Node) -> Node:
        """Walks the known map for as far as this state is the best of some cell.

        Returns the worthiest state on the way.
        """
        queue, reached, best = deque([start]), {start.place}, start
        depth = DEPTH if self._stepper.archive.leads(start) else 2
        while queue:
            node = queue.popleft()
            for place in list(self._known.moves.exits.get(node.place, ())):
                self._planner.begin()
                child = None if place in reached else self._planner.go(node, place, depth)
                if child and child.cells:
                    reached.add(place)
                    queue.append(child := self._collect(child))
                    best = max(best, child, key=lambda node: node.worth)
        return best

    def _collect(self, node: Node) -> Node:
        """Makes the moves that have paid here, and takes what is worth having."""
        moves, planner = self._known.moves, self._planner
        depth = DEPTH if self._stepper.archive.leads(node) else 0
        for move, recipe in list(moves.gains[node.place].items()):
            if move not in node.earned:
                planner.begin(move.things)
                node = _better(node, planner.achieve(node, recipe, _earns, depth))
        planner.begin()
        for thing in node.situation.near:
            take = moves.handling.get((TAKE, thing))
            if take and take.changes and thing not in node.ever_held:
                is_useful = self._known.weights.uses[thing]
                child = planner.take(node, thing) if is_useful else self._stepper.step(node, take)
                node = _better(node, child)
        return self._hand_in(node)

    def _hand_in(self, node: Node) -> Node:
        """Where parting with a thing has earned points, another may do so too."""
        known, richer = self._known, node
        for recipe, paid in list(known.moves.deposits[node.place].values()):
            for thing in richer.situation.held:
                if thing in known.things.named and thing not in node.handed_in:
                    self._planner.begin()
                    like = known.moves.with_another(recipe, paid, known.things.named[thing])
                    child = self._planner.achieve(richer, like, _parts_with_something, 2)
                    # A story may count its hoard afresh, so one treasure alone can lower the score.
                    is_treasure = child and thing in known.weights.treasures
                    richer = child if child and is_treasure else _better(richer, child)
        is_richer = richer.situation.score > node.situation.score
        return richer if is_richer and richer.place == node.place else node


def _better(node: Node, child: Node | None) -> Node:
    return child if child and child.place == node.place and child.worth > node.worth else node


def _earns(before: Node, after: Node) -> bool:
    return after.situation.score > before.situation.score


def _parts_with_something(before: Node, after: Node) -> bool:
    return len(after.situation.held) < len(before.situation.held)
