"""What the search reads from a story's memory: the place, the score and the things around."""

import re
from typing import NamedTuple

from fogbench.worlds.fiction.agents.explorer.conditions import Conditions
from fogbench.worlds.fiction.agents.explorer.flags import Flags
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.effects import Baseline
from fogbench.worlds.fiction.zmachine.frotz import Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.image import Memory

_DARK = re.compile("pitch (?:black|dark)")
"""What Infocom's and Inform's libraries say where there is no light."""
_MOST_THINGS = 100
"""A damaged tree may run in a circle."""


class Thing(NamedTuple):
    number: int
    parent: int
    condition: int


class Situation(NamedTuple):
    place: int
    score: int
    held: list[Thing]
    near: list[Thing]
    """What is in the room. Both lists go into containers."""
    shown: int
    """A bit for each attribute that differs from the start and can be noticed: open, lit."""
    hidden: int
    """The same for those that cannot: unlocked, examined."""
    flags: int
    """The same for the story's variables that some command is known to set."""
    at_hand: int
    """The bits of the things that are held or near."""
    in_hand: int
    """Those of the held ones alone."""
    dark: bool
    seat: int
    """What the player is in or on, which is mostly the place."""

    @property
    def scene(self) -> tuple[int, bool, int]:
        """What fails in the dark or from the floor may work in the light or from a chair."""
        return self.place, self.dark, self.seat


class SituationReader:
    def __init__(self, game: Interpreter, finder: ActionFinder, start: bytes) -> None:
        self._game, self._layout = game, finder.layout
        self._attributes = self._layout.attributes & ~finder.scratch.tree
        self._attributes_of_one = self._attributes & self._layout.entries([1])
        self._start = Baseline(self._layout, start)
        self._first_memory = start
        self._places: set[int] = set()
        self.half_turn = game.end_of_command if game.image.inform else None
        """Where a trial stops. In Inform, the rest of the turn is slow and blurs what it did."""
        self.conditions = Conditions(game, self.half_turn, start)
        self.flags = Flags()
        self.carried_unseen: set[int] = set()
        """Things such as spells, which count as held once they have left their first place."""

    def attributes_of(self, memory: Memory, number: int) -> int:
        """Noticeable or not, but without those that the parser scribbles on."""
        return self._game.objects.attributes(memory, number) & self._attributes_of_one

    def read(self, snapshot: Snapshot, text: str, *, was_dark: bool = False) -> Situation:
        game, memory = self._game, snapshot.memory
        place = game.room(memory)
        tree, values = self._start.changes_to(memory)
        if place not in self._places:
            # What has changed in a room on arrival says only that it has been visited.
            self._places.add(place)
            self._attributes &= ~(tree & self._layout.entries([place]))
        altered = tree & self._attributes
        dark = bool(_DARK.search(game.ask(snapshot, "look") if was_dark else text))
        player = game.player
        in_hand = self._layout.entries(game.objects.children(memory, player))
        if not dark:
            self.conditions.test(snapshot, altered, in_hand)
        held, near = self._with_contents(memory, player), self._with_contents(memory, place)
        held += self._unseen_things(memory, held + near)
        return Situation(
            place,
            game.score(memory),
            held,
            near,
            altered & self.conditions.shown,
            altered & ~self.conditions.shown,
            values & self.flags.watched,
            self._layout.entries(thing.number for thing in held + near),
            in_hand,
            dark,
            game.objects.parent(memory, player),
        )

    def things_in(self, bits: int) -> list[int]:
        return list(self._layout.objects_in(bits))

    def is_tangled(self, memory: Memory, before: Situation, after: Situation) -> bool:
        """Some stories let a thing get inside itself, and then loop for ever."""
        lost = before.at_hand & ~after.at_hand if before.place == after.place else 0
        suspects = {self._game.player, *self._layout.objects_in(lost)}
        return any(number in self._game.objects.ancestors(memory, number) for number in suspects)

    def _unseen_things(self, memory: Memory, seen: list[Thing]) -> list[Thing]:
        parent = self._game.objects.parent
        return [
            Thing(number, holder, 0)
            for number in sorted(self.carried_unseen)
            if (holder := parent(memory, number)) != parent(self._first_memory, number)
            if holder and all(number != thing.number for thing in seen)
        ]

    def _with_contents(self, memory: Memory, holder: int) -> list[Thing]:
        children, condition = self._game.objects.children, self.conditions.of
        things: list[Thing] = []
        holders = [holder]
        for parent in holders:
            for number in sorted(children(memory, parent)):
                if number != self._game.player and len(things) < _MOST_THINGS:
                    things.append(Thing(number, parent, condition(memory, number)))
                    holders.append(number)
        return things
