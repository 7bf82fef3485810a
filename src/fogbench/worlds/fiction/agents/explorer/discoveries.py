"""What a turn has brought that no attempt had seen, and which things it took."""

from collections.abc import Hashable, Iterator

from fogbench.worlds.fiction.agents.explorer.facts import DARK, changes_in, numbers_in
from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.moves import Move, Recipe
from fogbench.worlds.fiction.agents.explorer.node import News, Node


class Discoveries:
    def __init__(self, known: Knowledge, start: Node) -> None:
        self._known, self._start = known, start
        self._seen: set[Hashable] = set()
        known.moves.exits[start.place] = {}

    def news_in(self, node: Node, *, is_new: bool) -> News:
        """`is_new` says that code has run that never ran before."""
        if self._add(*self._sights_in(node)):
            return News.PLAIN
        return News(self._add(*changes_in(node)) + (is_new and bool(node.changed)))

    def learn(self, parent: Node, recipe: Recipe, node: Node) -> bool:
        """Returns whether it is a new place or new points. Then what it took is credited."""
        moves, weights = self._known.moves, self._known.weights
        before, now = parent.situation, node.situation
        points = now.score - before.score
        if now.place != before.place:
            self._learn_exit(recipe, node)
        elif points > 0:
            self._learn_gain(parent, recipe, node)
        if before.dark and not now.dark and now.place == before.place:
            lights = moves.setters[DARK, False]
            if all(light.move is not recipe.move for light in lights):
                lights.append(recipe)
            weights.credit(recipe.move.things)
        if points > 0 and len(taken := node.ever_held - parent.ever_held) == 1:
            weights.treasures |= taken
            weights.credit(thing for thing in taken if not weights.uses[thing])
        if is_milestone := self._add(("place", now.place, 0), ("place", now.place, max(points, 0))):
            weights.credit(sorted(self._needed_for(recipe)))
        return is_milestone

    def _learn_exit(self, recipe: Recipe, node: Node) -> None:
        moves = self._known.moves
        if node.place not in moves.exits:
            moves.exits[node.place] = {}
            self._known.wishes.supply(("place", node.place), node)
        # The player may have been carried off, whatever the command was.
        way = recipe.move if recipe.move.travels else moves.wait_at(recipe.place)
        exits = moves.exits.setdefault(recipe.place, {})
        if node.place not in exits or _awkwardness(way) < _awkwardness(exits[node.place].move):
            exits[node.place] = recipe._replace(move=way)

    def _learn_gain(self, parent: Node, recipe: Recipe, node: Node) -> None:
        moves = self._known.moves
        moves.gains[node.place].setdefault(recipe.move, recipe)
        for thing in (node.handed_in - parent.handed_in) & recipe.move.things:
            deposits = moves.deposits[node.place]
            if deposits.setdefault(recipe.move.idea.pattern, (recipe, thing))[1] != thing:
                points = node.situation.score - parent.situation.score
                self._known.weights.expect_from_treasure(points)

    def _sights_in(self, node: Node) -> Iterator[Hashable]:
        situation, things = node.situation, self._known.things
        yield "scene", situation.place, situation.seat
        yield from (("held", thing) for thing in situation.held)
        if situation.dark:
            return
        yield "lit", situation.place
        for thing in situation.near + situation.held:
            if thing not in things.named:
                # It may have come into view, if it or what holds it has changed.
                holder = self._known.game.objects.parent(node.snapshot.memory, thing)
                both = (thing,) if holder == situation.place else (thing, holder)
                yield "thing", thing, *(things.condition_of(each, node) for each in both)

    def _needed_for(self, last: Recipe) -> set[int]:
        """What was in hand for the move, and for those that brought about what it asked."""
        facts, setters = self._known.facts, self._known.moves.setters
        things: set[int] = set()
        recipes, explained = [last], 0
        for recipe in recipes:
            things |= recipe.move.carried
            for fact in numbers_in(recipe.asked & recipe.facts & facts.of_position):
                thing, holder = facts.positions.get(fact, (0, 0))
                things.update([thing] if holder == self._known.game.player else [])
            brought_about = recipe.asked & (recipe.facts ^ facts.at(self._start)) & ~explained
            explained |= brought_about
            for fact in numbers_in(brought_about):
                recipes += setters[fact, recipe.holds(fact)][:1]
        return things

    def _add(self, *sights: Hashable) -> bool:
        """Whether any was new."""
        count = len(self._seen)
        self._seen.update(sights)
        return len(self._seen) > count


def _awkwardness(move: Move) -> tuple[bool, int, int]:
    return not move.travels, len(move.things), move.verb
