"""Which commands a study tries.

An idea is sure of a try when its things are first met in their present condition. After that it is
tried ever more seldom, since what it needs may be elsewhere or out of sight.
"""

from collections.abc import Hashable
from functools import cache

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.archive import News, Node
from fogbench.worlds.fiction.agents.explorer.guesses import Guesses
from fogbench.worlds.fiction.agents.explorer.situation import SituationReader
from fogbench.worlds.fiction.agents.explorer.tries import Tries
from fogbench.worlds.fiction.zmachine.actions import ActionFinder, Idea, Sieve
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.nouns import Noun
from fogbench.worlds.fiction.zmachine.trials import Trials

_DECAY_OF_PAIRS = 1.5
"""They are most of the ideas, so they are given up faster."""
_DECAY_OF_LUCKY_MOVES = 0.5


class Ideas:
    def __init__(
        self, game: Interpreter, finder: ActionFinder, reader: SituationReader, rng: Rng
    ) -> None:
        self._finder, self._reader = finder, reader
        self._tries, self._guesses = Tries(rng), Guesses(game, finder, rng)
        self._lucky: set[str] = set()
        """The commands that have been seen to draw random numbers. A blow may miss."""

    def try_all(self, node: Node, trials: Trials, *, guess: bool) -> None:
        """Tries the commands that the story has code for, and perhaps guesses too."""
        finder, guesses, dark = self._finder, self._guesses, node.situation.dark
        text = " ".join([*guesses.some_names(), node.text]) if guess else node.text
        nouns = finder.nouns_at(node.snapshot, text)
        self._reader.carried_unseen.update(
            *(n.objects for n in finder.unseen(nouns, node.snapshot))
        )
        if guess and not dark:
            guesses.notice_verbs(trials, nouns)
        handled = {
            n: finder.actions_handled(n) | guesses.noticed.get(n.phrase, set()) for n in nouns
        }
        finder.try_ideas(trials, handled, self._sieve(node))
        if guess and dark:
            guesses.try_switches(trials)
        elif guess:
            for noun in nouns:
                guesses.try_topics(noun, trials)
        usual = node.snapshot.random[0], trials.attempt("look").luck
        self._lucky.update(c for c, trial in trials.results.items() if trial.luck not in usual)

    def _sieve(self, node: Node) -> Sieve:
        memory, situation, reader = node.snapshot.memory, node.situation, self._reader
        held = {thing.number for thing in situation.held}
        just_changed = node.news is News.PLAIN and any(node.events)

        @cache
        def state_of(noun: Noun, is_pair: bool) -> Hashable:
            read = reader.conditions.of if is_pair else reader.attributes_of
            return noun, *((n in held, read(memory, n)) for n in noun.objects)

        def is_worth_trying(idea: Idea) -> bool:
            is_pair = len(idea.nouns) == 2
            if idea.is_labelling:
                return False
            if just_changed and not is_pair:
                return True  # What has just happened may be what it needed.
            is_about_the_place = len(idea.nouns) == 1 and not idea.nouns[0].held
            if is_about_the_place and (idea.expected or idea.pattern == "take {}"):
                return True  # There are few of these, and a button may have got power far away.
            where = situation.scene if idea.expected and not is_pair else situation.dark
            key = where, idea.pattern, *[state_of(noun, is_pair) for noun in idea.nouns]
            if idea.expected and idea.command in self._lucky:
                return self._tries.is_due(key, _DECAY_OF_LUCKY_MOVES)
            return self._tries.is_due(key, _DECAY_OF_PAIRS if is_pair else 1)

        return is_worth_trying
