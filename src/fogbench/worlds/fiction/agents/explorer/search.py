"""Return to a promising state, explore from it, and keep the best way to every cell."""

from collections import Counter
from collections.abc import Hashable, Iterator

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.archive import Archive, News, Node
from fogbench.worlds.fiction.agents.explorer.errands import Errands
from fogbench.worlds.fiction.agents.explorer.events import Events
from fogbench.worlds.fiction.agents.explorer.moves import KnownMoves
from fogbench.worlds.fiction.agents.explorer.situation import SituationReader
from fogbench.worlds.fiction.agents.explorer.stepper import Stepper
from fogbench.worlds.fiction.agents.explorer.studies import Studies
from fogbench.worlds.fiction.agents.explorer.worth import Weights
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.frotz import Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter

_LOOP_SECONDS = 0.1
"""Less than the referee allows, since a search meets the same endless loop again and again."""
_WANDERING_STEPS = 8
_WAYS_OF_WANDERING = 0.35, 0.1, 0.55
"""The chances of a known exit, of any direction, and of a known move."""
_SHARE_OF_SECOND_LOOKS = 0.1
"""Once nothing waits, since a first look leaves out moves and ideas by chance."""
_STEPS_BEFORE_GUESSING = 5_000
"""Guesses are costly, so they wait until there has been no progress for this long."""
_FIRST_PATIENCE = 120_000
"""Emulator steps without progress after which an attempt is given up."""
_GROWTH_OF_PATIENCE = 1.15
_PERSISTENCE_OF_LEADERS = 4
"""How many times more often a leader tries a move that has gained nothing before."""


class Search:
    def __init__(
        self, game: Interpreter, start: Snapshot, text: str, max_steps: int, rng: Rng
    ) -> None:
        self._game, self._rng = game, rng
        finder = ActionFinder(game)
        game.frotz.loop_seconds = _LOOP_SECONDS
        reader = SituationReader(game, finder, start.memory)
        self._moves = moves = KnownMoves(game, finder.repertoire.directions)
        self._studies = Studies(game, finder, reader, moves, rng)
        self._weights = Weights(rng)
        first = Node(start, text, reader.read(start, text), Events(), None, 0, 0)
        self._stepper = Stepper(game, reader, moves, self._weights, first, max_steps)
        self._errands = Errands(self._stepper, moves, self._weights)
        self._idle: Counter[Hashable] = Counter()
        """How often a command has gained nothing in a place. It is tried ever more seldom."""

    @property
    def best(self) -> Node:
        return self._stepper.best

    def rounds(self) -> Iterator[None]:
        """Searches for ever, pausing after each state that it has explored from.

        Old choices cannot be undone, such as a lamp burnt down. So when progress stops it starts
        again, keeping what it knows of the story. It does so too on finding that hands can fill.
        """
        patience = float(_FIRST_PATIENCE)
        while True:
            yield from self._attempt(patience)
            patience *= _GROWTH_OF_PATIENCE
            self._weights.redraw(hands_fill=self._errands.hands_fill)

    @property
    def _steps_without_progress(self) -> int:
        return self._game.frotz.commands_run - self._stepper.last_progress

    def _attempt(self, patience: float) -> Iterator[None]:
        errands = self._errands
        self._stepper.begin_attempt(archive := Archive(self._rng))
        knew = errands.hands_fill
        while self._steps_without_progress < patience and knew == errands.hands_fill:
            node = archive.choose()
            is_due = not node.expanded or self._rng.random() < _SHARE_OF_SECOND_LOOKS
            self._wander(self._expand(node) if is_due else node)
            yield
        # It will not be news a second time.
        for node in archive.waiting_news():
            self._studies.study(node, guess=True)
            yield

    def _expand(self, node: Node) -> Node:
        """Tries every known move, and carries each gain across the map."""
        node.expanded = True
        leads = self._stepper.archive.leads(node)
        is_stuck = self._steps_without_progress > _STEPS_BEFORE_GUESSING
        guess = is_stuck and (leads or node.news is not News.FAINT)
        if self._studies.is_due(node, leads=leads, guess=guess):
            self._studies.study(node, guess=guess)
        for command in self._moves.all_at(node.situation):
            self._try_move(node, command, leads=leads)
        for thing in node.situation.near if leads else ():
            if not node.has_held(thing.number):
                self._errands.take(node, thing.number)
        # Opening gains nothing by itself, so no leader would ever meet what stands open.
        opened = self._errands.opened(node) if leads else node
        if opened is not node and self._studies.has_new_meetings(opened):
            self._expand(opened)
        if node.altered_in_hand:
            self._errands.try_out(node, node.altered_in_hand)
            node.altered_in_hand = ()
        start = node = self._errands.collect(node)
        while (reached := self._errands.spread(start)).worth > start.worth:
            start = reached
        return node

    def _try_move(self, node: Node, command: str, *, leads: bool) -> None:
        situation, named = node.situation, self._moves.named(command)
        things = [thing for thing in situation.held + situation.near if thing.number in named]
        is_alike_anywhere = len(things) > 1 and all(thing in situation.held for thing in things)
        key = None if is_alike_anywhere else situation.place, command, *things
        persistence = _PERSISTENCE_OF_LEADERS if leads else 1
        may_have_opened = command in self._moves.directions and (leads or any(node.events))
        chance = persistence / (persistence + self._idle[key])
        if not may_have_opened and self._rng.random() >= chance:
            return
        child = self._stepper.is_promising(node, command) and self._stepper.step(node, command)
        if not child or (child.situation.place == situation.place and child.worth <= node.worth):
            self._idle[key] += 1
        if child and child.cells and any(child.events):
            self._try_shut_ways(child)

    def _try_shut_ways(self, node: Node) -> None:
        """A change may have opened one, and the state may have to wait long for its turn."""
        known = self._moves.exits[node.situation.place].values()
        for direction in [way for way in self._moves.directions if way not in known]:
            if self._stepper.is_promising(node, direction):
                self._stepper.step(node, direction)

    def _wander(self, node: Node) -> None:
        """Random moves get through what shows no progress on the way: a fight, a wait."""
        for _ in range(_WANDERING_STEPS):
            exits = list(self._moves.exits[node.situation.place].values())
            kinds = exits, self._moves.directions, self._moves.at(node.situation)
            (moves,) = self._rng.choices(kinds, _WAYS_OF_WANDERING)
            node = self._stepper.step(node, self._rng.choice([*moves, "wait"])) or node
