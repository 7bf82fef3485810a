"""Grant a wish, or return to a promising state and explore from it."""

from collections import Counter
from functools import partial
from typing import NoReturn

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.errands import Errands
from fogbench.worlds.fiction.agents.explorer.granting import Granting
from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.lacks import lack_of_wish
from fogbench.worlds.fiction.agents.explorer.moves import DROP, Move
from fogbench.worlds.fiction.agents.explorer.node import News, Node
from fogbench.worlds.fiction.agents.explorer.planner import Planner
from fogbench.worlds.fiction.agents.explorer.stepper import Stepper
from fogbench.worlds.fiction.agents.explorer.studies import Studies
from fogbench.worlds.fiction.agents.explorer.wishes import Wish
from fogbench.worlds.fiction.zmachine.frotz import Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter

_LOOP_SECONDS = 0.1
"""Less than the referee allows, since a search meets the same endless loop again and again."""
_FIRST_PATIENCE = 60_000
"""Emulator steps without progress after which an attempt is given up."""
_GROWTH_OF_PATIENCE = 1.15
_HASTE = 4
_STEPS_BEFORE_GUESSING = 5_000
"""Guesses are costly, so they wait until there has been no progress for this long."""
_SHARE_OF_MILD_WISHES, _SHARE_OF_FAILED_WISHES = 0.7, 0.1
_SHARE_OF_SECOND_LOOKS = 0.2
"""Once nothing waits, since a first look leaves out moves by chance."""
_SHARE_OF_DOUBTS = 0.2
"""A move may depend on something that only common code tests, so some are tried regardless."""
_PERSISTENCE_OF_LEADERS = 4
"""How many times more often a leader makes a move that has gained nothing before."""
_SHORT_WAIT, _LONG_WAIT = 3, 16
_WANDERING_STEPS = 8


class Search:
    def __init__(
        self, game: Interpreter, start: Snapshot, text: str, max_steps: int, rng: Rng
    ) -> None:
        self._known = known = Knowledge(game, rng)
        first = Node(start, text, known.things.situation(start, text))
        self.stepper = stepper = Stepper(known, first, max_steps)
        self._studies, self._planner = Studies(known, stepper), Planner(known, stepper)
        self._errands = Errands(known, stepper, self._planner)
        self._granting = Granting(known, stepper, self._studies, self._planner)
        self._idle: Counter[Move] = Counter()
        """How often a move has gained nothing. It is made ever more seldom."""
        game.frotz.loop_seconds = _LOOP_SECONDS

    def run(self) -> NoReturn:
        """Until the emulator's `before_command` raises something.

        Old choices cannot be undone, such as a lamp burnt down. So when progress stops it starts
        again, keeping what it knows of the story. It does so too on finding that hands can fill.
        """
        patience = float(_FIRST_PATIENCE)
        while True:
            self.stepper.begin_attempt()
            knew = self._planner.hands_fill
            while not self._is_spent(patience) and knew == self._planner.hands_fill:
                self._take_a_turn()
            # It will not be news a second time.
            for node in self.stepper.archive.waiting_news():
                self._studies.study(node, may_guess=False)
            patience *= _GROWTH_OF_PATIENCE
            self._known.weights.redraw(hands_fill=self._planner.hands_fill)
            self._known.wishes.forget_origins()

    @property
    def _steps_without_progress(self) -> int:
        return self._known.steps - self.stepper.last_progress

    def _is_spent(self, patience: float) -> bool:
        """It is given up sooner once there is nothing left but to wander."""
        patience /= _HASTE if self.stepper.archive.is_exhausted else 1
        return self._steps_without_progress > patience

    def _take_a_turn(self) -> None:
        if wish := self._next_wish():
            self._granting.pursue(wish)
            return
        node = self.stepper.archive.choose()
        if not node.expanded or self._known.rng.random() < _SHARE_OF_SECOND_LOOKS:
            self._expand(node)
        else:
            self._wander(node)

    def _next_wish(self) -> Wish | None:
        """A keen one comes before any news. The others get a share of the turns that are left."""
        wishes, archive = self._known.wishes, self.stepper.archive
        lack = partial(lack_of_wish, self._known)
        if (wish := wishes.next_in(wishes.keen, lack)) or archive.has_news:
            return wish
        retries = _SHARE_OF_FAILED_WISHES * (_HASTE if archive.is_exhausted else 1)
        for queue, share in ((wishes.failed, retries), (wishes.mild, _SHARE_OF_MILD_WISHES)):
            if self._known.rng.random() < share and (wish := wishes.next_in(queue, lack)):
                return wish
        return None

    def _expand(self, node: Node) -> None:
        """Tries new ideas and known moves, and carries each gain across the map."""
        known, archive = self._known, self.stepper.archive
        node.expanded, leads = True, archive.leads(node)
        is_stuck = self._steps_without_progress > _STEPS_BEFORE_GUESSING
        if self._studies.study(node, may_guess=is_stuck and leads):
            # This state may be doomed, or have spoilt what the new moves are for.
            archive.revisit(node.place)
        doubts = node.news is News.PLAIN or (leads and known.rng.random() < _SHARE_OF_DOUBTS)
        for move in known.moves.at(node, known.things.at_hand(node)):
            if known.facts.at(node) & move.asks not in move.results:
                if self._studies.is_worth_a_retry(node, move):
                    self._studies.try_move(node, move)
            elif move.results[node.facts & move.asks]:
                self._make(node, move, _PERSISTENCE_OF_LEADERS if leads else 1)
            elif (doubts or node.news) and self._is_doubted(node, move, doubts=doubts):
                self._studies.try_move(node, move)
        node.news = News.NONE
        if doubts:
            wait = known.moves.wait_at(node.place)
            self.stepper.repeat(node, wait, _LONG_WAIT if is_stuck else _SHORT_WAIT)
        if leads:
            self._errands.reach_for_things(node)
        self._errands.run(node)

    def _make(self, node: Node, move: Move, persistence: int) -> None:
        is_due = self._known.rng.random() * (persistence + self._idle[move]) < persistence
        if is_due and move.idea.pattern != DROP:
            child = self.stepper.step(node, move)
            gains = child and child.cells and (move.travels or child.worth > node.worth)
            self._idle[move] += not gains
            if child:
                self._studies.follow_up(child, move)

    def _is_doubted(self, node: Node, move: Move, *, doubts: bool) -> bool:
        if not move.is_understood and move.things and move.things <= self._known.things.unseen:
            return len(move.idea.nouns) == 1  # A spell may just have been copied into the book.
        if doubts and not move.verb and node.changed:
            return True  # A way may have opened.
        may_matter = not move.verb or move.has_own_code or move.idea.expected
        return doubts and may_matter and self._known.rng.random() < _SHARE_OF_DOUBTS / 2

    def _wander(self, node: Node) -> None:
        """Random moves get through what shows no progress on the way."""
        known = self._known
        for _ in range(_WANDERING_STEPS):
            if known.rng.random() < 0.5:
                moves = [way.move for way in known.moves.exits.get(node.place, {}).values()]
            else:
                moves = [m for m in known.moves.at(node, known.things.at_hand(node)) if m.changes]
            move = known.rng.choice([*moves, known.moves.wait_at(node.place)])
            node = self.stepper.step(node, move) or node
