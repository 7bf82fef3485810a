"""What is around the player in a state, and the nouns by which the parser knows it."""

import re
from collections import Counter, defaultdict
from collections.abc import Hashable

from fogbench.worlds.fiction.agents.explorer.node import Node, Situation
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.frotz import Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.nouns import Noun

_DARK = re.compile("pitch (?:black|dark)")
"""What Infocom's and Inform's libraries say where there is no light."""
_MOST_ALIKE = 4


class Things:
    def __init__(self, game: Interpreter, finder: ActionFinder) -> None:
        self._game, self._finder = game, finder
        self._telling = finder.layout.attributes & ~finder.scratch.tree & finder.layout.entries([1])
        story, objects = game.image.story, game.objects
        self._kinds = {n: tuple(objects.words(story, n)) or n for n in objects.numbers}
        self.named: dict[int, Noun] = {}
        """The objects that the parser has accepted."""
        self.unseen: set[int] = set()
        """Those such as spells, which go with the player but not in the object tree."""
        self._fixtures: dict[int, set[int]] = defaultdict(set)
        """For each place, those that can be named there though the tree has them elsewhere."""
        self._scenery: dict[int, dict[str, Noun]] = defaultdict(dict)
        """For each place, its nouns that stand for no one object."""
        self._words_read: dict[int, set[str]] = defaultdict(set)

    def situation(self, snapshot: Snapshot, text: str, *, was_dark: bool = False) -> Situation:
        game, memory = self._game, snapshot.memory
        objects, player, place = game.objects, game.player, game.room(memory)
        in_hand = objects.children(memory, player)
        near = [n for n in objects.descendants(memory, place, without=player) if n != player]
        held = objects.descendants(memory, player)
        packed = len(held) - len(in_hand)
        # A machine may give out one bar of chocolate after another.
        alike: Counter[Hashable] = Counter()
        held = [n for n in reversed(held) if _count(alike, self._kinds[n]) <= _MOST_ALIKE]
        # A spell counts as held once it has left its first place.
        held += [
            thing
            for thing in sorted(self.unseen.difference(held, near))
            if objects.parent(memory, thing) not in (0, objects.parent(game.opening.memory, thing))
        ]
        dark = bool(_DARK.search(game.ask(snapshot, "look") if was_dark else text))
        seat = objects.parent(memory, player)
        return Situation(place, seat, dark, game.score(memory), held, near, packed)

    def is_tangled(self, before: Node, after: Node) -> bool:
        """Some stories let a thing get inside itself, and then loop for ever."""
        old, new, objects = before.situation, after.situation, self._game.objects
        lost = {*old.held, *old.near}.difference(new.held, new.near)
        suspects = {self._game.player, *(lost if old.place == new.place else ())}
        return any(n in objects.ancestors(after.snapshot.memory, n) for n in suspects)

    def at_hand(self, node: Node) -> set[int]:
        around = {*node.situation.held, *node.situation.near}
        return (around & self.named.keys()) | self.unseen | self._fixtures[node.place]

    def nouns_at(self, node: Node) -> list[Noun]:
        held = self.unseen.union(node.situation.held)
        things = [self.named[n]._replace(held=n in held) for n in sorted(self.at_hand(node))]
        return [*things, *self._scenery[node.place].values()]

    def condition_of(self, thing: int, node: Node) -> int:
        """Its attributes, without those that the parser scribbles on."""
        return self._game.objects.attributes(node.snapshot.memory, thing) & self._telling

    def has_new_nouns(self, place: int, text: str) -> bool:
        unread = set(re.findall("[a-z]+", text.lower())) - self._words_read[place]
        self._words_read[place] |= unread
        return any((entry := self._game.image.look_up(word)) and entry.noun for word in unread)

    def look_around(self, node: Node, text: str) -> list[int]:
        """Finds the nouns here, also those that `text` speaks of. Returns the new objects."""
        with self._game.frotz.stopping_at(self._game.half_turn):
            nouns = self._finder.nouns_at(node.snapshot, text)
        self.has_new_nouns(node.place, " ".join([text, *(noun.phrase for noun in nouns)]))
        situation, known = node.situation, len(self.named)
        around = {*situation.held, *situation.near}
        for noun in nouns:
            # A word that names the room itself is Inform's way to say that it is not worth a try.
            if noun.objects == (situation.place,) or (situation.dark and not noun.held):
                continue
            if len(here := around.intersection(noun.objects)) == 1 and not here & self.named.keys():
                noun = noun._replace(objects=tuple(here))
            if len(noun.objects) == 1:
                self._name(thing := noun.objects[0], noun, node.snapshot)
                if thing not in around:
                    (self.unseen if noun.held else self._fixtures[node.place]).add(thing)
            elif not around.intersection(noun.objects, self.named):
                self._scenery[node.place][noun.phrase] = noun
        return list(self.named)[known:]

    def _name(self, thing: int, noun: Noun, snapshot: Snapshot) -> None:
        """The longest name that works, since the thing may meet another of its kind."""
        if thing not in self.named:
            noun = noun._replace(
                phrase=self._finder.nouns.full_name(snapshot, thing) or noun.phrase
            )
        self.named[thing] = max(
            self.named.get(thing, noun), noun, key=lambda n: n.phrase.count(" ")
        )


def _count(counts: Counter[Hashable], kind: Hashable) -> int:
    counts[kind] += 1
    return counts[kind]
