"""Commands that take any word or number: asking about a thing, a password, a dial's setting.

Any word will do for a first try, since the story's code compares it with those that it wants.
"""

from collections import Counter
from collections.abc import Hashable, Iterator

from fogbench.worlds.fiction.agents.explorer.ideas import Ideas
from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.moves import ANYWHERE, Move
from fogbench.worlds.fiction.agents.explorer.node import Node
from fogbench.worlds.fiction.zmachine.actions import Idea
from fogbench.worlds.fiction.zmachine.grammar import read_topic_templates
from fogbench.worlds.fiction.zmachine.nouns import Noun, names_in_dictionary

_ANY_NUMBER = 137
_AS_NUMBER, _AS_OBJECT, _AS_WORD = range(3)
"""The ways in which the code may hold a topic, as the indexes of its marks."""
_FEW_TOPICS = 3


class Topics:
    def __init__(self, known: Knowledge, ideas: Ideas) -> None:
        self._known, self._ideas = known, ideas
        self._templates = read_topic_templates(known.game.image)
        self._words = names_in_dictionary(known.game.image)
        self._probes: set[Move] = set()
        self._found: Counter[Hashable] = Counter()
        self._done: set[Hashable] = set()

    def probes(self, node: Node) -> Iterator[Move]:
        nouns = self._known.things.nouns_at(node)
        for opening in self._openings(node, nouns, "probed"):
            marks: dict[str, tuple[int, ...]] = {str(_ANY_NUMBER): (_ANY_NUMBER,)}
            for noun in nouns:
                word = self._known.game.image.look_up(noun.phrase)
                if word and noun.objects and noun not in opening.nouns and len(marks) < 2:
                    marks[noun.phrase] = 0, noun.objects[0], word.address
            for topic in marks:
                move = self._move(opening, topic, node)
                move.marks = marks[topic]
                self._probes.add(move)
                yield move

    def is_probe(self, move: Move) -> bool:
        return move in self._probes

    def rivals(self, node: Node, probe: Move, rivals: list[tuple[int, int]]) -> Iterator[Move]:
        opening = Idea(probe.idea.pattern, probe.idea.nouns[:-1])
        for kind, value in dict.fromkeys(rivals):
            word = self._known.game.image.words_by_address.get(value)
            topic = {
                _AS_NUMBER: str(value),
                _AS_OBJECT: self._ideas.name_of(value),
                _AS_WORD: word.text if word and word.text.isalnum() else "",
            }[kind]
            if topic:
                self._found[opening] += 1
                yield self._move(opening, topic, node)

    def guesses(self, node: Node) -> Iterator[Move]:
        """Every noun of the story, for a listener who looks its topics up in a table."""
        for opening in self._openings(node, self._known.things.nouns_at(node), "guessed"):
            if opening.nouns and self._found[opening] < _FEW_TOPICS:
                yield from (self._move(opening, word, node) for word in self._words)

    def _openings(self, node: Node, nouns: list[Noun], purpose: str) -> Iterator[Idea]:
        """Commands that lack only their topic, each once for a purpose."""
        handled = self._known.finder.actions_handled
        for template in self._templates:
            listeners = [(n._replace(held=False),) for n in nouns if template.action in handled(n)]
            for listener in listeners if template.slots else [()]:
                opening = Idea(template.pattern, listener)
                if (key := (purpose, opening, listener or node.place)) not in self._done:
                    self._done.add(key)
                    yield opening

    def _move(self, opening: Idea, topic: str, node: Node) -> Move:
        idea = opening._replace(nouns=(*opening.nouns, Noun(topic, ())))
        things = frozenset(n.objects[0] for n in opening.nouns if len(n.objects) == 1)
        move = self._known.moves.move(idea, ANYWHERE if things else node.place, things)
        move.marks = () if move not in self._probes else move.marks
        return move
