"""One whole turn from a state: what follows, and whether it is kept."""

from fogbench.worlds.fiction.agents.explorer.archive import Archive
from fogbench.worlds.fiction.agents.explorer.discoveries import Discoveries
from fogbench.worlds.fiction.agents.explorer.facts import HAMPERED
from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.moves import WAIT, Move, Recipe
from fogbench.worlds.fiction.agents.explorer.node import THEN, Node
from fogbench.worlds.fiction.agents.explorer.trials import Trials
from fogbench.worlds.fiction.zmachine.game import DIED, WON
from fogbench.worlds.fiction.zmachine.tracing import Trace

_MOST_REPEATS = 30
_PATIENCE = 6
_DEEDS_REMEMBERED = 4


class Stepper:
    def __init__(self, known: Knowledge, start: Node, max_steps: int) -> None:
        self._known, self._start, self._max_steps = known, start, max_steps
        self.trials, self._discoveries = Trials(known), Discoveries(known, start)
        self.best, self.has_won = start, False
        """The highest score found, if possible with a win, and by the fewest commands."""
        self.trace, self.has_ended = Trace(False, False, frozenset(), []), False
        """Of the last step."""

    def begin_attempt(self) -> None:
        self.archive = Archive(self._known.rng)
        self._start.expanded = False
        self.archive.offer(self._start)
        self._attempt_score = self._start.situation.score
        self.last_progress = self._known.steps
        """The emulator step at which this attempt last got further."""

    def step(self, node: Node, move: Move, *, is_new: bool = False) -> Node | None:
        """The state that follows, offered to the archive. None if play cannot go on from it."""
        turn, self.trace, command = self.trials.run(node, move)
        self.has_ended = bool(turn and turn.ending and turn.ending != DIED)
        if turn and turn.ending == DIED:
            move.asks |= self.trials.causes.asked_in(self.trace)
        if not turn or turn.ending == DIED:
            return None
        child, has_won = self._child(node, move, command, turn.text), turn.ending == WON
        if child.length > self._max_steps or self._known.things.is_tangled(node, child):
            return None
        if _rank(child, has_won) > _rank(self.best, self.has_won):
            self.best, self.has_won = child, has_won
        if turn.ending:
            if has_won or child.situation.score > node.situation.score:
                self._known.moves.endings.setdefault(move, self._recipe(node, move))
            return None
        self._note_changes(node, move, child)
        self.archive.offer(child)
        exits = self._known.moves.exits.get(node.place, ())
        is_new_way = child.place != node.place and child.place not in exits
        if (is_new := is_new or self.trace.is_fresh) or is_new_way or child.cells:
            self._learn(node, move, child, is_new=is_new)
        return child

    def credit(self, node: Node, fact: int) -> None:
        """The fact, as it is here, has got the player further on a way that was shut.

        If it cannot be undone, the search would seldom keep it, so states gain worth by it.
        """
        known = self._known
        truth = bool(known.facts.at(node) >> fact & 1)
        is_changed = (node.facts ^ known.facts.at(self._start)) >> fact & 1
        is_lasting = is_changed and not known.moves.setters.get((fact, not truth))
        if is_lasting and known.weights.credit_feat(fact, truth):
            self.step(node, known.moves.wait_at(node.place))

    def repeat(self, node: Node, move: Move, patience: int = _PATIENCE) -> None:
        """Makes the move again and again, until it has run no new code for some turns."""
        left = patience
        for _ in range(_MOST_REPEATS):
            child = self.step(node, move)
            left = patience if self.trace.is_fresh else left - 1
            if not child or child.place != node.place or not left:
                break
            node = child

    def _child(self, node: Node, move: Move, command: str, text: str) -> Node:
        known, before = self._known, node.situation
        snapshot = known.game.frotz.snapshot()
        now = known.things.situation(snapshot, text, was_dark=before.dark)
        length = node.length + 1 + command.count(THEN)
        ever_held, handed_in, earned = node.ever_held, node.handed_in, node.earned
        if not ever_held.issuperset(now.held):
            ever_held = ever_held.union(now.held)
        if now.score > before.score and now.place == before.place:
            handed_in, earned = handed_in | set(before.held).difference(now.held), earned | {move}
        trail = node.trail, command
        child = Node(snapshot, text, now, trail, length, 0.0, ever_held, handed_in, earned)
        child.worth = known.weights.worth(child, known.facts.at(child))
        return child

    def _note_changes(self, node: Node, move: Move, child: Node) -> None:
        """What moves by itself is put down to the move only if it is new, or the move is a wait."""
        facts = self._known.facts
        changed = (facts.at(node) ^ facts.at(child)) & ~HAMPERED
        if changed & ~move.changes and (self.trace.is_fresh or move.command == WAIT):
            self.trials.causes.learn_setters(node, self._recipe(node, move), changed)
        if child.place == node.place:
            child.changed = changed & move.changes & ~(facts.restless | facts.of_position)
        child.deeds = node.deeds
        if child.changed and move.command != WAIT:
            deed = Recipe(move, node.place, move.asks, node.facts)
            earlier = [each for each in node.deeds if each.move is not move]
            child.deeds = (*earlier[1 - _DEEDS_REMEMBERED :], deed)

    def _learn(self, node: Node, move: Move, child: Node, *, is_new: bool) -> None:
        if news := self._discoveries.news_in(child, is_new=is_new):
            self.archive.hurry(child, news)
        is_milestone = self._discoveries.learn(node, self._recipe(node, move), child)
        if is_milestone or child.situation.score > self._attempt_score:
            self._attempt_score = max(self._attempt_score, child.situation.score)
            self.last_progress = self._known.steps

    def _recipe(self, node: Node, move: Move) -> Recipe:
        asked = move.asks | self.trials.causes.asked_in(self.trace)
        return Recipe(move, node.place, asked, self._known.facts.at(node), node.deeds)


def _rank(node: Node, has_won: bool) -> tuple[int, bool, int]:
    return node.situation.score, has_won, -node.length
