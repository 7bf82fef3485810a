"""Running a move under the tracer, and judging whether it did anything."""

from collections import defaultdict
from collections.abc import Hashable
from typing import NamedTuple

from fogbench.worlds.fiction.agents.explorer.causes import Causes
from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.moves import Move, Recipe
from fogbench.worlds.fiction.agents.explorer.node import THEN, Node
from fogbench.worlds.fiction.zmachine.frotz import Breakpoint, Refused
from fogbench.worlds.fiction.zmachine.game import Interpreter, Turn
from fogbench.worlds.fiction.zmachine.tracing import Trace, Tracer

_FIRST_VERBS = 25
_MOST_WAYS = 3
"""To one effect, each with other things."""


class Run(NamedTuple):
    turn: Turn | None
    """None if the command could not be run."""
    trace: Trace
    command: str
    """With any answer that had to be given."""


class Trial(NamedTuple):
    text: str
    trace: Trace
    acts: bool
    is_asking: bool
    """The story has stopped in the middle of the command, for an answer."""


class Trials:
    def __init__(self, known: Knowledge) -> None:
        self._known, self._game = known, known.game
        self.causes, self._tracer = Causes(known), Tracer(known.game)
        self._with_effect: dict[Hashable, list[Move]] = defaultdict(list)
        self._meet_common_code()

    def try_out(self, node: Node, move: Move) -> Trial:
        """Stops once the command is carried out, before anything moves by itself."""
        game = self._game
        turn, trace, _ = self.run(node, move, game.half_turn)
        is_stopped = game.frotz.is_at_breakpoint
        is_asking = bool(turn) and not is_stopped and _is_asking(game)
        move.asks |= self.causes.asked_in(trace)
        move.is_understood |= trace.is_understood
        move.has_own_code |= trace.is_fresh
        acts = False
        if not trace.is_understood:
            self.causes.learn_refusal(node, move)
        elif turn and (is_stopped or turn.ending or not game.half_turn):
            acts = self._acts(node, move, turn, is_fresh=trace.is_fresh)
        move.record(self._known.facts.at(node), acts=acts)
        return Trial(turn.text if turn else "", trace, acts, is_asking)

    def run(self, node: Node, move: Move, stop: Breakpoint | None = None) -> Run:
        """Leaves the result in the emulator."""
        game, snapshot, command = self._game, node.snapshot, move.command
        *firsts, last = command.split(THEN)
        turn: Turn | None
        with self._tracer.watching(snapshot.memory, node.place, move.verb, move.marks):
            try:
                for first in firsts:
                    if game.run(snapshot, first).ending:
                        raise Refused
                    snapshot = game.frotz.snapshot()
                with game.frotz.stopping_at(stop):
                    turn = game.run(snapshot, last)
                if not (stop or turn.ending) and "?" in turn.text[-12:] and _is_asking(game):
                    turn, command = game.run(game.frotz.snapshot(), "yes"), f"{command}{THEN}yes"
            except Refused:
                turn = None
        self.causes.learn_tests(node, move, trace := self._tracer.trace())
        return Run(turn, trace, command)

    def _acts(self, node: Node, move: Move, turn: Turn, *, is_fresh: bool) -> bool:
        """Whether it changed the world, and was not only other words for a simpler move."""
        game, facts, after = self._game, self._known.facts, bytes(self._game.frotz.memory)
        place, before, counted = game.room(after), facts.at(node), move.takes_time
        move.travels |= place != node.place
        recipe = Recipe(move, node.place, move.asks, before, node.deeds)
        values = self.causes.learn_setters(node, recipe, before ^ facts.of(after, place))
        values &= ~facts.of_tree
        things = self._alterations(node, recipe, after, place)
        effect = things, values, before & values, game.score(after) - node.situation.score
        acts = any(effect) or bool(turn.ending)
        if is_fresh or (acts and not any(move.results.values())):
            self.causes.learn_change(node, recipe, after)
        if not acts:
            return move.takes_time and (is_fresh or not counted)
        where = (node.place, place) if move.travels or not move.things else None
        firsts = self._with_effect[effect, where, turn.ending]
        if move not in firsts:
            is_needless = len(firsts) == _MOST_WAYS or any(f.things <= move.things for f in firsts)
            if move.verb and is_needless:
                return False
            if len(firsts) < _MOST_WAYS:
                firsts.append(move)
        move.takes_time |= game.frotz.luck != node.snapshot.random[0]
        return True

    def _alterations(self, node: Node, recipe: Recipe, after: bytes, place: int) -> Hashable:
        """How things have changed, in a form that is the same in any place."""
        known, objects, before = self._known, self._game.objects, node.snapshot.memory
        altered = known.finder.layout.altered(before, after, ~known.finder.scratch.tree)
        found = []
        for thing in altered:
            old, new = objects.attributes(before, thing), objects.attributes(after, thing)
            holder = objects.parent(after, thing)
            found.append((thing, old & ~new, new & ~old, holder != place and holder))
            was_nowhere = known.moves.exits.keys().isdisjoint(objects.ancestors(before, thing))
            if was_nowhere and node.place in objects.ancestors(after, thing):
                known.moves.sources.setdefault(thing, recipe)
            if thing in recipe.move.carried and holder not in known.moves.placings:
                known.moves.placings[holder] = recipe, thing
                known.wishes.supply(("holder", holder), node)
        return tuple(found)

    def _meet_common_code(self) -> None:
        """So that the first real commands are not taken to ask what every command asks."""
        game, finder = self._game, self._known.finder
        phrases = [*(noun.phrase for noun in finder.nouns_at(game.opening, "")), "me"]
        singles = [template.pattern for template in finder.repertoire.singles]
        patterns = [*singles[:_FIRST_VERBS], *finder.repertoire.bare[:_FIRST_VERBS]]
        for number, pattern in enumerate(patterns):
            with self._tracer.watching(game.opening.memory, number, number):
                game.ask(game.opening, pattern.format(phrases[number % len(phrases)]))
        self._tracer.forget_what_has_run()


def _is_asking(game: Interpreter) -> bool:
    return game.frotz.snapshot().counter != game.opening.counter
