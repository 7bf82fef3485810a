"""Learning which facts there are, what is wished of them, and which moves bring them about."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from fogbench.worlds.fiction.agents.explorer.facts import HAMPERED, numbers_in
from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.moves import ANYWHERE, Move, Recipe
from fogbench.worlds.fiction.agents.explorer.node import Node
from fogbench.worlds.fiction.agents.explorer.wishes import Wish
from fogbench.worlds.fiction.zmachine.conditions import HERE, holds, unpack, value_at
from fogbench.worlds.fiction.zmachine.tracing import Trace, read_test

_MOST_SETTERS = 3
_MOST_VERBS = 6
"""A fact that more verbs change is restless."""
_MOST_CHANGES = 16
_LONGEST_STRIDE, _MOST_STRIDES = 2, 12
"""Of a counter, on its way to the value that is asked for."""


class _Change(NamedTuple):
    recipe: Recipe
    before: bytes
    after: dict[int, int]
    """The bytes that differ, by address."""


class Causes:
    def __init__(self, known: Knowledge) -> None:
        self._known, self._facts = known, known.facts
        self._verbs: dict[int, set[int]] = defaultdict(set)
        # A move may write to an address long before or after any code is seen to test it.
        self._changes: dict[int, dict[tuple[int, int], _Change]] = defaultdict(dict)
        self._tested: dict[int, list[int]] = defaultdict(list)

    def asked_in(self, trace: Trace) -> int:
        asked, tests = 0, self._known.wishes.tests
        for test in trace.tests:
            asked |= 1 << tests[test]
        return asked & ~self._facts.restless

    def learn_tests(self, node: Node, move: Move, trace: Trace) -> None:
        """Each new one brings the wish to see it come out the other way."""
        wishes = self._known.wishes
        if not (new := wishes.new_in(trace, move)):
            return
        for test in new:
            wishes.note(test, self.fact_of(read_test(test)[1], node))
        recipe = Recipe(move, node.place, move.asks | self.asked_in(trace), self._facts.at(node))
        for test in new:
            fact, truth = wishes.tests[test], not test & 1
            wished = recipe._replace(facts=recipe.facts ^ 1 << fact)
            thing, holder = self._facts.positions.get(fact, (0, 0))
            if place := self._facts.places.get(fact):
                if truth and move.place == ANYWHERE:
                    wishes.keen.append(Wish(wished._replace(place=place), (node,), None, test ^ 1))
            elif truth or not (holder == HERE or thing in move.carried):
                wishes.keen.append(Wish(wished, (node,), fact, test ^ 1))

    def learn_refusal(self, node: Node, move: Move) -> None:
        """The parser may accept a thing once it has moved, as a spell does when it is learned."""
        for thing in sorted(move.things):
            holder = self._known.game.objects.parent(node.snapshot.memory, thing)
            fact = self.fact_of(self._facts.inside(thing, holder), node)
            if (
                thing in self._known.things.unseen
                and move.idea.expected
                and not move.asks >> fact & 1
            ):
                recipe = Recipe(move, node.place, 1 << fact, self._facts.at(node) ^ 1 << fact)
                self._known.wishes.keen.append(Wish(recipe, (node,), fact))
            move.asks |= 1 << fact

    def fact_of(self, condition: int, node: Node) -> int:
        if (fact := self._facts.number(condition)) is None:
            fact, address = self._facts.learn(condition, node), unpack(condition).address
            self._tested[address].append(fact)
            for change in (*self._changes[address].values(), *self._changes[address + 1].values()):
                self._relate(change, fact, node)
        return fact

    def learn_setters(self, node: Node, recipe: Recipe, changed: int) -> int:
        """Of the facts that the move has changed, returns those that belong to the world."""
        facts, move = self._facts, recipe.move
        changed &= ~(HAMPERED | facts.of_place | facts.restless)
        for fact in numbers_in(changed & ~move.changes):
            # Many verbs take off the very hat that they name.
            if not any(facts.of_attributes[thing] >> fact & 1 for thing in move.things):
                self._verbs[fact].add(move.verb)
            if len(self._verbs[fact]) > _MOST_VERBS and not facts.of_position >> fact & 1:
                facts.restless |= 1 << fact
            else:
                self._add_setter(recipe, fact, not recipe.holds(fact), node)
        return changed & ~facts.restless

    def learn_change(self, node: Node, recipe: Recipe, after: bytes) -> None:
        before = node.snapshot.memory
        differs = np.frombuffer(before, np.uint8) != np.frombuffer(after, np.uint8)
        change = _Change(recipe, before, {at: after[at] for at in np.flatnonzero(differs).tolist()})
        for address in change.after:
            if len(changes := self._changes[address]) < _MOST_CHANGES:
                changes.setdefault((before[address], after[address]), change)
            # A counter changes in the second byte of its word.
            for fact in self._tested.get(address - 1, ()):
                self._relate(change, fact, node)

    def _relate(self, change: _Change, fact: int, node: Node) -> None:
        """Makes the move a setter of the fact if it changed that, or counted towards it."""
        (recipe, before, changed), facts = change, self._facts
        if (recipe.move.changes | facts.restless | facts.of_place) >> fact & 1:
            return
        address, width, wanted, _ = unpack(condition := facts.condition(fact))
        word = bytes(changed.get(at, before[at]) for at in (address, address + 1))
        after = before[:address] + word
        truth, old = holds(before, recipe.place, condition), value_at(before, address, width)
        stride = value_at(after, address, width) - old
        is_set = holds(after, recipe.place, condition) != truth
        counts = (
            0 < abs(stride) <= _LONGEST_STRIDE and 1 <= (wanted - old) / stride <= _MOST_STRIDES
        )
        if is_set or (counts and not recipe.move.travels and not facts.of_tree >> fact & 1):
            recipe.move.takes_time |= not is_set
            recipe.move.results[recipe.facts & recipe.asked] = True
            self._add_setter(recipe, fact, not truth, node)

    def _add_setter(self, recipe: Recipe, fact: int, truth: bool, node: Node) -> None:
        recipe.move.changes |= 1 << fact
        if len(setters := self._known.moves.setters[fact, truth]) < _MOST_SETTERS:
            setters.append(recipe)
            self._known.wishes.supply((fact, truth), node)
