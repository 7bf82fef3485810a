"""Valid actions: the commands that change the world, found by trying them on a snapshot."""

import re
from collections import Counter
from collections.abc import Iterator, Set
from itertools import permutations

from fogbench.worlds.fiction.zmachine.commands import is_outside_the_game
from fogbench.worlds.fiction.zmachine.effects import Changes, Layout
from fogbench.worlds.fiction.zmachine.frotz import Snapshot
from fogbench.worlds.fiction.zmachine.game import Game
from fogbench.worlds.fiction.zmachine.grammar import Slot, Template
from fogbench.worlds.fiction.zmachine.handlers import read_handlers
from fogbench.worlds.fiction.zmachine.nouns import Noun, NounFinder
from fogbench.worlds.fiction.zmachine.repertoire import Repertoire, exhaustive_patterns
from fogbench.worlds.fiction.zmachine.trials import Trials

_QUESTION = re.compile(r"(\?|\by/n\b|\byes or no\b|affirmative)\W*$", re.IGNORECASE)


class ActionFinder:
    """Its answers depend on the snapshot and the text alone, never on earlier calls."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self.layout = Layout(game.image, game.objects)
        self.repertoire = Repertoire(game.image)
        self.nouns = NounFinder(game)
        self._handlers = read_handlers(game.image, game.objects)
        # Inform 7 keeps its rules apart from its objects, so there any verb may matter.
        self._blind = 10 * sum(map(bool, self._handlers.values())) < len(self._handlers)
        self.scratch = self._find_scratch()
        """The bits of memory that are no part of the world."""

    def valid_actions(
        self, snapshot: Snapshot, text: str = "", *, exhaustive: bool = False
    ) -> tuple[str, ...]:
        """One command for each effect, then `wait`. `text` is the story's last reply."""
        trials = self.try_everything(snapshot, text, exhaustive=exhaustive)
        answers = ["yes", "no"] if _QUESTION.search(text) else []
        return tuple(dict.fromkeys([*trials.distinct(), *answers, "wait"]))

    def try_everything(
        self,
        snapshot: Snapshot,
        text: str = "",
        *,
        exhaustive: bool = False,
        about: Set[int] | None = None,
    ) -> Trials:
        """With `about`, only the commands that name one of those objects."""
        trials = Trials(self._game, self.layout, snapshot, self.scratch)
        nouns = self._nouns_at(snapshot, text)
        chosen = nouns if about is None else _naming(about, nouns)
        room = self._handlers.get(self._game.room(snapshot.memory), frozenset())
        handled = {noun: self._actions_handled(noun) for noun in nouns}
        for direction in self.repertoire.directions:
            trials.attempt(direction)
        for template in self.repertoire.singles:
            anywhere = self._blind or template.action in room or self.repertoire.is_basic(template)
            for noun in chosen:
                if noun.held and template.pattern == "take {}":
                    trials.attempt(f"take {noun.phrase}")  # Perhaps out of a bag, or else futile.
                elif (expected := template.action in handled[noun]) or anywhere:
                    trials.attempt(template.pattern.format(noun.phrase), expected=expected)
        for command in self.repertoire.bare if about is None else ():
            trials.attempt(command, expected=not command.endswith(" all"))
        for template in self.repertoire.pairs:
            for pair in self._pairs(template, handled, chosen, snapshot, trials):
                expected = any(template.action in handled[noun] for noun in pair)
                trials.attempt(_command(template, pair), expected=expected)
        if exhaustive:
            self._try_all(trials, nouns)
        return trials

    def takings(self, snapshot: Snapshot, text: str = "") -> list[str]:
        """Just the valid actions that pick one thing up."""
        trials = Trials(self._game, self.layout, snapshot, self.scratch)
        for noun in self._nouns_at(snapshot, text):
            trials.attempt(f"take {noun.phrase}")
        return trials.distinct()

    def _nouns_at(self, snapshot: Snapshot, text: str) -> list[Noun]:
        return self.nouns.find(snapshot, text + "\n" + self._game.ask(snapshot, "look"))

    def _actions_handled(self, noun: Noun) -> frozenset[int]:
        return frozenset().union(*(self._handlers[number] for number in noun.objects))

    def _pairs(
        self,
        template: Template,
        handled: dict[Noun, frozenset[int]],
        chosen: list[Noun],
        snapshot: Snapshot,
        trials: Trials,
    ) -> Iterator[tuple[Noun, Noun]]:
        """Pairs in which one thing is held, and the story or one of the things has a use for it."""
        keen = [noun for noun, actions in handled.items() if template.action in actions]
        basic = self._blind or self.repertoire.is_basic(template)
        if not keen and not basic:
            return
        firsts, seconds = (
            [noun for noun in handled if noun in keen or self._suits(noun, slot, snapshot)]
            for slot in template.slots
        )
        # The target is what is acted on: the box in `put X in box`, the door in `unlock door`.
        target = 0 if " with " in template.pattern else 1
        pairs = [(a, b) for a in firsts for b in seconds if a != b and (a in chosen or b in chosen)]
        held_tool = [pair for pair in pairs if pair[1 - target].held]
        unusual = self._unusual_targets(template, held_tool, target, trials) if basic else set()
        yield from (p for p in held_tool if p[target] in unusual or p[0] in keen or p[1] in keen)
        if not template.slots[1 - target].held:
            # As in `fill bottle with water`.
            yield from (p for p in pairs if p[target].held and p[0] in keen and p[1] in keen)

    def _unusual_targets(
        self, template: Template, pairs: list[tuple[Noun, Noun]], target: int, trials: Trials
    ) -> set[Noun]:
        """Tries each target once. Those that get the commonest refusal would always get it."""
        replies = {}
        for pair in pairs:
            if pair[target] not in replies:
                text, effect = trials.attempt(_command(template, pair))
                replies[pair[target]] = None if trials.is_visible(effect) else _shape(text)
        counts = Counter(replies.values())
        return {noun for noun, reply in replies.items() if reply is None or counts[reply] < 3}

    def _suits(self, noun: Noun, slot: Slot, snapshot: Snapshot) -> bool:
        if slot.attribute is None or not noun.objects:
            return True
        has = self._game.objects.has_attribute
        return any(has(snapshot.memory, number, slot.attribute) for number in noun.objects)

    def _try_all(self, trials: Trials, nouns: list[Noun]) -> None:
        for pattern in exhaustive_patterns(self._game.image):
            if not is_outside_the_game(self._game.image, pattern):
                for phrases in permutations((noun.phrase for noun in nouns), pattern.count("{}")):
                    trials.attempt(pattern.format(*phrases))

    def _find_scratch(self) -> Changes:
        """Parsers leave traces of every command. Those of the opening scene show where."""
        game = self._game
        trials = Trials(game, self.layout, game.opening, Changes())
        nouns = self.nouns.find(game.opening, game.ask(game.opening, "look"))
        handled = {noun.phrase: self._actions_handled(noun) for noun in nouns}
        phrases = [*handled, "me", "all"]
        for command in (*self.repertoire.directions, *self.repertoire.bare):
            trials.attempt(command)
        for turn, template in enumerate((*self.repertoire.singles, *self.repertoire.pairs)):
            for shift in (0, 1):
                chosen = [phrases[(turn + shift + place) % len(phrases)] for place in (0, 1)]
                # What an object's own code changes may be a true counter.
                if template.action not in handled.get(chosen[0], ()):
                    trials.attempt(template.pattern.format(*chosen))
        return trials.scratch()


def _naming(objects: Set[int], nouns: list[Noun]) -> list[Noun]:
    """An object that parses its own name has no known noun, so any stray noun may be its."""
    unnamed = objects - {number for noun in nouns for number in noun.objects}
    return [n for n in nouns if not objects.isdisjoint(n.objects) or (unnamed and not n.objects)]


def _command(template: Template, pair: tuple[Noun, Noun]) -> str:
    return template.pattern.format(pair[0].phrase, pair[1].phrase)


def _shape(reply: str) -> tuple[str, ...]:
    """The short words of its first line, which are the same whatever things it names."""
    return tuple(
        word for word in reply.strip().partition("\n")[0].split() if len(word) <= 3 or "'" in word
    )
