"""The things that a command could name, here and now."""

import re
from collections import Counter, defaultdict
from typing import NamedTuple

from fogbench.worlds.fiction.zmachine.commands import COMPASS
from fogbench.worlds.fiction.zmachine.frotz import Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter

_NOT_THINGS = frozenset(
    {*COMPASS, *COMPASS.values()}
    | {"i", "me", "my", "you", "your", "it", "them", "him", "her", "this", "that", "here", "there"}
    | {"a", "an", "the", "all", "every", "one", "other", "some", "and", "of", "on", "to", "with"}
)
_SAMPLED_NOUNS = 25
MOST_NOUNS = 40


class Noun(NamedTuple):
    phrase: str
    objects: tuple[int, ...]
    """Those that it may stand for."""
    held: bool = False


class NounFinder:
    def __init__(self, game: Interpreter) -> None:
        self._game = game
        story, objects = game.image.story, game.objects
        self._words = {number: objects.words(story, number) for number in objects.numbers}
        self._owners: dict[str, list[int]] = defaultdict(list)
        for number, words in self._words.items():
            for word in words:
                self._owners[word].append(number)
        self._examine = "examine" if game.image.look_up("examine") else "look at"
        self._out_of_sight: list[str] = []
        # Most of a story's nouns are out of sight, so the commonest reply says just that.
        nouns = sorted(word for word in self._owners if word.isalpha())
        sample = nouns[:: len(nouns) // _SAMPLED_NOUNS + 1]
        replies = Counter(self._reply(game.opening, noun) for noun in sample)
        self._out_of_sight = [reply for reply, count in replies.most_common(2) if count > 2]

    def find(self, snapshot: Snapshot, text: str) -> list[Noun]:
        """The objects near the player, then what only `text` speaks of, if the parser agrees."""
        game, memory = self._game, snapshot.memory
        player = game.player
        held = game.objects.descendants(memory, player)
        # The player can feel these even in the dark.
        in_hand = game.objects.children(memory, player)
        around = game.objects.descendants(memory, game.room(memory))
        nearby = [n for n in dict.fromkeys([*around, *held]) if n != player]
        phrases = {number: self._phrase(memory, number, nearby) for number in nearby}
        nouns: dict[str, Noun] = {}
        replies = set(self._out_of_sight)
        for number in sorted(nearby, key=lambda number: (number not in held, number)):
            if (phrase := phrases[number]) and phrase not in nouns:
                reply = self._reply(snapshot, phrase)
                if number in in_hand or reply not in self._out_of_sight:
                    nouns[phrase] = Noun(phrase, (number,), number in held)
                    replies.add(reply)
        named = {word for noun in nouns.values() for word in self._words[noun.objects[0]]}
        named |= {word for phrase in nouns for word in phrase.split()}
        for word, stem in self._nouns_in(text):
            if not {word, stem} & named and (reply := self._reply(snapshot, word)) not in replies:
                owners = self._owners.get(stem, [])
                if len(owners) > 1 and reply.endswith("?"):
                    continue  # Any command would only be asked which one it means.
                nouns[word] = Noun(word, tuple(owners))
                if len(owners) == 1:
                    named.update(self._words[owners[0]])
                if "_" not in reply:
                    replies.add(reply)
        return list(nouns.values())[:MOST_NOUNS]

    def _nouns_in(self, text: str) -> list[tuple[str, str]]:
        """Each as it is spelled and as the dictionary has it. A phrase's last word comes first."""
        spelled = dict.fromkeys(reversed(_words_of(text)))
        found = ((word, self._game.image.look_up(word)) for word in spelled)
        return [(word, entry.text) for word, entry in found if entry and entry.noun]

    def _phrase(self, memory: bytes, number: int, nearby: list[int]) -> str:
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
        others = [word for word, _ in known if word != words[-1]]
        return " ".join([*others[:2], words[-1]]) if rivals else words[-1]

    def _reply(self, snapshot: Snapshot, phrase: str) -> str:
        """The first line of what examining it says, with a blank for its name."""
        reply = self._game.ask(snapshot, f"{self._examine} {phrase}").partition("\n")[0]
        # A word such as `not` may itself be part of the refusal.
        return reply if reply in self._out_of_sight else reply.replace(phrase, "_")


def _words_of(text: str) -> list[str]:
    return [
        word for word in re.findall(r"[a-z]+(?:-[a-z]+)*", text.lower()) if word not in _NOT_THINGS
    ]
