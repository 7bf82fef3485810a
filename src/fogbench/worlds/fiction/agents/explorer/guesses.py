"""Commands that seldom work, and are tried only when the search is stuck."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.tries import Tries
from fogbench.worlds.fiction.zmachine.actions import ActionFinder, shape_of
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.grammar import read_topic_templates
from fogbench.worlds.fiction.zmachine.nouns import Noun, names_in_dictionary
from fogbench.worlds.fiction.zmachine.trials import Trials

_DECAY_OF_TOPICS = 2.0
_MOST_SYNONYMS = 8
_NAMES_AT_A_TIME = 6


class Guesses:
    def __init__(self, game: Interpreter, finder: ActionFinder, rng: Rng) -> None:
        self._game, self._finder, self._rng, self._tries = game, finder, rng, Tries(rng)
        self._topic_templates = read_topic_templates(game.image)
        self._names = names_in_dictionary(game.image)
        self._things = [name for name in self._names if finder.nouns.is_name_of_a_thing(name)]
        self.noticed: dict[str, frozenset[int]] = {}
        """For each thing, the actions that have given it a reply of its own."""
        self._shapes: dict[str, Counter[Hashable]] = defaultdict(Counter)
        """For each verb, how often it has had each kind of reply."""
        self._answered: dict[tuple[str, Noun], dict[str, None]] = {}
        """For a question and a person, the topics that have had an answer of their own."""

    def some_names(self) -> list[str]:
        """Nouns to look for, in case the text does not mention all that is there."""
        return self._rng.sample(self._things, min(_NAMES_AT_A_TIME, len(self._things)))

    def try_switches(self, trials: Trials) -> None:
        """In the dark nothing can be examined, so a light has to be guessed at."""
        if self._tries.is_due("switches"):
            for name in self._names:
                trials.attempt(f"turn on {name}")

    def notice_verbs(self, trials: Trials, nouns: list[Noun]) -> None:
        """A verb's own code may single a thing out. Then its reply is unlike the usual one."""
        replies = []
        for noun in nouns:
            is_new = noun.phrase not in self.noticed
            self.noticed.setdefault(noun.phrase, frozenset())
            # It may take a tool that was not in hand the last time.
            is_due = not noun.held and self._tries.is_due(noun.phrase)
            if not (is_new or is_due):
                continue
            for action, pattern, command in self._other_verbs(noun, nouns):
                shape = shape_of(trials.attempt(command).text)
                if is_new:
                    self._shapes[pattern][shape] += 1
                    replies.append((noun, action, self._shapes[pattern], shape))
        for noun, action, shapes, shape in replies:
            if shapes[shape] == 1 and max(shapes.values()) > 2:
                self.noticed[noun.phrase] |= {action}

    def _other_verbs(self, noun: Noun, nouns: list[Noun]) -> Iterator[tuple[int, str, str]]:
        """The action, pattern and command of each verb that is not tried on every thing anyway."""
        repertoire = self._finder.repertoire
        tool = next((other.phrase for other in nouns if other.held and other != noun), None)
        for template in (*repertoire.singles, *(repertoire.pairs if tool else ())):
            if not repertoire.is_basic(template):
                pattern = template.pattern
                is_first = len(template.slots) == 1 or " with " in pattern
                names = (noun.phrase, tool) if is_first else (tool, noun.phrase)
                yield template.action, pattern, pattern.format(*names)

    def try_topics(self, noun: Noun, trials: Trials) -> None:
        """Asks a person, or a book, about every noun that the story knows."""
        actions = self._finder.actions_handled(noun)
        for pattern in (t.pattern for t in self._topic_templates if t.action in actions):
            answered = self._answered.setdefault((pattern, noun), {})
            if self._tries.is_due((pattern, noun), _DECAY_OF_TOPICS):
                asked = {topic: pattern.format(noun.phrase, topic) for topic in self._names}
                replies = {topic: trials.attempt(asked[topic]).text for topic in asked}
                answered.update(dict.fromkeys(_with_own_replies(replies)))
            for topic in answered:
                trials.attempt(pattern.format(noun.phrase, topic), expected=True)


def _with_own_replies(replies: dict[str, str]) -> Iterator[str]:
    """One topic for each reply that few others get."""
    counts = Counter(reply.replace(topic, "") for topic, reply in replies.items())
    firsts = {reply.replace(topic, ""): topic for topic, reply in replies.items()}
    return (topic for reply, topic in firsts.items() if counts[reply] <= _MOST_SYNONYMS)
