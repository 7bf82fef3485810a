"""The story's own grammar table, as Infocom's compiler and both of Inform's formats write it."""

import json
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Iterable, Iterator
from functools import cache, cached_property
from typing import NamedTuple, TypeAlias

from fogbench.worlds.fiction.zmachine.frotz import jericho_folder
from fogbench.worlds.fiction.zmachine.image import GLOBALS, Image, Word, byte_at, word_at

_MOST_TOKENS = 32
_INFOCOM_HAVE, _INFOCOM_TAKE = 0x02, 0x08
_INFORM_HELD = (1, 3, 4)
_INFORM_LAST_NOUN = 6
_INFORM_END = 15


class Slot(NamedTuple):
    """A place for a noun."""

    held: bool = False
    attribute: int | None = None
    """The attribute that the story expects of it, such as being a weapon."""
    own_scope: bool = False
    """The story decides by itself what may be named here, such as the spells in a book."""


Token: TypeAlias = Slot | str | None
"""A noun, a preposition, or None for what cannot be listed, such as a topic or a number."""
Line: TypeAlias = tuple[int, list[Token]]


class Template(NamedTuple):
    pattern: str
    """Such as `put {} in {}`."""
    slots: tuple[Slot, ...]
    action: int
    """Templates with the same number do the same."""
    synonyms: frozenset[str]
    """The dictionary's words for the verb."""


def read_templates(image: Image) -> list[Template]:
    """Every template with up to two nouns, the verbs that players use most first."""
    templates = []
    for verb, synonyms, (action, tokens) in _lines(image):
        slots = tuple(token for token in tokens if isinstance(token, Slot))
        if None not in tokens and len(slots) <= 2:
            parts = [token if isinstance(token, str) else "{}" for token in tokens]
            # Infocom makes `get` and `take` one verb, but one does not take into a boat.
            moving = "get" in synonyms and parts[:1] in (["in"], ["on"], ["out"], ["up"])
            pattern = " ".join(["get" if moving else verb, *parts])
            templates.append(Template(pattern, slots, action, synonyms))
    return sorted(templates, key=_usualness)


def read_topic_templates(image: Image) -> list[Template]:
    """One for each action that takes any word, such as `say {0}` or `ask {0} about {1}`."""
    templates: dict[int, Template] = {}
    for verb, synonyms, (action, tokens) in _lines(image):
        # To Infocom, a topic is a noun like any other.
        tokens = [*tokens[:-1], None] if tokens[-2:-1] == ["about"] else tokens
        slots = tuple(token for token in tokens if isinstance(token, Slot))
        if len(slots) <= tokens.count(None) == 1:
            parts = [
                "{0}" if token in slots else str(token or f"{{{len(slots)}}}") for token in tokens
            ]
            pattern = " ".join([verb, *parts])
            if "} {" not in pattern:
                templates.setdefault(action, Template(pattern, slots, action, synonyms))
    return list(templates.values())


def _lines(image: Image) -> Iterator[tuple[str, frozenset[str], Line]]:
    """Each line of the grammar, after its verb's usual word and all its words."""
    verbs: dict[int, list[str]] = defaultdict(list)
    for word in _plain(image.dictionary.values()):
        if word.verb is not None and not word.meta:
            verbs[word.verb].append(word.text)
    if reader := _line_reader(image):
        for number, words in verbs.items():
            _, verb = max(usual_spelling(word, image.word_length) for word in words)
            yield from ((verb, frozenset(words), line) for line in reader.lines(number))


def usual_spelling(stem: str, word_length: int) -> tuple[int, str]:
    """How often players type a dictionary's verb, and how they spell it: `examin` is `examine`."""
    if len(stem) == 1:
        return 0, stem
    if len(stem) < word_length:
        return _verb_counts().get(stem, 0), stem
    return _completions(word_length).get(stem, (0, stem))


def _usualness(template: Template) -> tuple[int, str, int, bool, bool]:
    """Where `throw X with Y` and `throw X at Y` are one action, players type the second."""
    verb, *rest = template.pattern.split()
    return -_verb_counts().get(verb, 0), verb, len(rest), rest[-1:] != ["{}"], "with" in rest


@cache
def _verb_counts() -> dict[str, int]:
    """Jericho's counts from transcripts of people's play, over hundreds of games."""
    counts: dict[str, int] = json.loads(
        (jericho_folder() / "clubfloyd_verb_counts.json").read_bytes()
    )
    return counts


@cache
def _completions(word_length: int) -> dict[str, tuple[int, str]]:
    rarest_first = sorted((count, verb) for verb, count in _verb_counts().items() if verb.isalpha())
    return {verb[:word_length]: (count, verb) for count, verb in rarest_first}


def _plain(words: Iterable[Word]) -> list[Word]:
    return [word for word in words if word.text.isascii() and word.text.isalpha()]


