"""From whatever an agent typed to one command that is safe to run."""

import re
import unicodedata
from typing import NamedTuple

from fogbench.worlds.fiction.zmachine.image import Image, Word

COMPASS = {
    "north": "n",
    "east": "e",
    "south": "s",
    "west": "w",
    "northeast": "ne",
    "southeast": "se",
    "southwest": "sw",
    "northwest": "nw",
    "up": "u",
    "down": "d",
    "in": "inside",
    "out": "outside",
}
"""The usual directions, each with its other name."""

OUTSIDE_THE_GAME = (
    *("save", "restore", "restart", "quit", "q", "undo"),
    *("script", "unscript", "transcript", "recording", "replay"),
)
_SPEECH = ("say", "answer", "type", "write", "shout", "tell", "ask")
_REPEATS = ("again", "g", "oops", "o")
"""Parsers handle these by themselves, so a dictionary need not mark them as verbs."""


class Command(NamedTuple):
    text: str
    cut: bool
    """Whether more sentences followed."""


def first_command(image: Image, typed: str) -> Command:
    """The first sentence, in plain ASCII. A parser would run them all, for the price of one."""
    plain = unicodedata.normalize("NFKD", typed.translate(_QUOTES))
    plain = "".join(character for character in plain if not unicodedata.combining(character))
    # A backslash is an order to the emulator, and stars could pass for the story's own ending.
    plain = re.sub(r"[^ -~\r\n]|[\\*]", " ", plain.lower())
    parts = (part.strip(" ,") for part in re.split(r"[\r\n.;!?]|\bthen\b", plain))
    first, *others = [" ".join(part.split()) for part in parts if part] or [""]
    end = _end_of_sentence(image, first)
    return Command(first[:end].strip(" ,"), bool(others) or end < len(first))


def is_outside_the_game(image: Image, command: str) -> bool:
    """Whether it would save, restart or the like, by any of the story's words for that."""
    for first in re.findall(r"(?:^|,)\W*([a-z]+)", command):
        word = image.look_up(first)
        for name in OUTSIDE_THE_GAME:
            # To Inform, `undo` is also a word for `open`.
            known = None if name == "undo" else image.look_up(name)
            if first == name or (word and known and word.verb == known.verb is not None):
                # `save the princess` is another matter.
                return bool(re.search(rf"{first}( game| on| off)?[^\w{{]*$", command))
    return False


_QUOTES = str.maketrans("“”‘’", "\"\"''")


def _end_of_sentence(image: Image, sentence: str) -> int:
    """Parsers also start a new command at a verb after `and`, a comma or a quotation mark."""
    opening = re.match(r"[a-z]*", sentence)
    assert opening is not None
    # In `troll, go east` the comma only says who is meant.
    addressing = not _starts_a_command(image.look_up(opening[0]))
    for joint in re.finditer(r'(,|\band\b|")(?=\W*([a-z]+))', sentence):
        if joint[1] == "," and addressing:
            addressing = False
        elif joint[1] == '"' and opening[0] in _SPEECH and '"' not in sentence[: joint.start()]:
            continue
        elif joint.start() and _starts_a_command(image.look_up(joint[2])):
            return joint.start() + (sentence[: joint.start()].count('"') % 2 and joint[1] == '"')
    return len(sentence)


def _starts_a_command(word: Word | None) -> bool:
    if word is None:
        return False
    if word.text in _REPEATS:
        return True
    is_direction = any(word.text in (name[:6], name, other) for name, other in COMPASS.items())
    return is_direction or word.verb is not None or word.direction is not None
