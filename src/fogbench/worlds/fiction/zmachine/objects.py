"""The object tree. Objects are numbered from 1, and 0 is nothing."""

from fogbench.worlds.fiction.zmachine.image import Image, Memory, byte_at, word_at

_MOST_PROPERTIES = 64
_PARENT, _SIBLING, _CHILD = range(3)


class ObjectTable:
    """Reads any memory of one story. Walks are bounded, since a story can tie its tree in knots."""

    def __init__(self, image: Image) -> None:
        self._image = image
        small = image.version == 3
        self.start = image.objects_address + (62 if small else 126)
        self.entry_size = 9 if small else 14
        self.attribute_bytes = 4 if small else 6
        self.link_size = 1 if small else 2
        self._first_link = self.address(0) + self.attribute_bytes
        # No count is stored. The table ends where the first object's properties begin.
        self.count, limit = 0, image.static_address
        while self.address(self.count + 2) <= limit and (not small or self.count < 255):
            properties = self._properties_address(image.story, self.count + 1)
            if properties < self.address(self.count + 2):
                break
            self.count, limit = self.count + 1, min(limit, properties)
        self.end = self.address(self.count + 1)
        self.numbers = range(1, self.count + 1)

    def address(self, number: int) -> int:
        return self.start + self.entry_size * (number - 1)

    def parent(self, memory: Memory, number: int) -> int:
        return self._link(memory, number, _PARENT)

    def children(self, memory: Memory, number: int) -> list[int]:
        children: list[int] = []
        child = self._link(memory, number, _CHILD)
        # A search spends much of its time here, so `_link` is written out.
        siblings, size = self._first_link + self.link_size * (_SIBLING + 1) - 1, self.entry_size
        while 0 < child <= self.count and child not in children:
            children.append(child)
            low = siblings + size * child
            child = memory[low] if self.link_size == 1 else memory[low - 1] << 8 | memory[low]
        return children

    def ancestors(self, memory: Memory, number: int) -> list[int]:
        """From the parent outwards."""
        ancestors: list[int] = []
        while (number := self.parent(memory, number)) and number not in ancestors:
            ancestors.append(number)
        return ancestors

    def descendants(self, memory: Memory, number: int, without: int = 0) -> list[int]:
        """Leaves out what is inside `without`."""
        found = self.children(memory, number)
        for holder in found:
            if holder != without and (inside := self.children(memory, holder)):
                found += [child for child in inside if child not in found]
        return found

    def attributes(self, memory: Memory, number: int) -> int:
        address = self.address(number)
        return int.from_bytes(memory[address : address + self.attribute_bytes], "little")

    def has_attribute(self, memory: Memory, number: int, attribute: int) -> bool:
        return bool(byte_at(memory, self.address(number) + attribute // 8) & 0x80 >> attribute % 8)

    def name(self, memory: Memory, number: int) -> str:
        if number not in self.numbers:
            return ""
        address = self._properties_address(memory, number)
        return self._image.text(memory, address + 1, byte_at(memory, address)).strip()

    def properties(self, memory: Memory, number: int) -> dict[int, range]:
        """Where each of the object's properties has its data, by the property's number."""
        address, found = self._properties_address(memory, number), {}
        address += 1 + 2 * byte_at(memory, address)
        for _ in range(_MOST_PROPERTIES):
            if not (header := byte_at(memory, address)):
                break
            if self.link_size == 1:
                start, size = address + 1, (header >> 5) + 1
            elif header & 0x80:
                start, size = address + 2, byte_at(memory, address + 1) & 0x3F or 64
            else:
                start, size = address + 1, 2 if header & 0x40 else 1
            address = start + size
            found[header & (31 if self.link_size == 1 else 63)] = range(start, address)
        return found

    def property_values(self, memory: Memory, number: int) -> list[int]:
        """Every whole word in the object's properties: numbers, routines, dictionary words."""
        found = self.properties(memory, number).values()
        places = (place for data in found for place in data[:-1:2])
        return [word_at(memory, place) for place in places]

    def words(self, memory: Memory, number: int) -> list[str]:
        """The dictionary's nouns by which the parser knows the object."""
        known = map(self._image.words_by_address.get, self.property_values(memory, number))
        return [word.text for word in known if word and word.noun]

    def move(self, memory: bytearray, number: int, destination: int) -> None:
        parent, sibling = self.parent(memory, number), self._link(memory, number, _SIBLING)
        for other in self.children(memory, parent):
            if self._link(memory, other, _SIBLING) == number:
                self._set_link(memory, other, _SIBLING, sibling)
        if self._link(memory, parent, _CHILD) == number:
            self._set_link(memory, parent, _CHILD, sibling)
        self._set_link(memory, number, _PARENT, destination)
        self._set_link(memory, number, _SIBLING, self._link(memory, destination, _CHILD))
        self._set_link(memory, destination, _CHILD, number)

    def _link(self, memory: Memory, number: int, which: int) -> int:
        if not 0 < number <= self.count:
            return 0
        place = self._first_link + self.entry_size * number + self.link_size * which
        linked = memory[place] if self.link_size == 1 else memory[place] << 8 | memory[place + 1]
        return linked if linked <= self.count else 0

    def _set_link(self, memory: bytearray, number: int, which: int, linked: int) -> None:
        place = self._first_link + self.entry_size * number + self.link_size * which
        memory[place : place + self.link_size] = linked.to_bytes(self.link_size)

    def _properties_address(self, memory: Memory, number: int) -> int:
        return word_at(memory, self.address(number + 1) - 2)
