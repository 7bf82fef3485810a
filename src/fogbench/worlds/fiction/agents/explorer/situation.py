"""What the search reads from a story's memory: the place, the score and the things around."""

import struct
from typing import NamedTuple

from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.game import Game
from fogbench.worlds.fiction.zmachine.image import Memory


class Thing(NamedTuple):
    number: int
    parent: int
    attributes: bytes


class Situation(NamedTuple):
    place: int
    score: int
    held: list[Thing]
    near: list[Thing]
    """What is in the room, or inside anything there or held."""
    altered: int
    """A bit for each attribute of a thing that differs from the start: open, lit, unlocked."""
    flags: int
    """The same for the story's variables that some command is known to set."""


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

    def survey(self, memory: Memory) -> Situation:
        game, objects = self._game, self._game.objects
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

        outer = inside({place, player} - {0})
        near = [thing for thing in outer if thing.parent != player]
        near += inside({thing.number for thing in outer})
        return Situation(
            place,
            game.score(memory),
            [thing for thing in outer if thing.parent == player],
            near,
            (tree ^ self._start.tree) & self._attributes,
            (values ^ self._start.values) & self._flags,
        )
