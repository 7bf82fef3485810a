"""The conditions that the story has been seen to test, and which of them hold in a state.

Each has a number, so a set of them is the bits of one integer.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from fogbench.worlds.fiction.agents.explorer.node import Node
from fogbench.worlds.fiction.zmachine.conditions import (
    BYTE,
    HERE,
    WORD,
    Condition,
    pack,
    unpack,
    value_at,
    which_hold,
)
from fogbench.worlds.fiction.zmachine.game import Interpreter

DARK = 0
HAMPERED = 0b11
"""The first two facts, which every command depends on: it is dark; the player is not at large."""


def in_hand(thing: int) -> int:
    """The number of the fact that the thing is in the player's hands."""
    return thing + 1


def numbers_in(facts: int) -> Iterator[int]:
    while facts:
        yield (number := facts.bit_length() - 1)
        facts ^= 1 << number


def changes_in(node: Node) -> list[tuple[int, int]]:
    """The facts that its last move changed, each with its new truth."""
    return [(fact, node.facts >> fact & 1) for fact in numbers_in(node.changed)]


class Facts:
    def __init__(self, game: Interpreter) -> None:
        self._game, objects = game, game.objects
        self._conditions = np.zeros(1, np.int64)
        self._numbers: dict[int, int] = {}
        self.positions: dict[int, tuple[int, int]] = {}
        """For each fact that says that a thing is in a holder, or `HERE`, those two."""
        self.places: dict[int, int] = {}
        """For each fact that says that the player is in a place, that place."""
        self.empties: dict[int, int] = {}
        """For each fact that says that a holder is empty, that holder."""
        self.of_tree = self.of_position = self.of_place = 0
        self.of_attributes: dict[int, int] = defaultdict(int)
        self.restless = 0
        """Those that say nothing about the world, such as what `it` means."""
        for fact in numbers_in(HAMPERED):
            self._append(pack(fact, 0, 2, False))  # No bit is ever 2, so `at` sets these itself.
        for thing in objects.numbers:
            self._add(self.inside(thing, game.player))
        self.of_hands = self.of_position

    def at(self, node: Node) -> int:
        if node.facts_known != len(self._numbers):
            place, seat, dark, *_ = node.situation
            is_confined = seat != place or node.snapshot.counter != self._game.opening.counter
            node.facts = self.of(node.snapshot.memory, place) | dark | is_confined << 1
            node.facts_known = len(self._numbers)
        return node.facts

    def of(self, memory: bytes, place: int) -> int:
        bits = bytearray(len(self._numbers) // 8 + 1)
        which_hold(memory, place, self._conditions, len(self._numbers), bits)
        return int.from_bytes(bits, "little")

    def number(self, condition: int) -> int | None:
        return self._numbers.get(condition)

    def condition(self, fact: int) -> int:
        return int(self._conditions[fact])

    def learn(self, condition: int, node: Node) -> int:
        """Gives a number to a condition that was first tested in this state."""
        fact, (address, width, value, is_less) = self._add(condition), unpack(condition)
        is_variable = not self.of_tree >> fact & 1
        may_be_place = is_variable or self.positions.get(fact, (0,))[0] == self._game.player
        is_equality = width >= BYTE and not is_less and value != HERE
        found = value_at(node.snapshot.memory, address, width)
        if may_be_place and is_equality and found == node.place:
            self.places[fact] = value
            self.of_place |= 1 << fact
        return fact

    def inside(self, thing: int, holder: int) -> int:
        """The condition that the thing's parent is the holder."""
        return self._link_is(thing, 0, holder)

    def empty(self, holder: int) -> int:
        """The condition that the holder has no child."""
        return self._link_is(holder, 2, 0)

    def _link_is(self, thing: int, link: int, value: int) -> int:
        objects = self._game.objects
        address = objects.address(thing) + objects.attribute_bytes + link * objects.link_size
        return pack(address, BYTE if objects.link_size == 1 else WORD, value, False)

    def _add(self, condition: int) -> int:
        fact, objects = self._append(condition), self._game.objects
        tested: Condition = unpack(condition)
        thing, offset = divmod(tested.address - objects.address(0), objects.entry_size)
        if thing in objects.numbers:
            self.of_tree |= 1 << fact
            self.of_attributes[thing] |= (offset < objects.attribute_bytes) << fact
            if offset == objects.attribute_bytes and tested.value:
                self.positions[fact] = thing, tested.value
                self.of_position |= 1 << fact
            elif condition == self.empty(thing):
                self.empties[fact] = thing
                self.of_position |= 1 << fact
        return fact

    def _append(self, condition: int) -> int:
        fact = self._numbers[condition] = len(self._numbers)
        if fact == len(self._conditions):
            self._conditions = np.resize(self._conditions, 2 * fact)
        self._conditions[fact] = condition
        return fact
