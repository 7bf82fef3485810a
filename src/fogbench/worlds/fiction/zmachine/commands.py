"""From whatever an agent typed to commands that are safe to run."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from fogbench.worlds.fiction.zmachine.image import Image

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
    *("script", "unscript", "transcript"),
)
_OUTSIDE_INFORM_GAMES = (*OUTSIDE_THE_GAME, "recording", "replay")
"""Infocom's stories do not have the last two, and may use `record` in play."""
_SPEECH = ("say", "answer", "type", "write", "shout", "tell", "ask")
_REPEATS = ("again", "g", "oops", "o")
"""Parsers handle these by themselves, so a dictionary need not mark them as verbs."""
_SELF = ("me", "myself", "self")
_QUOTES = str.maketrans("“”‘’", "\"\"''")
# After a bracket, a mark is more likely part of a code that the player has to type.
_END_OF_SENTENCE = re.compile(r"[\r\n.]|(?<!\))[;!?]")


class Sentence(NamedTuple):
    commands: list[str]
    cut: bool
    """Whether more sentences followed."""


class Joint(NamedTuple):
    """A place where a parser starts a new command, if the next word is a verb."""

    end: int
    """Of what comes before."""
    word: str
    start: int
    """Of that word."""


def first_sentence(image: Image, typed: str) -> Sentence:
    """Its commands, in plain ASCII. A parser would run them all, for the price of one."""
    sentences = (" ".join(part.split()) for part in _END_OF_SENTENCE.split(plain_text(typed)))
    first, *others = [sentence for sentence in sentences if sentence.strip(" ,")] or [""]
    commands: list[str] = []
    while first := first.strip(" ,"):
        command, first = _split_off_command(image, first)
        commands += filter(None, [command.strip(" ,")])
    return Sentence(commands or [""], bool(others))


def plain_text(typed: str) -> str:
    plain = unicodedata.normalize("NFKD", typed.translate(_QUOTES))
    plain = "".join(character for character in plain if not unicodedata.combining(character))
    # A backslash is an order to the emulator, and stars could pass for the story's own ending.
    return re.sub(r"[^ -~\r\n]|[\\*]", " ", plain.lower())


def is_outside_the_game(image: Image, command: str, names: Sequence[str] = ()) -> bool:
    """Whether it would save, restart or the like, by any of the story's words for that."""
    names = names or (_OUTSIDE_INFORM_GAMES if image.inform else OUTSIDE_THE_GAME)
    for first in re.findall(r"(?:^|,)\W*([a-z]+)", command):
        word = image.look_up(first)
        for name in names:
            # To Inform, `undo` is also a word for `open`.
            known = None if name == "undo" else image.look_up(name)
            if first == name or (word and known and word.verb == known.verb is not None):
                # `save the princess` is another matter.
                return bool(re.search(rf"{first}( game| on| off)?[^\w{{]*$", command))
    return False


def joints_in(image: Image, sentence: str) -> Iterator[Joint]:
    """Those after `and`, a comma or a quotation mark."""
    opening = _first_word(sentence)
    # In `troll, go east` the comma only says who is meant.
    addressing = not starts_a_command(image, opening)
    for joint in re.finditer(r'(,|\band\b|")(?=\W*([a-z]+))', sentence):
        quotes = sentence[: joint.start()].count('"')
        if joint[1] == "," and addressing:
            addressing = False
        elif joint.start() and (joint[1] != '"' or opening not in _SPEECH or quotes):
            closes_quote = joint[1] == '"' and quotes % 2
            yield Joint(joint.start() + closes_quote, joint[2], joint.start(2))


def starts_a_command(image: Image, text: str) -> bool:
    word = image.look_up(text)
    return word is not None and (
        word.verb is not None or word.text in _REPEATS or _is_direction(image, text)
    )


def _split_off_command(image: Image, sentence: str) -> tuple[str, str]:
    """The first command, and the rest."""
    if _is_an_order(image, sentence):
        return sentence, ""
    then = re.search(r"(?:\band )?\bthen\b", sentence)
    end, start = then.span() if then else (len(sentence), len(sentence))
    for joint in joints_in(image, sentence[:end]):
        if starts_a_command(image, joint.word) and not _is_in_a_list(image, sentence[:end], joint):
            return sentence[: joint.end], sentence[joint.start :]
    return sentence[:end], sentence[start:]


def _is_an_order(image: Image, sentence: str) -> bool:
    """In `turtle, go south then take scroll`, all that follows the comma is for the turtle."""
    name, comma, _ = sentence.partition(",")
    words = re.findall(r"[a-z]+", name)
    is_someone_else = bool(comma and words) and not {*_SELF, "then", "and"} & set(words)
    return is_someone_else and not starts_a_command(image, words[0])


def _is_in_a_list(image: Image, sentence: str, joint: Joint) -> bool:
    """Whether the word after the joint names a thing, as in `drop key and brush`."""
    word = image.look_up(joint.word)
    stands_alone = re.match(r"[a-z]+ ?(,|\band\b|$)", sentence[joint.start :])
    is_a_name = word is not None and (word.noun or word.adjective) and word.text not in _REPEATS
    return is_a_name and bool(stands_alone) and not _is_direction(image, joint.word)


def _is_direction(image: Image, text: str) -> bool:
    word = image.look_up(text)
    return word is not None and (
        word.direction is not None
        or any(word.text in (name[:6], name, other) for name, other in COMPASS.items())
    )


def _first_word(sentence: str) -> str:
    return re.split(r"[^a-z]", sentence, maxsplit=1)[0]
