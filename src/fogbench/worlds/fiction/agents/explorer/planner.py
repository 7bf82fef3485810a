"""Making a move work as it did before: going there, and bringing about what it asks for."""

import heapq
from collections import Counter
from collections.abc import Callable, Hashable
from typing import TypeAlias

from fogbench.worlds.fiction.agents.explorer.facts import DARK, in_hand, numbers_in
from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.moves import ANYWHERE, DROP, TAKE, Move, Recipe
from fogbench.worlds.fiction.agents.explorer.node import Node
from fogbench.worlds.fiction.agents.explorer.stepper import Stepper
from fogbench.worlds.fiction.agents.explorer.wishes import Wish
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
        self._strays: Counter[tuple[Move, int]] = Counter()
        """How often a way out of a place has led somewhere new, or lost what was in hand."""
        self.hands_fill = False
        """The story has been seen to limit what can be carried."""
        self.begin()

    def begin(self, needed: frozenset[int] = frozenset()) -> None:
        """Starts a new errand, on which the `needed` things are not dropped."""
        self._deadline, self._needed = self._known.steps + _MOST_STEPS, needed

    def lack(self, wish: Wish) -> Hashable:
        """Something that has to be found before the wish can be granted, or None."""
        recipe, moves = wish.recipe, self._moves
        for thing in sorted(recipe.move.things.difference(self._known.things.named)):
            return "thing", thing
        if recipe.place not in moves.exits:
            return "place", recipe.place
        held = self._facts.at(wish.origins[0]) if wish.origins else -1
        if not wish.test and wish.fact is None:
            for fact in map(in_hand, sorted(recipe.move.things)):
                if (recipe.facts & ~held) >> fact & 1 and (lacking := self._lack_for(fact, True)):
                    return lacking
        return wish.fact and self._lack_for(wish.fact, bool(recipe.facts >> wish.fact & 1))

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
                ways = self._moves.exits.get(ready.place, {})
                is_astray = any(to != child.place and way.move is move for to, way in ways.items())
                self._strays[move, ready.place] += is_astray
                break
            trace = self._stepper.trace
            asked = self._stepper.trials.causes.asked_in(trace) if trace.is_understood else -1
            wrong = asked & recipe.asked & (self._facts.at(ready) ^ recipe.facts) & ~mended
            truths = ((fact, bool(recipe.facts >> fact & 1)) for fact in numbers_in(wrong))
            if depth and (cure := next((t for t in truths if not self._lack_for(*t)), None)):
                mended |= 1 << cure[0]
                node = self.make(ready, *cure, recipe.place, depth - 1) or ready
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
        carried = {thing for thing in move.things if recipe.facts >> in_hand(thing) & 1}
        for thing in sorted(carried.difference(node.situation.held)):
            if not (depth and (holding := self.make(node, in_hand(thing), True, 0, depth - 1))):
                return None
            node = holding
        places = [recipe.place]
        if not move.place and not recipe.asked & recipe.facts & self._facts.of_place:
            # A thing may have been moved since.
            rooms = [self._room_of(node, thing) for thing in move.things - carried]
            places = [node.place, *places, *rooms]
        for place in dict.fromkeys(places):
            there = self.walk(node, place, depth - 1) if depth or place == node.place else None
            if there and move.things <= self._known.things.at_hand(there):
                return there
        return None

    def walk(self, node: Node, place: int, depth: int) -> Node | None:
        shut: set[tuple[int, int]] = set()
        while node.place != place:
            route = self._route(node.place, place, shut)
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
        if self._known.rng.random() * self._strays[way.move, node.place] > _HOPE:
            return None
        child = self.achieve(node, way, lambda _, after: after.place == neighbour, depth)
        if child and len(child.situation.held) < len(node.situation.held):
            self._strays[way.move, node.place] += bool(way.move.verb)
        if child and child.situation.dark:
            at_hand = self._known.things.at_hand(child)
            lights = self._moves.setters[DARK, False]
            for light in [light for light in lights if light.move.things <= at_hand][:_MOST_LIGHTS]:
                if light.move.place in (ANYWHERE, neighbour):
                    lit = self.achieve(
                        child, light._replace(place=neighbour), _is_lit, min(depth, 2)
                    )
                    if lit and lit.place == neighbour:
                        return lit
        return child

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
                there = self.walk(node, self._room_of(node, thing), depth)
                child = there and self.take(there, thing)
            if not child:
                return None
            node = child
        return node

    def _bring_forth(self, node: Node, thing: int, depth: int) -> Node:
        """A thing may be nowhere until it is found, bought or made."""

        def goal(_: Node, after: Node) -> bool:
            return bool(self._room_of(after, thing))

        source = self._moves.sources.get(thing)
        if not source or depth < 1 or thing in node.ever_held or goal(node, node):
            return node
        return self.achieve(node, source, goal, depth - 1) or node

    def _has_hope(self, key: Hashable) -> bool:
        return self._known.rng.random() * (1 + self._failures[key]) < _HOPE

    def _lack_for(self, fact: int, truth: bool) -> Hashable:
        moves, player = self._moves, self._known.game.player
        thing, holder = self._facts.positions.get(fact, (player, player))
        if moves.setters.get((fact, truth)) and not (truth and holder == HERE):
            return None
        if truth and fact in self._facts.empties:
            return "never" if self._facts.empties[fact] in moves.exits else None
        if not truth or player in (thing, holder):
            return fact, truth
        if not moves.setters.get((in_hand(thing), False)):
            return in_hand(thing), False
        is_known = holder == HERE or holder in moves.exits or holder in moves.placings
        return None if is_known else ("holder", holder)

    def _placing(self, thing: int, holder: int) -> Recipe | None:
        """A way to put the thing there, by the likeness of another's."""
        moves, held = self._moves, 1 << in_hand(thing)
        if not (drop := moves.handling.get((DROP, thing))) or holder == self._known.game.player:
            return None
        if holder in moves.exits:
            return Recipe(moves.move(drop.idea, holder, drop.things), holder, held, held)
        if holder in moves.placings:
            return moves.with_another(*moves.placings[holder], self._known.things.named[thing])
        return None

    def _room_of(self, node: Node, thing: int) -> int:
        around = self._known.game.objects.ancestors(node.snapshot.memory, thing)
        return next((place for place in around if place in self._moves.exits), 0)

    def _route(self, start: int, goal: int, shut: set[tuple[int, int]]) -> list[int]:
        """The places after the start, by plain directions and sure ways if it can."""
        queue: list[tuple[int, list[int]]] = [(0, [start])] if goal in self._moves.exits else []
        reached: set[int] = set()
        while queue:
            cost, route = heapq.heappop(queue)
            if (place := route[-1]) == goal:
                return route[1:]
            if place not in reached:
                reached.add(place)
                for neighbour, way in self._moves.exits.get(place, {}).items():
                    if neighbour not in reached and (place, neighbour) not in shut:
                        extra = 1 + bool(way.move.verb) + self._strays[way.move, place]
                        heapq.heappush(queue, (cost + extra, [*route, neighbour]))
        return []


def _changes_something(_: Node, after: Node) -> bool:
    return bool(after.changed)


def _is_lit(_: Node, after: Node) -> bool:
    return not after.situation.dark
