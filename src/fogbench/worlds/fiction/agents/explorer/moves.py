"""The commands that have been seen to do something, and where each is worth trying again."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import pairwise

from fogbench.worlds.fiction.agents.explorer.situation import Situation
from fogbench.worlds.fiction.zmachine.game import Interpreter

THEN = " then "
"""Joins the commands of a move that has several."""


class KnownMoves:
    def __init__(self, game: Interpreter, directions: Sequence[str]) -> None:
        self._game, self.directions = game, directions
        # Each maps a command to the objects that it names, which must be at hand.
        self._by_place: dict[int, dict[str, frozenset[int]]] = defaultdict(dict)
        self._by_thing: dict[int, dict[str, frozenset[int]]] = defaultdict(dict)
        story, objects = game.image.story, game.objects
        self._words = {n: objects.words(story, n) for n in objects.numbers}
        self._names = {n: objects.name(story, n).lower().split() for n in objects.numbers}
        self._named: dict[str, frozenset[int]] = {}
        self.exits: dict[int, dict[int, str]] = defaultdict(dict)
        """For each place, a command that has led to each of its neighbours."""
        self.openers: dict[tuple[int, int], list[str]] = {}
        """What was done before each exit was first taken, such as opening its door."""
        self.gains: dict[int, set[str]] = defaultdict(set)
        """For each place, the commands that have raised a state's worth there."""
        self.deposits: dict[int, dict[str, set[int]]] = defaultdict(dict)
        """For each place, patterns such as `put {} in case`, and the things that earned points."""

    def at(self, situation: Situation) -> list[str]:
        at_hand = [thing.number for thing in situation.held + situation.near]
        present = set(at_hand)
        tables = [self._by_place[situation.place], *map(self._by_thing.__getitem__, at_hand)]
        found = (move for table in tables for move, named in table.items() if named <= present)
        return list(dict.fromkeys(found))

    def all_at(self, situation: Situation) -> list[str]:
        """With every direction, since a way may have opened since the place was studied."""
        return list(dict.fromkeys([*self.directions, *self.at(situation)]))

    def named(self, command: str) -> frozenset[int]:
        return self._named.get(command, frozenset())

    def way_to(self, verb: str, thing: int) -> str | None:
        moves = self._by_thing[thing].items()
        return next((m for m, named in moves if m.startswith(f"{verb} ") and len(named) == 1), None)

    def name_of(self, thing: int) -> str:
        return (self.way_to("drop", thing) or self.way_to("take", thing) or "").partition(" ")[2]

    def learn_deposit(self, place: int, command: str, thing: int) -> int:
        """Returns how many things have earned points in this way."""
        name = self.name_of(thing)
        if not name or f" {name} " not in f"{command} ":
            return 0
        pattern = f"{command} ".replace(f" {name} ", " {} ", 1).strip()
        things = self.deposits[place].setdefault(pattern, set())
        things.add(thing)
        return len(things)

    def forget(self, command: str) -> None:
        for table in (*self._by_place.values(), *self._by_thing.values()):
            table.pop(command, None)
        self._named.pop(command, None)

    def learn(self, command: str, situation: Situation) -> None:
        """A command that names only objects goes wherever they go. Others belong to the place."""
        at_hand = [thing.number for thing in situation.held + situation.near]
        named: set[int] = set()
        local = False
        for before, text in pairwise(command.partition(THEN)[0].split()):
            if (word := self._game.image.look_up(text)) and word.noun:
                owners = [number for number in at_hand if word.text in self._words[number]]
                # `trap door` is not the other door.
                named.update(sorted(owners, key=lambda n: before not in self._names[n])[:1])
                local |= not owners
        table = (
            self._by_place[situation.place] if local or not named else self._by_thing[min(named)]
        )
        table[command] = self._named[command] = frozenset(named)
