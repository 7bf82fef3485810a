"""The fixed parts of a story, as the Z-Machine Standard lays them out: header, text, dictionary.

Reading past the end gives zeros, so a damaged story yields nonsense but no exception.
"""

import re
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple, TypeAlias

Memory: TypeAlias = bytes | bytearray | memoryview
GLOBALS = 240

_ALPHABETS = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ \n0123456789.,!?_#'\"/\\-:()"
_LONGEST_TEXT = 255
# Flags of a dictionary word. Infocom and Inform agree on nouns and prepositions.
_NOUN, _PREPOSITION = 0x80, 0x08
_INFORM_VERB, _INFORM_META = 0x01, 0x02
_INFOCOM_VERB, _INFOCOM_ADJECTIVE, _INFOCOM_DIRECTION = 0x40, 0x20, 0x10


class Word(NamedTuple):
    text: str
    """Cut to the dictionary's length."""
    address: int
    noun: bool = False
    meta: bool = False
    """A verb about the game and not in it, such as `save`. Only Inform marks these."""
    verb: int | None = None
    """Synonyms share a number."""
    preposition: int | None = None
    direction: int | None = None
    adjective: bool = False
    """Only Infocom marks these. To Inform they are nouns."""


def byte_at(memory: Memory, address: int) -> int:
    return memory[address] if address < len(memory) else 0


def word_at(memory: Memory, address: int) -> int:
    return int.from_bytes(memory[address : address + 2])


class Image:
    def __init__(self, story: bytes) -> None:
        self.story = story
        self.version = story[0]
        self.objects_address = word_at(story, 0x0A)
        self.globals_address = word_at(story, 0x0C)
        self.static_address = word_at(story, 0x0E)
        self.packing = {3: 2, 4: 4, 5: 4, 8: 8}[self.version]
        """A routine's address is stored divided by this."""
        self.shows_score = self.version == 3 and not story[1] & 0x02
        """Whether the second global is the score. Other stories keep it where they like."""
        serial = story[0x12:0x18]
        # Infocom's last story is from 1989, and Inform signs its work only from version 6 on.
        self.inform = bool(re.fullmatch(rb"[56]\.\d\d", story[0x3C:0x40])) or (
            b"93" <= serial[:2] <= b"99" and story[0x3C:0x40] != b"ZAPF"
        )
        own = word_at(story, 0x34) if self.version >= 5 else 0
        self._alphabets = story[own : own + 78].decode("latin-1").ljust(78) if own else _ALPHABETS

    def global_address(self, number: int) -> int:
        return self.globals_address + 2 * number

    def read_global(self, memory: Memory, number: int) -> int:
        return word_at(memory, self.global_address(number))

    def text(self, memory: Memory, address: int, words: int, *, expand: bool = True) -> str:
        """Decodes at most `words` words of Z-characters."""
        text, shift = "", 0
        codes = _z_characters(memory, address, words)
        for code in codes:
            if code in (1, 2, 3):
                entry = word_at(self.story, 0x18) + 2 * (32 * (code - 1) + next(codes, 0))
                start = 2 * word_at(self.story, entry)
                text += self.text(self.story, start, _LONGEST_TEXT, expand=False) if expand else ""
            elif (shift, code) == (2, 6):
                character = chr(32 * next(codes, 0) + next(codes, 0))
                text += character if " " <= character <= "~" else "?"
            elif code not in (4, 5):
                text += self._alphabets[26 * shift + code - 6] if code else " "
            shift = code - 3 if code in (4, 5) else 0
        return text

    @cached_property
    def dictionary(self) -> dict[str, Word]:
        story = self.story
        header = word_at(story, 0x08)
        header += 1 + byte_at(story, header)
        size, count = byte_at(story, header), word_at(story, header + 1)
        text_size = 4 if self.version == 3 else 6
        words = {}
        for address in range(header + 3, min(header + 3 + size * count, 0x10000), size or 1):
            text = self.text(story, address, text_size // 2, expand=False)
            data = story[address + text_size : address + size].ljust(3, b"\0")
            words[text] = (_inform_word if self.inform else _infocom_word)(text, address, data)
        return words

    @cached_property
    def words_by_address(self) -> dict[int, Word]:
        return {word.address: word for word in self.dictionary.values()}

    @property
    def word_length(self) -> int:
        """The parser reads only this many Z-characters of a word."""
        return 6 if self.version == 3 else 9

    def look_up(self, text: str) -> Word | None:
        used = 0
        for end, character in enumerate(text):
            used += 1 if character.isalpha() else 2
            if used > self.word_length:
                return self.dictionary.get(text[:end])
        return self.dictionary.get(text)


def _z_characters(memory: Memory, address: int, words: int) -> Iterator[int]:
    for place in range(address, min(address + 2 * words, len(memory)), 2):
        packed = word_at(memory, place)
        yield from (packed >> 10 & 31, packed >> 5 & 31, packed & 31)
        if packed & 0x8000:
            return


def _inform_word(text: str, address: int, data: bytes) -> Word:
    flags = data[0]
    return Word(
        text,
        address,
        noun=bool(flags & _NOUN),
        meta=bool(flags & _INFORM_META),
        verb=255 - data[1] if flags & _INFORM_VERB else None,
        preposition=data[2] if flags & _PREPOSITION else None,
    )


def _infocom_word(text: str, address: int, data: bytes) -> Word:
    flags = data[0]

    def value(flag: int, first: int) -> int | None:
        """A word has up to two meanings, and the lowest flags say whose value comes first."""
        return data[1 if flags & 3 == first else 2] if flags & flag else None

    verb = value(_INFOCOM_VERB, 1)
    return Word(
        text,
        address,
        noun=bool(flags & _NOUN),
        verb=None if verb is None else 255 - verb,
        preposition=value(_PREPOSITION, 0),
        direction=value(_INFOCOM_DIRECTION, 3),
        adjective=bool(flags & _INFOCOM_ADJECTIVE),
    )
