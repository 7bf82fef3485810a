"""Making a move work as it did before: going there, and bringing about what it asks for."""

from collections import Counter
from collections.abc import Callable, Hashable
from typing import TypeAlias

from fogbench.worlds.fiction.agents.explorer.facts import DARK, in_hand, numbers_in
from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.lacks import lack_of_fact
from fogbench.worlds.fiction.agents.explorer.moves import ANYWHERE, DROP, TAKE, Recipe
from fogbench.worlds.fiction.agents.explorer.node import Node
from fogbench.worlds.fiction.agents.explorer.routes import Routes
from fogbench.worlds.fiction.agents.explorer.stepper import Stepper
from fogbench.worlds.fiction.zmachine.conditions import HERE

Goal: TypeAlias = Callable[[Node, Node], bool]
"""Of the states before and after a move."""
DEPTH = 5
"""How long a chain of causes may be."""
_MOST_STEPS = 150
_MOST_ROUNDS = 12
_MOST_DETOURS = 3
_MOST_LIGHTS = 2
_HOPE = 2
"""After so many failures of a move, it is mended ever more seldom."""


class Planner:
    """Each method returns the state that it reached, or None."""

    def __init__(self, known: Knowledge, stepper: Stepper) -> None:
        self._known, self._stepper = known, stepper
        self._facts, self._moves = known.facts, known.moves
        self._failures: Counter[Hashable] = Counter()
        self._routes = Routes(known)
        self.hands_fill = False
        """The story has been seen to limit what can be carried."""
        self.begin()

    def begin(self, needed: frozenset[int] = frozenset()) -> None:
        """Starts a new errand, on which the `needed` things are not dropped."""
        self._deadline, self._needed = self._known.steps + _MOST_STEPS, needed

    def achieve(self, node: Node, recipe: Recipe, goal: Goal, depth: int) -> Node | None:
        """If the move fails, it mends a fact that the move asked and that was otherwise before."""
        move, mended, deeds = recipe.move, 0, list(recipe.deeds)
        key = move, recipe.place, recipe.facts
        depth *= self._has_hope(key)
        for _ in range(_MOST_ROUNDS):
            if not (ready := self.approach(node, recipe, depth)):
                break
            child = self._stepper.step(ready, move)
            if self._stepper.has_ended or (child and goal(ready, child)):
                self._failures[key] = 0
                return child
            if child and child.place != ready.place and move.travels:
                self._routes.note_arrival(move, ready.place, child.place)
                break
            trace = self._stepper.trace
            if depth and (fact := self._fact_to_mend(ready, recipe, mended)) is not None:
                mended |= 1 << fact
                node = self.make(ready, fact, recipe.holds(fact), recipe.place, depth - 1) or ready
            elif depth and child and move.takes_time and trace.is_understood:
                node = child
            elif depth and deeds and not trace.is_understood:
                node = self.achieve(ready, deeds.pop(), _changes_something, depth - 1) or ready
            else:
                break
        self._failures[key] += bool(depth)
        return None

    def make(self, node: Node, fact: int, truth: bool, place: int, depth: int) -> Node | None:
        """Brings the fact about. `place` is where it will be needed."""
        thing, holder = self._facts.positions.get(fact, (0, 0))
        holder = place if holder == HERE else holder

        def goal(_: Node, after: Node) -> bool:
            if thing:
                parent = self._known.game.objects.parent(after.snapshot.memory, thing)
                return (parent == holder) == truth
            return bool(self._facts.at(after) >> fact & 1) == truth

        if goal(node, node):
            return node
        if (handled := self._by_hand(node, fact, truth, depth)) and goal(node, handled):
            return handled
        if truth and (placing := self._placing(thing, holder)):
            return self.achieve(node, placing, goal, depth)
        if setters := self._moves.setters.get((fact, truth)):
            recipe = min(
                setters,
                key=lambda r: self._failures[r.move, r.place, r.facts] + self._known.rng.random(),
            )
            return self.achieve(node, recipe, goal, depth)
        return None

    def approach(self, node: Node, recipe: Recipe, depth: int) -> Node | None:
        """Gets to where the move can be made, with its things."""
        if self._known.steps > self._deadline:
            return None
        move = recipe.move
        for thing in sorted(move.things):
            node = self._bring_forth(node, thing, depth)
        carried = {thing for thing in move.things if recipe.holds(in_hand(thing))}
        for thing in sorted(carried.difference(node.situation.held)):
            if not (depth and (holding := self.make(node, in_hand(thing), True, 0, depth - 1))):
                return None
            node = holding
        places = [recipe.place]
        if not move.place and not recipe.asked & recipe.facts & self._facts.of_place:
            # A thing may have been moved since.
            rooms = [self._routes.place_of(node, thing) for thing in move.things - carried]
            places = [node.place, *places, *rooms]
        for place in dict.fromkeys(places):
            there = self.walk(node, place, depth - 1) if depth or place == node.place else None
            if there and move.things <= self._known.things.at_hand(there):
                return there
        return None

    def walk(self, node: Node, place: int, depth: int) -> Node | None:
        shut: set[tuple[int, int]] = set()
        while node.place != place:
            route = self._routes.between(node.place, place, shut)
            if not route or len(shut) > _MOST_DETOURS:
                return None
            for neighbour in route:
                if not (child := self.go(node, neighbour, depth)):
                    shut.add((node.place, neighbour))
                    break
                node = child
        return node

    def go(self, node: Node, neighbour: int, depth: int) -> Node | None:
        way = self._moves.exits[node.place][neighbour]
        if self._known.rng.random() * self._routes.mishaps[way.move, node.place] > _HOPE:
            return None
        child = self.achieve(node, way, lambda _, after: after.place == neighbour, depth)
        if child and len(child.situation.held) < len(node.situation.held):
            self._routes.mishaps[way.move, node.place] += bool(way.move.verb)
        return self._in_the_light(child, depth) if child and child.situation.dark else child

    def take(self, node: Node, wanted: int) -> Node | None:
        """Hands may be full, so it drops the least useful things until the taking works."""
        handling = self._moves.handling
        if not (take := handling.get((TAKE, wanted))):
            return None
        key = take, self._known.things.condition_of(wanted, node)
        spare = sorted(set(node.situation.held) - self._needed) if self._has_hope(key) else []
        drops = (handling.get((DROP, thing)) for thing in self._known.weights.least_first(spare))
        for drop in (None, *filter(None, drops)):
            node = (drop and self._stepper.step(node, drop)) or node
            if (child := self._stepper.step(node, take)) and wanted in child.situation.held:
                self.hands_fill |= bool(drop)
                self._failures[key] = 0
                return child
        self._failures[key] += len(spare)
        return None

    def _fact_to_mend(self, node: Node, recipe: Recipe, mended: int) -> int | None:
        """One that the move has just asked, and that is not as it was when the move worked."""
        trace = self._stepper.trace
        # The parser is not watched, so a refusal of its own may be for any of them.
        asked = self._stepper.trials.causes.asked_in(trace) if trace.is_understood else recipe.asked
        wrong = numbers_in(asked & recipe.asked & (self._facts.at(node) ^ recipe.facts) & ~mended)
        return next((f for f in wrong if not lack_of_fact(self._known, f, recipe.holds(f))), None)

    def _by_hand(self, node: Node, fact: int, truth: bool, depth: int) -> Node | None:
        """Takes or drops what is in the wrong place, if the fact is of that kind."""
        objects, player = self._known.game.objects, self._known.game.player
        thing, holder = self._facts.positions.get(fact, (0, 0))
        if truth and fact in self._facts.empties:
            misplaced = objects.children(node.snapshot.memory, self._facts.empties[fact])
        elif thing and (holder == player or not truth):
            misplaced = [thing]
        else:
            return None
        for thing in misplaced:
            child = None
            if objects.parent(node.snapshot.memory, thing) == player:
                drop = self._moves.handling.get((DROP, thing))
                child = drop and self._stepper.step(node, drop)
            elif (TAKE, thing) in self._moves.handling:
                node = self._bring_forth(node, thing, depth)
                there = self.walk(node, self._routes.place_of(node, thing), depth)
                child = there and self.take(there, thing)
            if not child:
                return None
            node = child
        return node

    def _in_the_light(self, node: Node, depth: int) -> Node:
        at_hand = self._known.things.at_hand(node)
        lights = [r for r in self._moves.setters[DARK, False] if r.move.things <= at_hand]
        for light in lights[:_MOST_LIGHTS]:
            if light.move.place in (ANYWHERE, node.place):
                lit = self.achieve(node, light._replace(place=node.place), _is_lit, min(depth, 2))
                if lit and lit.place == node.place:
                    return lit
        return node

    def _bring_forth(self, node: Node, thing: int, depth: int) -> Node:
        """A thing may be nowhere until it is found, bought or made."""

        def goal(_: Node, after: Node) -> bool:
            return bool(self._routes.place_of(after, thing))

        source = self._moves.sources.get(thing)
        if not source or depth < 1 or thing in node.ever_held or goal(node, node):
            return node
        return self.achieve(node, source, goal, depth - 1) or node

    def _has_hope(self, key: Hashable) -> bool:
        return self._known.rng.random() * (1 + self._failures[key]) < _HOPE

    def _placing(self, thing: int, holder: int) -> Recipe | None:
        """A way to put the thing there, by the likeness of another's."""
        moves, held = self._moves, 1 << in_hand(thing)
        if not (drop := moves.handling.get((DROP, thing))) or holder == self._known.game.player:
            return None
        if holder in moves.exits:
            return Recipe(moves.move(drop.idea, holder, drop.things), holder, held, held)
        if holder in moves.placings and thing in self._known.things.named:
            return moves.with_another(*moves.placings[holder], self._known.things.named[thing])
        return None


def _changes_something(_: Node, after: Node) -> bool:
    return bool(after.changed)


def _is_lit(_: Node, after: Node) -> bool:
    return not after.situation.dark
