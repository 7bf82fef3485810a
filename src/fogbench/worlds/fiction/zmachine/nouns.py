"""The things that a command could name, here and now."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from fogbench.worlds.fiction.zmachine.commands import COMPASS
from fogbench.worlds.fiction.zmachine.frotz import Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.image import Image

_NOT_THINGS = frozenset(
    {*COMPASS, *COMPASS.values()}
    | {"i", "me", "my", "you", "your", "it", "them", "him", "her", "this", "that", "here", "there"}
    | {"a", "an", "the", "all", "every", "one", "other", "some", "and", "of", "on", "to", "with"}
    | {"any", "another", "everything", "these", "those", "myself", "yourself"}
    | {"then", "each", "both", "two", "three", "four", "five", "six", "seven", "eight", "nine"}
)
_WHICH = re.compile(r"\A.*\bdo you mean,? (\w[ -~]*)\?\Z")
_LABELLED = re.compile(r"(?<!\w)'(\w+)' ([a-z]+)")
"""A thing on which a word has been written."""
_PLAIN_NAME = re.compile(r"(?!.*\b(and|then)\b)[a-z0-9'][a-z0-9' -]*")
"""One that cannot turn a command into two."""
_SAMPLED_NOUNS = 25
MOST_NOUNS = 48


class Noun(NamedTuple):
    phrase: str
    objects: tuple[int, ...]
    """Those that it may stand for."""
    held: bool = False


class NounFinder:
    def __init__(self, game: Interpreter, *, has_own_scopes: bool) -> None:
        self._game, self._has_own_scopes = game, has_own_scopes
        story, objects = game.image.story, game.objects
        self._words = {number: objects.words(story, number) for number in objects.numbers}
        self._owners: dict[str, list[int]] = defaultdict(list)
        for number, words in self._words.items():
            for word in words:
                self._owners[word].append(number)
        self._examine = "examine" if game.image.look_up("examine") else "look at"
        # The commonest reply for things that are elsewhere says that they are out of sight.
        here = set(objects.descendants(game.opening.memory, game.room(game.opening.memory)))
        nouns = sorted(w for w in self._owners if w.isalpha() and here.isdisjoint(self._owners[w]))
        sample = nouns[:: len(nouns) // _SAMPLED_NOUNS + 1]
        replies = Counter(_first_line(self._reply(game.opening, noun), noun) for noun in sample)
        self._out_of_sight = [reply for reply, count in replies.most_common(2) if count > 2]

    def find(self, snapshot: Snapshot, text: str) -> list[Noun]:
        """The objects near the player, then what only `text` speaks of, if the parser agrees."""
        replies: dict[Noun, str] = {}
        self._add_objects(snapshot, replies)
        readings = [replies[noun] for noun in replies if noun.held]
        if self._has_own_scopes:
            # The spells of a book are named only in its description.
            self._add_mentioned(snapshot, replies, "\n".join(readings), held=True)
        self._add_mentioned(snapshot, replies, text, held=False)
        return self._told_apart(snapshot, replies, text)[:MOST_NOUNS]

    def is_name_of_a_thing(self, word: str) -> bool:
        return word in self._owners and word not in ("ceiling", "floor", "ground", "wall")

    def full_name(self, snapshot: Snapshot, number: int) -> str:
        """One that tells the object from all others of the story, if it needs and has one."""
        phrase = self.phrase(snapshot.memory, number, list(self._words))
        if " " not in phrase or _WHICH.search(reply := self._reply(snapshot, phrase)):
            return ""
        return "" if self._is_refusal(reply, phrase) or "understood" in reply else phrase

    def _add_objects(self, snapshot: Snapshot, replies: dict[Noun, str]) -> None:
        game, memory = self._game, snapshot.memory
        held = game.objects.descendants(memory, game.player)
        # The player can feel these even in the dark.
        in_hand = game.objects.children(memory, game.player)
        around = game.objects.descendants(memory, game.room(memory))
        nearby = [n for n in dict.fromkeys([*around, *held]) if n != game.player]
        phrases = {""}
        for number in sorted(nearby, key=lambda number: (number not in held, number)):
            if (phrase := self.phrase(memory, number, nearby)) not in phrases:
                reply = self._reply(snapshot, phrase)
                if number in in_hand or not self._is_refusal(reply, phrase):
                    replies[Noun(phrase, (number,), number in held)] = reply
                    phrases.add(phrase)

    def _add_mentioned(
        self, snapshot: Snapshot, replies: dict[Noun, str], text: str, *, held: bool
    ) -> None:
        """A word that gets the same reply as an earlier one is another name for the same thing."""
        heard = {_first_line(reply, noun.phrase) for noun, reply in replies.items()}
        named = {word for noun in replies for word in noun.phrase.split()}
        named.update(*(self._words[n.objects[0]] for n in replies if len(n.objects) == 1))
        for word, stem in self._nouns_in(text):
            if {word, stem} & named:
                continue
            reply = self._reply(snapshot, word)
            line = _first_line(reply, word)
            if line not in heard and not self._is_refusal(reply, word):
                owners = self._owners.get(stem, [])
                replies[Noun(word, tuple(owners), held)] = reply
                if len(owners) == 1:
                    named.update(self._words[owners[0]])
                if "_" not in line:
                    heard.add(line)

    def _told_apart(self, snapshot: Snapshot, replies: dict[Noun, str], text: str) -> list[Noun]:
        """Gives things of one name the longer names that the story has for them."""
        inventory = self._game.ask(snapshot, "inventory").lower().replace('"', "'")
        labelled = _LABELLED.findall(f"{text}\n{inventory}".lower().replace('"', "'"))
        nouns, names = {}, [f"'{label}' {head}" for label, head in labelled]
        for noun, reply in replies.items():
            if which := _WHICH.search(reply):
                choices = re.split(r",? or |, ", which[1].lower().replace('"', "'"))
                names += [re.sub(r"^(the|an?|some|your) ", "", choice) for choice in choices]
            else:
                nouns[noun.phrase] = noun
        for name in filter(_PLAIN_NAME.fullmatch, dict.fromkeys(names)):
            phrase = name.replace("'", "") if name.startswith("'") else name
            head = self._game.image.look_up(phrase.rpartition(" ")[2])
            # Inform has a wall for each direction in every room.
            is_direction = phrase.partition(" ")[0] in COMPASS and phrase.endswith(" wall")
            if head and head.noun and not is_direction and phrase not in nouns:
                reply = self._reply(snapshot, phrase)
                if not _WHICH.search(reply) and not self._is_refusal(reply, phrase):
                    owners = tuple(self._owners.get(head.text, ()))
                    nouns[phrase] = Noun(phrase, owners, held=name in inventory)
        return list(nouns.values())

    def _nouns_in(self, text: str) -> list[tuple[str, str]]:
        """Each as it is spelled and as the dictionary has it. A phrase's last word comes first."""
        spelled = dict.fromkeys(reversed(_words_of(text)))
        found = ((word, self._game.image.look_up(word)) for word in spelled)
        return [(word, entry.text) for word, entry in found if entry and entry.noun]

    def phrase(self, memory: bytes, number: int, nearby: list[int]) -> str:
        """The head of the object's name, with more of the name if a neighbour shares that."""
        image, own = self._game.image, self._words[number]
        name = self._game.objects.name(memory, number)
        head = re.split(r"\b(?:with|that|on|in|to)\b", name)[0]
        known = [(word, entry.text) for word in _words_of(head) if (entry := image.look_up(word))]
        words = [word for word, stem in known if stem in own or not own]
        words = words or [word for word in own if word.isalpha() and word not in _NOT_THINGS][:1]
        if not words or (name.startswith("(") and not own):
            return ""
        entry = image.look_up(words[-1])
        rivals = set(self._owners.get(entry.text if entry else "", ())) & set(nearby) - {number}
        # Infocom keeps an object's adjectives apart from its own words.
        fitting = words if image.inform else [word for word, _ in known]
        others = [word for word in fitting if word != words[-1]]
        return " ".join([*others[:2], words[-1]]) if rivals else words[-1]

    def _is_refusal(self, reply: str, phrase: str) -> bool:
        # A word such as `not` may itself be part of the refusal.
        lines = reply.partition("\n")[0], _first_line(reply, phrase)
        return any(line in self._out_of_sight for line in lines) or "can't see any" in lines[0]

    def _reply(self, snapshot: Snapshot, phrase: str) -> str:
        return self._game.ask(snapshot, f"{self._examine} {phrase}")


def names_in_dictionary(image: Image) -> list[str]:
    """Every word that could name a thing or a topic."""
    words = (word.text for word in image.dictionary.values() if word.noun and word.verb is None)
    return [text for text in words if _words_of(text) == [text] and len(text) > 2]


def _first_line(reply: str, phrase: str) -> str:
    """With a blank for the name of the thing."""
    return reply.partition("\n")[0].replace(phrase, "_")


def _words_of(text: str) -> list[str]:
    return [
        word for word in re.findall(r"[a-z]+(?:-[a-z]+)*", text.lower()) if word not in _NOT_THINGS
    ]
