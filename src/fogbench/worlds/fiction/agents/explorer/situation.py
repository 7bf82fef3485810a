"""What the search reads from a story's memory: the place, the score and the things around."""

import re
import struct
from collections.abc import Hashable
from typing import NamedTuple

from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.frotz import Snapshot
from fogbench.worlds.fiction.zmachine.game import Game
from fogbench.worlds.fiction.zmachine.image import Memory

_DARK = re.compile("pitch (?:black|dark)")
"""What Infocom's and Inform's libraries say where there is no light."""


class Thing(NamedTuple):
    number: int
    parent: int
    attributes: bytes


class Situation(NamedTuple):
    place: int
    score: int
    held: list[Thing]
    near: list[Thing]
    """What is in the room. Both lists go one level into containers."""
    altered: int
    """A bit for each attribute of a thing that differs from the start: open, lit, unlocked."""
    flags: int
    """The same for the story's variables that some command is known to set."""
    dark: bool


class Surveyor:
    def __init__(self, game: Game, finder: ActionFinder, start: Memory) -> None:
        self._game, self._layout = game, finder.layout
        objects = game.objects
        rest = objects.entry_size - objects.attribute_bytes - objects.link_size
        link = "B" if objects.link_size == 1 else "H"
        self._parents = struct.Struct(
            ">" + f"{objects.attribute_bytes}x{link}{rest}x" * objects.count
        )
        entry = (b"\xff" * objects.attribute_bytes).ljust(objects.entry_size, b"\0")
        self._attributes = int.from_bytes(entry * objects.count, "little") & ~finder.scratch.tree
        self._start = self._layout.read(start)
        self._places: set[int] = set()
        self._flags = 0

    def watch(self, flags: int) -> None:
        self._flags |= flags

    def survey(self, snapshot: Snapshot, text: str, *, was_dark: bool = False) -> Situation:
        game, objects, memory = self._game, self._game.objects, snapshot.memory
        place, player = game.room(memory), game.landmarks.player
        if place not in self._places:
            # A room's own attributes say little more than that it has been visited.
            self._places.add(place)
            self._attributes &= ~self._layout.entries([place])
        tree, values = self._layout.read(memory)
        table = (tree & self._attributes).to_bytes(objects.end - objects.start, "little")
        parents = self._parents.unpack_from(memory, objects.start)
        size, width = objects.entry_size, objects.attribute_bytes

        def inside(holders: set[int]) -> list[Thing]:
            return [
                Thing(index + 1, parent, table[index * size : index * size + width])
                for index, parent in enumerate(parents)
                if parent in holders and index + 1 != player
            ]

        def with_contents(holder: int) -> list[Thing]:
            outer = inside({holder}) if holder else []
            return outer + inside({thing.number for thing in outer})

        return Situation(
            place,
            game.score(memory),
            with_contents(player),
            with_contents(place),
            (tree ^ self._start.tree) & self._attributes,
            (values ^ self._start.values) & self._flags,
            bool(_DARK.search(game.ask(snapshot, "look") if was_dark else text)),
        )


def changes_between(before: Situation, after: Situation) -> list[Hashable]:
    """The kinds of change that a command made. One flag stands for all that were set together."""
    changes: list[Hashable] = []
    if flags := after.flags & ~before.flags:
        changes.append(("flag", flags.bit_length()))
    if after.place == before.place:
        now = {thing.number: thing.attributes for thing in after.near + after.held}
        changes += [("gone", thing.number) for thing in before.near if thing.number not in now]
        # The same attributes on one thing after another, such as wet, are one kind.
        toggled = {
            int.from_bytes(now.get(number, attributes)) ^ int.from_bytes(attributes)
            for number, _, attributes in before.near + before.held
        } - {0}
        changes += [("toggled", after.place, bits) for bits in sorted(toggled)]
        if not toggled and (altered := after.altered & ~before.altered):
            changes.append(("elsewhere", altered.bit_length()))
    return changes
