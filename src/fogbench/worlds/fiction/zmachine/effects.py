"""What a command changed in memory, apart from the parser's buffers and the turn counters."""

from collections.abc import Iterable
from typing import NamedTuple

from fogbench.worlds.fiction.zmachine.image import GLOBALS, Image, Memory
from fogbench.worlds.fiction.zmachine.objects import ObjectTable


class Changes(NamedTuple):
    """A bit is set for each bit of memory that changed."""

    tree: int = 0
    """Objects' parents and attributes."""
    values: int = 0
    """Properties and globals, where stories keep counters and flags but also scratch."""

    def union(self, other: "Changes") -> "Changes":
        return Changes(self.tree | other.tree, self.values | other.values)


class Layout:
    """Where one story keeps its world."""

    def __init__(self, image: Image, objects: ObjectTable) -> None:
        self._objects = objects
        self._tree = slice(objects.start, objects.end)
        ends = [data.stop for n in objects.numbers for data in objects.properties(image.story, n)]
        # Inform keeps more properties between those and the globals.
        end = max([objects.end, *ends, image.globals_address * image.inform])
        self._properties = slice(objects.end, min(end, image.static_address))
        self._globals = slice(image.globals_address, image.globals_address + 2 * GLOBALS)
        # Siblings and children only say in what order things were put down.
        entry = b"\xff" * (objects.attribute_bytes + objects.link_size)
        self._entry = entry.ljust(objects.entry_size, b"\0")
        self._tree_mask = int.from_bytes(self._entry * objects.count, "little")
        self.attributes = self._in_every_object((1 << 8 * objects.attribute_bytes) - 1)
        """The bits of the tree that are attributes."""

    def read(self, memory: Memory) -> Changes:
        """The world, as its changes from a memory of zeros."""
        return Changes(
            int.from_bytes(memory[self._tree], "little") & self._tree_mask,
            int.from_bytes(b"".join((memory[self._globals], memory[self._properties])), "little"),
        )

    def entries(self, numbers: Iterable[int]) -> int:
        """The bits of the tree that belong to these objects."""
        bits, size = bytearray(len(self._entry) * self._objects.count), len(self._entry)
        for number in filter(self._objects.numbers.__contains__, numbers):
            bits[size * (number - 1) : size * number] = self._entry
        return int.from_bytes(bits, "little")

    def objects_in(self, tree: int) -> list[int]:
        size = self._objects.entry_size
        return [byte // size + 1 for byte in _bytes_in(tree)]

    def attributes_in(self, tree: int) -> int:
        """The attributes that changed in any object, as bits of every object. 0 if one moved."""
        size, changed = 8 * self._objects.entry_size, 0
        for number in self.objects_in(tree):
            changed |= tree >> size * (number - 1) & (1 << size) - 1
        return 0 if changed >> 8 * self._objects.attribute_bytes else self._in_every_object(changed)

    def _in_every_object(self, bits: int) -> int:
        entry = bits.to_bytes(self._objects.entry_size, "little")
        return int.from_bytes(entry * self._objects.count, "little")


def common_bits(masks: Iterable[int], at_least: int) -> int:
    """The bits that are set in at least so many of the masks."""
    reached = [-1] + [0] * at_least
    for mask in masks:
        for count in range(at_least, 0, -1):
            reached[count] |= reached[count - 1] & mask
    return reached[at_least]


def whole_words(values: int) -> int:
    """Widens each change to the bytes around it, since a counter changes other bits next time."""
    mask = 0
    for byte in _bytes_in(values):
        mask |= 0xFFFF << 8 * (byte & ~1) if byte < 2 * GLOBALS else 0xFF << 8 * byte
    return mask


def _bytes_in(bits: int) -> list[int]:
    places = []
    while bits:
        places.append(place := (bits.bit_length() - 1) // 8)
        bits &= (1 << 8 * place) - 1
    return places
