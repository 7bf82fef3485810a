"""Trying commands from one snapshot, and keeping one for each distinct effect."""

from collections import Counter
from typing import NamedTuple

from fogbench.worlds.fiction.zmachine.effects import (
    Baseline,
    Changes,
    Layout,
    common_bits,
    whole_words,
)
from fogbench.worlds.fiction.zmachine.frotz import Refused, Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter

_IDLE = (("look", 0), ("inventory", 0), ("look", 1), ("look", 2))
"""Ways to do nothing, each with a shift of the story's random numbers."""
_RESTLESS_SHIFTS = range(3, 24)
"""Where chance is at work, as in a fight, it takes more tries to see all that it may do."""
_SCRATCH_VERBS = 4
"""A value that this many verbs change, to no visible effect, is scratch."""
_STOCK_REPLIES = 4
"""A reply that this many commands get is a refusal, whatever values it changed."""


class Effect(NamedTuple):
    tree: int = 0
    values: int = 0
    score: int = 0
    ending: str = ""
    """The last words, if the game is over."""


class Trial(NamedTuple):
    text: str
    effect: Effect


class Trials:
    def __init__(
        self, game: Interpreter, layout: Layout, snapshot: Snapshot, scratch: Changes
    ) -> None:
        self._game, self._layout, self._snapshot = game, layout, snapshot
        self._baseline = Baseline(layout, snapshot.memory)
        self._score = game.score(snapshot.memory)
        self._kept = Changes(~scratch.tree, ~scratch.values)
        self._expected: set[str] = set()
        self._results: dict[str, Trial] = {}

        # What happens while the player does nothing is no effect of a command.
        idle = self._idle_effects()
        self._doomed = any(effect.ending for effect in idle)
        drift = Changes()
        for effect in idle:
            if not effect.ending:
                drift = drift.union(Changes(effect.tree, effect.values))
        nearby = game.objects.descendants(snapshot.memory, game.room(snapshot.memory))
        wanderers = set(layout.objects_in(drift.tree)) - {game.player, *nearby}
        ignored = scratch.union(Changes(layout.entries(wanderers), whole_words(drift.values)))
        self._kept = Changes(~ignored.tree, ~ignored.values)
        self._idle = {(e.tree & self._kept.tree, e.score, bool(e.ending)) for e in idle}
        self._idle.add((0, 0, False))

    def attempt(self, command: str, *, expected: bool = False) -> Trial:
        """`expected` says that the story has code for just this, so a changed value counts too."""
        if expected:
            self._expected.add(command)
        if command not in self._results:
            self._results[command] = self._run(self._snapshot, command)
        return self._results[command]

    def is_visible(self, effect: Effect) -> bool:
        """Whether it moved or altered an object, scored or ended the game."""
        if effect.ending and not self._doomed:
            return True
        return (effect.tree, effect.score, bool(effect.ending)) not in self._idle

    def distinct(self) -> list[str]:
        """The first command tried for each effect."""
        kept = ~common_bits(self._quiet_values(), _SCRATCH_VERBS)
        firsts: dict[Effect, str] = {}
        replies = Counter(trial.text for trial in self._results.values())
        for command, (text, effect) in self._results.items():
            if self.is_visible(effect):
                firsts.setdefault(effect._replace(values=0), command)
            elif effect.ending or replies[text] >= _STOCK_REPLIES:
                continue
            elif command in self._expected and effect.values & kept:
                firsts.setdefault(Effect(values=effect.values & kept), command)
        return list(firsts.values())

    def scratch(self) -> Changes:
        """Values that changed to no visible effect, and attributes that verbs of all kinds set."""
        attributes: dict[str, int] = {}
        for command, (_, effect) in self._results.items():
            verb = command.partition(" ")[0]
            attributes[verb] = attributes.get(verb, 0) | self._layout.attributes_in(effect.tree)
        bookkeeping = common_bits(attributes.values(), len(attributes) // 6 + _SCRATCH_VERBS)
        return Changes(bookkeeping, common_bits(self._quiet_values(), 1))

    def _idle_effects(self) -> list[Effect]:
        def idle(command: str, shift: int) -> Trial:
            return self._run(_shifted(self._snapshot, shift), command)

        trials = {way: idle(*way) for way in _IDLE}
        if len({trial.text for (command, _), trial in trials.items() if command == "look"}) > 1:
            trials |= {("look", shift): idle("look", shift) for shift in _RESTLESS_SHIFTS}
        return [trial.effect for trial in trials.values()]

    def _quiet_values(self) -> list[int]:
        """For each verb, the values that it changed to no visible effect."""
        by_verb: dict[str, int] = {}
        for command, (_, effect) in self._results.items():
            if effect.values and not self.is_visible(effect):
                verb = command.partition(" ")[0]
                by_verb[verb] = by_verb.get(verb, 0) | effect.values
        return [whole_words(values) for values in by_verb.values()]

    def _run(self, snapshot: Snapshot, command: str) -> Trial:
        try:
            text, ending = self._game.run(snapshot, command)
        except Refused:
            return Trial("", Effect())
        memory = self._game.frotz.memory
        tree, values = self._baseline.changes_to(memory)
        effect = Effect(
            tree & self._kept.tree,
            values & self._kept.values,
            self._game.score(memory) - self._score,
            text if ending else "",
        )
        return Trial(text, effect)


def _shifted(snapshot: Snapshot, shift: int) -> Snapshot:
    state, interval, counter = snapshot.random
    return snapshot._replace(random=(state ^ shift, interval, counter))
