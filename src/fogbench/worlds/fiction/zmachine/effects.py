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
        properties = (objects.properties(image.story, number) for number in objects.numbers)
        ends = [data.stop for found in properties for data in found.values()]
        # Inform keeps more properties between those and the globals.
        end = max([objects.end, *ends, image.globals_address * image.inform])
        self.parts = (
            slice(objects.start, objects.end),
            slice(image.globals_address, image.global_address(GLOBALS)),
            slice(objects.end, min(end, image.static_address)),
        )
        """The tree, the globals and the properties."""
        # Siblings and children only say in what order things were put down.
        self._entry = (1 << 8 * (objects.attribute_bytes + objects.link_size)) - 1
        self.tree_mask = self._in_every_object(self._entry)
        self.attributes = self._in_every_object((1 << 8 * objects.attribute_bytes) - 1)
        """The bits of the tree that are attributes."""

    def entries(self, numbers: Iterable[int]) -> int:
        """The bits of the tree that belong to these objects."""
        bits, size = 0, 8 * self._objects.entry_size
        for number in numbers:
            if 0 < number <= self._objects.count:
                bits |= self._entry << size * (number - 1)
        return bits

    def altered(self, before: bytes, after: bytes, kept: int) -> list[int]:
        """The objects whose parents or attributes differ, in the `kept` bits of the tree."""
        old, new = before[self.parts[0]], after[self.parts[0]]
        bits = old != new and int.from_bytes(old, "little") ^ int.from_bytes(new, "little")
        return list(dict.fromkeys(self.objects_in(bits & self.tree_mask & kept)))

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


class Baseline:
    """One memory, to compare many others with."""

    def __init__(self, layout: Layout, memory: bytes) -> None:
        self._tree_mask = layout.tree_mask
        self._parts = [
            (part, memory[part], int.from_bytes(memory[part], "little")) for part in layout.parts
        ]

    def changes_to(self, memory: Memory) -> Changes:
        # Comparing bytes is far faster than making them a number, and most parts stay the same.
        now = bytes(memory)
        tree, variables, properties = [
            0 if (data := now[part]) == before else bits ^ int.from_bytes(data, "little")
            for part, before, bits in self._parts
        ]
        return Changes(tree & self._tree_mask, variables | properties << 16 * GLOBALS)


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