class _LineReader(ABC):
    """Reads the lines of verbs in one format, from the table of verbs at an address."""

    def __init__(self, image: Image, table: int) -> None:
        self.image = image
        self.story = image.story
        self.table = table

    @cached_property
    def prepositions(self) -> dict[int | None, str]:
        words = sorted(_plain(self.image.dictionary.values()), key=_oddness, reverse=True)
        return {word.preposition: word.text for word in words}

    def lines(self, verb: int) -> Iterator[Line]:
        start = word_at(self.story, self.table + 2 * verb)
        address = start + 1
        for _ in range(byte_at(self.story, start)):
            line, address = self.read(address)
            yield line

    @abstractmethod
    def read(self, address: int) -> tuple[Line, int]:
        """One line, and the address after it."""

    def data(self, address: int, size: int) -> bytes:
        return self.story[address : address + size].ljust(size, b"\0")

    def fits(self, verbs: set[int]) -> bool:
        """Whether, in this format, most verbs' lines end just where another verb's begin."""
        starts = {word_at(self.story, self.table + 2 * verb) for verb in verbs}
        misfits = len(verbs) - len(starts)
        for start in sorted(starts):
            address = start + 1
            for _ in range(byte_at(self.story, start)):
                _, address = self.read(address)
            # Some compilers pad to an even address.
            misfits += address not in starts and address + 1 not in starts
            if misfits > len(verbs) // 4:
                return False
        return bool(starts)


def _oddness(word: Word) -> tuple[bool, bool, int]:
    return word.text not in ("with", "in", "on", "to", "under"), len(word.text) == 1, len(word.text)


class _Infocom(_LineReader):
    def read(self, address: int) -> tuple[Line, int]:
        nouns, before1, before2, kind1, kind2, where1, where2, action = self.data(address, 8)
        nouns_data = [(before1, kind1, where1), (before2, kind2, where2)]
        return (action, self.tokens(nouns, nouns_data)), address + 8

    def tokens(self, nouns: int, nouns_data: list[tuple[int, int, int]]) -> list[Token]:
        tokens: list[Token] = []
        for preposition, attribute, where in nouns_data[:nouns]:
            if preposition:
                tokens.append(self.prepositions.get(preposition))
            held = where & _INFOCOM_HAVE and not where & _INFOCOM_TAKE
            tokens.append(Slot(bool(held), attribute or None))
        return tokens


class _CompactInfocom(_Infocom):
    def read(self, address: int) -> tuple[Line, int]:
        first, action, kind1, where1, second, kind2, where2 = self.data(address, 7)
        nouns = min(first >> 6, 2)
        before1, before2 = (byte & 0x3F and byte | 0xC0 for byte in (first, second))
        tokens = self.tokens(nouns, [(before1, kind1, where1), (before2, kind2, where2)])
        return (action, tokens), address + (2, 4, 7)[nouns]


class _FirstInform(_LineReader):
    def read(self, address: int) -> tuple[Line, int]:
        nouns, *codes, action = self.data(address, 8)
        tokens: list[Token] = []
        for code in codes:
            if code >= 180:
                tokens.append(self.prepositions.get(code))
            elif nouns == 0:
                break
            else:
                nouns -= 1
                is_noun = code <= _INFORM_LAST_NOUN or 16 <= code < 48 or code >= 80
                attribute = code - 128 if code >= 128 else None
                slot = Slot(code in _INFORM_HELD, attribute, own_scope=80 <= code < 128)
                tokens.append(slot if is_noun else None)
        return (action, tokens), address + 8


class _SecondInform(_LineReader):
    def read(self, address: int) -> tuple[Line, int]:
        action, address = word_at(self.story, address) & 0x3FF, address + 2
        tokens: list[Token] = []
        for _ in range(_MOST_TOKENS):
            kind, value = byte_at(self.story, address), word_at(self.story, address + 1)
            if kind == _INFORM_END:
                break
            address += 3
            # Of `in/inside/into`, the first will do.
            if not kind & 0x10:
                tokens.append(self.token(kind & 0x0F, value))
        return (action, tokens), address + 1

    def token(self, kind: int, value: int) -> Token:
        if kind == 1:
            return Slot(value in _INFORM_HELD) if value <= _INFORM_LAST_NOUN else None
        if kind == 2:
            word = self.image.words_by_address.get(value)
            return word.text if word and _plain([word]) else None
        slot = Slot(attribute=value if kind == 4 else None, own_scope=kind == 5)
        return slot if kind in (3, 4, 5) else None


def _line_reader(image: Image) -> _LineReader | None:
    """Inform's table is the first thing in static memory. Infocom's may be named by a global."""
    verbs = {word.verb for word in image.dictionary.values() if word.verb is not None}
    readers: list[_LineReader] = []
    if image.inform:
        readers += [layout(image, image.static_address) for layout in (_FirstInform, _SecondInform)]
    else:
        values = {image.read_global(image.story, number) for number in range(GLOBALS)}
        tables = sorted(value for value in values if value > image.static_address)
        for table in (image.static_address, *tables):
            readers += [_Infocom(image, table), _CompactInfocom(image, table)]
    return next((reader for reader in readers if reader.fits(verbs)), None)
