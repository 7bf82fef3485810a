"""Where a story keeps its score. Only version 3 of the format says, so we experiment on copies."""

import re
from collections.abc import Callable
from typing import NamedTuple

from fogbench.worlds.fiction.zmachine.frotz import Frotz, Snapshot
from fogbench.worlds.fiction.zmachine.image import GLOBALS, Image, Memory, word_at

ASKED = 0x38
"""A word of the header that stories do not use. It holds a score that has to be asked for."""
_MARK = 41
_LIBRARY_GLOBALS = 32
"""Inform's library declares its score among the first."""
_SMALL_NUMBERS = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
_TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
_VALUES = dict(zip((*_SMALL_NUMBERS, *_TENS), (*range(20), *range(20, 100, 10)), strict=True))
_NUMBER_WORD = rf"\b(?:{'|'.join(_VALUES)}|hundred)\b"
_SPELLED_NUMBER = re.compile(rf"{_NUMBER_WORD}(?:(?:-| |(?<=hundred) and ){_NUMBER_WORD})*")


class Scoring(NamedTuple):
    address: int | None = None
    highest: int | None = None
    is_asked: bool = False
    """No variable holds what the story reports, so its report counts while `address` holds 0."""

    def read(self, memory: Memory) -> int:
        kept = 0 if self.address is None else _signed(memory, self.address)
        return _signed(memory, ASKED) if self.is_asked and not kept else kept


def find_scoring(image: Image, frotz: Frotz, prompt: Snapshot) -> Scoring:
    """The story must be at its ordinary prompt. What cannot be found is None."""
    report = _in_digits(frotz.ask(prompt, "score"))
    if re.search(r"\b(RETURN|ENTER)\b", report):
        report = frotz.ask(frotz.snapshot(), "")
    highest = highest_in(report)
    if image.shows_score:
        return Scoring(image.global_address(1), highest)
    if address := reported_global(image, frotz, prompt, _first_number(report) or 0, _first_number):
        # Some stories give no report until there are points to tell of.
        later = _in_digits(frotz.ask(prompt.with_word(address, _MARK), "score"))
        return Scoring(address, highest or highest_in(later))
    return Scoring(_global_on_display(image, frotz, prompt), highest, score_in(report) is not None)


def reported_global(
    image: Image, frotz: Frotz, prompt: Snapshot, shown: int, read: Callable[[str], int | None]
) -> int | None:
    """The address of the global that the story's report follows. It now holds `shown`."""
    for address in map(image.global_address, range(GLOBALS)):
        if word_at(prompt.memory, address) == shown:
            report = frotz.ask(prompt.with_word(address, _MARK), "score")
            if read(report) == _MARK:
                return address
    return None


def score_in(report: str) -> int | None:
    """The first number of a phrase such as "10 points out of 250"."""
    if re.search(r"\b(?:no points|nothing) (?:out )?of\b", report):
        return 0
    found = re.search(
        r"(-?\d{1,4})(?:\s+points?)?\s+\(?(?:out\s+|total\s+)?of\b", _in_digits(report)
    )
    return int(found[1]) if found else None


def highest_in(report: str) -> int | None:
    found = re.search(r"(?:out of|possible|total of|maximum of)\D{0,15}(\d{1,5})", report)
    return int(found[1]) if found else None


def _first_number(report: str) -> int | None:
    if (score := score_in(report)) is not None:
        return score
    found = re.search(r"\b\d{1,5}\b", report)
    return int(found[0]) if found else None


def _global_on_display(image: Image, frotz: Frotz, prompt: Snapshot) -> int | None:
    """Each turn, Inform copies the score twice: for the status line, and to notice a change."""
    addresses = [image.global_address(n) for n in range(_LIBRARY_GLOBALS if image.inform else 0)]
    zeros = [address for address in addresses if word_at(prompt.memory, address) == 0]
    for address in zeros:
        frotz.ask(prompt.with_word(address, _MARK), "wait")
        if sum(word_at(frotz.memory, other) == _MARK for other in zeros) >= 3:
            return address
    return None


def _signed(memory: Memory, address: int) -> int:
    return int.from_bytes(memory[address : address + 2], signed=True)


def _in_digits(text: str) -> str:
    def value(spelled: re.Match[str]) -> str:
        total = 0
        for word in re.findall(_NUMBER_WORD, spelled[0]):
            total = 100 * (total or 1) if word == "hundred" else total + _VALUES[word]
        return str(total)

    return _SPELLED_NUMBER.sub(value, text)
