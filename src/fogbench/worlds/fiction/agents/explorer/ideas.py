"""Which commands are worth a first try in a state."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from typing import Any

from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.moves import ANYWHERE, Move
from fogbench.worlds.fiction.agents.explorer.node import Node
from fogbench.worlds.fiction.zmachine.actions import Handled, Idea
from fogbench.worlds.fiction.zmachine.grammar import Template
from fogbench.worlds.fiction.zmachine.nouns import Noun, names_in_dictionary

_TRIES_OF_A_VERB = 3
_WEIGHT_OF_NONSENSE = 0.3
"""How much of a try it is when the parser does not understand."""
_LONG_PATIENCE = 1000
_USES_OF_A_RIVAL = 3


class Ideas:
    def __init__(self, known: Knowledge) -> None:
        self._known, self._finder = known, known.finder
        self._templates = [*known.finder.repertoire.singles, *known.finder.repertoire.pairs]
        names = names_in_dictionary(known.game.image)
        self.names = [name for name in names if known.finder.nouns.is_name_of_a_thing(name)]
        self._singled_out: dict[int, set[int]] = defaultdict(set)
        """For each thing, the actions whose own code has been seen to look out for it."""
        self._done: set[Hashable] = set()
        self._tries_of_verbs: dict[str, float] = defaultdict(float)
        self._uses_of_rivals: Counter[Hashable] = Counter()
        self._refusals: dict[Hashable, float] = defaultdict(float)
        """For each family of pairs. At 1, the rest of the family is not tried."""
        self._families: dict[Move, tuple[Any, ...]] = {}

    def likely(self, node: Node) -> Iterator[Move]:
        """Those that the story has code for, and each verb a few times to see what it asks."""
        nouns, rng = self._known.things.nouns_at(node), self._known.rng
        handled = {noun: self._actions_for(noun) for noun in nouns}
        for ideas in self._finder.ideas(node.snapshot, handled):
            for idea in ideas:
                if idea.is_labelling or (idea, node.place) in self._done:
                    continue
                if not (family := self._family(idea, handled, node)):
                    self._done.add((idea, node.place))
                    yield self.move(idea, node)
                elif self._refusals[family] < 1:
                    self._families[move := self.move(idea, node)] = family
                    yield move
        tools = [noun for noun in nouns if noun.held] or nouns
        for template in self._templates if nouns else ():
            if self._tries_of_verbs[template.pattern] < _TRIES_OF_A_VERB:
                yield self.move(_idea(template, rng.choice(nouns), rng.choice(tools)), node)

    def guesses(self, node: Node) -> Iterator[Move]:
        """What seldom works: every other verb on each thing."""
        if node.situation.dark:
            # Nothing can be examined, so a light has to be guessed at.
            for name in self.names if self._is_first_time("dark", node.place) else ():
                yield self.move(Idea("turn on {}", (Noun(name, ()),)), node)
            return
        nouns = self._known.things.nouns_at(node)
        for noun in nouns:
            tool = next((other for other in nouns if other.held and other != noun), noun)
            for template in self._templates if self._is_first_time(noun) else ():
                yield self.move(_idea(template, noun, tool), node)

    def has_guesses(self, node: Node) -> bool:
        if node.situation.dark:
            return ("dark", node.place) not in self._done
        return any((noun,) not in self._done for noun in self._known.things.nouns_at(node))

    def rivals(self, node: Node, move: Move, rivals: list[tuple[int, int]]) -> Iterator[Move]:
        """The same command with each thing that its code compared one of its things to."""
        game, nouns, pattern = self._known.game, move.idea.nouns, move.idea.pattern
        for slot, thing in dict.fromkeys(rivals):
            if slot >= len(nouns) or thing in move.things or not (name := self.name_of(thing)):
                continue
            self._uses_of_rivals[key := (pattern, slot, thing)] += 1
            if self._uses_of_rivals[key] <= _USES_OF_A_RIVAL and thing != game.player:
                self._singled_out[thing].add(self._finder.repertoire.actions.get(pattern, -1))
                rival = Noun(name, (thing,))
                yield self.move(Idea(pattern, (*nouns[:slot], rival, *nouns[slot + 1 :])), node)

    def with_everything(self, move: Move) -> Move:
        """`put all in box`, for what wants several things at once."""
        first, target = move.idea.nouns
        idea = Idea(move.idea.pattern.replace("{}", "all", 1), (target,))
        whole = self._known.moves.move(idea, move.place, move.things.difference(first.objects))
        whole.asks |= self._known.facts.of_hands
        return whole

    def name_of(self, thing: int) -> str:
        game, named = self._known.game, self._known.things.named
        if thing not in game.objects.numbers or not game.objects.words(game.image.story, thing):
            return ""
        if thing in named:
            return named[thing].phrase
        return self._finder.nouns.phrase(game.image.story, thing, [])

    def count(self, move: Move, *, acts: bool) -> None:
        """A thing that has refused one partner without a look at it would refuse all."""
        weight = 1 if move.is_understood else _WEIGHT_OF_NONSENSE
        self._tries_of_verbs[move.idea.pattern] += weight
        if family := self._families.pop(move, None):
            _, chief, *_ = family
            partners = (self._known.facts.of_attributes[n] for n in move.things if n not in chief)
            if acts or (move.idea.expected and any(move.asks & facts for facts in partners)):
                self._refusals[family] -= _LONG_PATIENCE
            else:
                self._refusals[family] += weight / 2 if move.idea.expected else weight

    def move(self, idea: Idea, node: Node) -> Move:
        """It belongs to the place, unless its things and its verb would do the same anywhere."""
        finder = self._finder
        things = frozenset(noun.objects[0] for noun in idea.nouns if len(noun.objects) == 1)
        action = finder.repertoire.actions.get(idea.pattern)
        listeners = [node.place] if things else [node.place, *node.situation.near]
        is_local = (
            (action is None and idea.pattern != "drop all")
            or len(things) < len(idea.nouns)
            or (finder.is_blind and not things)
            or any(action in finder.actions_of(listener) for listener in listeners)
        )
        return self._known.moves.move(idea, node.place if is_local else ANYWHERE, things)

    def _actions_for(self, noun: Noun) -> frozenset[int]:
        singled_out = (self._singled_out[thing] for thing in noun.objects)
        return self._finder.actions_handled(noun).union(*singled_out)

    def _family(self, idea: Idea, handled: Handled, node: Node) -> tuple[Any, ...]:
        """What a pair shares with those that differ only in a thing that has no code for it."""
        if len(idea.nouns) < 2:
            return ()
        action = self._finder.repertoire.actions[idea.pattern]
        keen = [noun for noun in idea.nouns if action in handled.get(noun, ())]
        if len(keen) > 1 or not (chief := keen[0] if keen else idea.target):
            return ()
        # A box that has been opened may take what it refused.
        conditions = [self._known.things.condition_of(n, node) for n in chief.objects]
        return idea.pattern, chief.objects, chief.phrase, idea.nouns[0] is chief, *conditions

    def _is_first_time(self, *key: Hashable) -> bool:
        is_new = key not in self._done
        self._done.add(key)
        return is_new


def _idea(template: Template, target: Noun, tool: Noun) -> Idea:
    if len(template.slots) == 1:
        return Idea(template.pattern, (target,))
    return Idea(
        template.pattern, (target, tool) if " with " in template.pattern else (tool, target)
    )
