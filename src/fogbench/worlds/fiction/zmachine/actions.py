"""Valid actions: the commands that change the world, found by trying them on a snapshot."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import permutations
from typing import NamedTuple, TypeAlias

from fogbench.worlds.fiction.zmachine.commands import is_outside_the_game
from fogbench.worlds.fiction.zmachine.effects import Changes, Layout
from fogbench.worlds.fiction.zmachine.frotz import Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.grammar import Slot, Template
from fogbench.worlds.fiction.zmachine.handlers import read_handlers
from fogbench.worlds.fiction.zmachine.nouns import Noun, NounFinder
from fogbench.worlds.fiction.zmachine.repertoire import (
    Repertoire,
    exhaustive_patterns,
    has_own_scope,
)
from fogbench.worlds.fiction.zmachine.trials import Trials

_QUESTION = re.compile(r"(\?|\by/n\b|\byes or no\b|affirmative)\W*$", re.IGNORECASE)

_THROWN_AT = {258, 4098}
"""The action by which Inform tells a target of a throw, in each of its two formats of grammar."""
_ME = Noun("me", ())


class Idea(NamedTuple):
    """A command that may be worth trying."""

    pattern: str
    nouns: tuple[Noun, ...] = ()
    expected: bool = False
    """The story has code for just this."""
    is_labelling: bool = False
    """It only gives a thing another name."""
    target: Noun | None = None
    """Of a basic pair, what is acted on: the box in `put X in box`. Most refuse every thing."""

    @property
    def command(self) -> str:
        return self.pattern.format(*(noun.phrase for noun in self.nouns))


Handled: TypeAlias = dict[Noun, frozenset[int]]
"""For each thing at hand, the actions that its own code deals with."""


class ActionFinder:
    """Its answers depend on the snapshot and the text alone, never on earlier calls."""

    def __init__(self, game: Interpreter) -> None:
        self._game = game
        self.layout = Layout(game.image, game.objects)
        self.repertoire = Repertoire(game.image)
        self.nouns = NounFinder(game, has_own_scopes=self.repertoire.has_own_scopes)
        self._handlers = read_handlers(game.image, game.objects)
        self.is_blind = 10 * sum(map(bool, self._handlers.values())) < len(self._handlers)
        """Inform 7 keeps its rules apart from its objects, so there any verb may matter."""
        self.scratch = self._find_scratch()
        """The bits of memory that are no part of the world."""

    def valid_actions(
        self, snapshot: Snapshot, text: str = "", *, exhaustive: bool = False
    ) -> tuple[str, ...]:
        """One command for each effect, then `wait`. `text` is the story's last reply."""
        trials = Trials(self._game, self.layout, snapshot, self.scratch)
        nouns = self.nouns_at(snapshot, text)
        for ideas in self.ideas(snapshot, {noun: self.actions_handled(noun) for noun in nouns}):
            unusual = _unusual_targets([idea for idea in ideas if idea.target], trials)
            for idea in ideas:
                if idea.expected or not idea.target or idea.target in unusual:
                    trials.attempt(idea.command, expected=idea.expected)
        if exhaustive:
            self._try_all(trials, nouns)
        return tuple(dict.fromkeys([*trials.distinct(), *answers_to(text), "wait"]))

    def ideas(self, snapshot: Snapshot, handled: Handled) -> Iterator[list[Idea]]:
        """The commands that the story might act on: the short ones, then each verb's pairs."""
        yield list(self._short_ideas(snapshot, handled))
        for template in self.repertoire.pairs:
            yield list(self._pair_ideas(template, handled, snapshot))

    def nouns_at(self, snapshot: Snapshot, text: str) -> list[Noun]:
        return self.nouns.find(snapshot, text + "\n" + self._game.describe(snapshot))

    def actions_handled(self, noun: Noun) -> frozenset[int]:
        actions = frozenset().union(*(self._handlers[number] for number in noun.objects))
        return actions | self.repertoire.throwing if actions & _THROWN_AT else actions

    def actions_of(self, number: int) -> frozenset[int]:
        return self._handlers.get(number, frozenset())

    def unseen(self, nouns: Iterable[Noun], snapshot: Snapshot) -> list[Noun]:
        """Those that go with the player, like spells, but not in the object tree."""
        held = set(self._game.objects.descendants(snapshot.memory, self._game.player))
        return [
            noun for noun in nouns if noun.held and noun.objects and held.isdisjoint(noun.objects)
        ]

    def _short_ideas(self, snapshot: Snapshot, handled: Handled) -> Iterator[Idea]:
        """Those that name one thing or none."""
        room = self.actions_of(self._game.room(snapshot.memory))
        yield from map(Idea, self.repertoire.directions)
        for template in self.repertoire.singles:
            anywhere = (
                self.is_blind or template.action in room or self.repertoire.is_basic(template)
            )
            own_scope = has_own_scope(template)
            for noun, actions in handled.items():
                if noun.held and template.pattern == "take {}":
                    yield Idea(template.pattern, (noun,))  # Perhaps out of a bag, or else futile.
                elif (expected := template.action in actions or own_scope) or anywhere:
                    yield Idea(template.pattern, (noun,), expected)
        if self.repertoire.can_write:
            # Any label will do that is not in use yet.
            label = abs(self._game.score(snapshot.memory)) + self._game.room(snapshot.memory)
            pattern = f"write {label} on {{}}"
            yield from (Idea(pattern, (n,), True, is_labelling=True) for n in handled if n.held)
        for command in self.repertoire.bare:
            yield Idea(command, expected=not command.endswith(" all"))

    def _pair_ideas(
        self, template: Template, handled: Handled, snapshot: Snapshot
    ) -> Iterator[Idea]:
        """Pairs in which one thing is held, and the story or one of the things has a use for it."""
        if spells := self._spells_for(template.slots[0], handled, snapshot):
            # As in `cast frotz at me`. The verb's own code deals with it, whatever the things.
            pairs = [(a, b) for a in spells for b in (*handled, _ME) if a != b]
            yield from (Idea(template.pattern, pair, True) for pair in pairs)
            return
        keen = [noun for noun, actions in handled.items() if template.action in actions]
        basic = self.is_blind or self.repertoire.is_basic(template)
        if not keen and not basic:
            return
        firsts, seconds = (
            [noun for noun in handled if noun in keen or self._suits(noun, slot, snapshot)]
            for slot in template.slots
        )
        # The target is what is acted on: the box in `put X in box`, the door in `unlock door`.
        target = 0 if " with " in template.pattern else 1
        pairs = [(a, b) for a in firsts for b in seconds if a != b]
        for pair in pairs:
            if pair[1 - target].held and ((expected := not set(pair).isdisjoint(keen)) or basic):
                yield Idea(template.pattern, pair, expected, target=pair[target] if basic else None)
        if not template.slots[1 - target].held:
            # As in `fill bottle with water`.
            held_target = (p for p in pairs if p[target].held and p[0] in keen and p[1] in keen)
            yield from (Idea(template.pattern, pair, True) for pair in held_target)

    def _spells_for(self, slot: Slot, nouns: Iterable[Noun], snapshot: Snapshot) -> list[Noun]:
        """The unseen things that the slot is just meant for."""
        if not self.repertoire.has_own_scopes or slot.attribute is None:
            return []
        return [n for n in self.unseen(nouns, snapshot) if self._suits(n, slot, snapshot)]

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
        """Finds the memory that the parser changes on every command, from the opening scene."""
        game = self._game
        trials = Trials(game, self.layout, game.opening, Changes())
        nouns = self.nouns_at(game.opening, "")
        handled = {noun.phrase: self.actions_handled(noun) for noun in nouns}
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


def answers_to(text: str) -> list[str]:
    return ["yes", "no"] if _QUESTION.search(text) else []


def _unusual_targets(ideas: list[Idea], trials: Trials) -> set[Noun]:
    """Tries each target once. Those that get the commonest refusal would always get it."""
    replies = {}
    for idea in ideas:
        if idea.target and idea.target not in replies:
            text, effect = trials.attempt(idea.command)
            replies[idea.target] = None if trials.is_visible(effect) else _shape_of(text)
    # Four sockets that all refuse a thing are one kind of target, not four.
    kinds = {(noun.phrase.split()[-1], reply) for noun, reply in replies.items()}
    counts = Counter(reply for _, reply in kinds)
    return {noun for noun, reply in replies.items() if reply is None or counts[reply] < 3}


def _shape_of(reply: str) -> tuple[str, ...]:
    """The short words of its first line, which are the same whatever things it names."""
    return tuple(
        word for word in reply.strip().partition("\n")[0].split() if len(word) <= 3 or "'" in word
    )
