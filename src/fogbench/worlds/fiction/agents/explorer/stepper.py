"""One move from a state: what follows, whether it is kept, and what it teaches."""

from fogbench.worlds.fiction.agents.explorer.archive import Archive, Node
from fogbench.worlds.fiction.agents.explorer.discoveries import Discoveries
from fogbench.worlds.fiction.agents.explorer.events import altered_in_hand, events_between
from fogbench.worlds.fiction.agents.explorer.moves import THEN, KnownMoves
from fogbench.worlds.fiction.agents.explorer.situation import SituationReader
from fogbench.worlds.fiction.agents.explorer.worth import Weights
from fogbench.worlds.fiction.zmachine.frotz import Refused, Snapshot
from fogbench.worlds.fiction.zmachine.game import DIED, Interpreter

_DOINGS_REMEMBERED = 24
_LONGEST_OPENER = 4


class Stepper:
    def __init__(
        self,
        game: Interpreter,
        reader: SituationReader,
        moves: KnownMoves,
        weights: Weights,
        start: Node,
        max_steps: int,
    ) -> None:
        self._game, self._reader, self._moves = game, reader, moves
        self._weights, self._start, self._max_steps = weights, start, max_steps
        self._discoveries = Discoveries(game, start.snapshot, weights)
        self.best = start
        """The highest score found, by the fewest commands."""

    def begin_attempt(self, archive: Archive) -> None:
        self.archive = archive
        self._start.expanded = False
        archive.offer(self._start)
        self._attempt_score = self._start.situation.score
        self.last_progress = self._game.frotz.commands_run
        """The emulator step at which this attempt last got further."""

    def step(self, node: Node, move: str) -> Node | None:
        """The state that follows, offered to the archive. None if play cannot go on from it."""
        commands, snapshot = move.split(THEN), node.snapshot
        if node.length + len(commands) > self._max_steps:
            return None
        for count, command in enumerate(commands, start=1):
            try:
                text, ending = self._game.run(snapshot, command)
            except Refused:
                # In a broken state every command fails, which says nothing of this one.
                if self._game.ask(snapshot, "look"):
                    self._moves.forget(move)
                return None
            if ending == DIED or (ending and count < len(commands)):
                return None
            snapshot = self._game.frotz.snapshot()
        child = self._child(node, move, snapshot, text)
        if self._reader.is_tangled(child.snapshot.memory, node.situation, child.situation):
            return None
        if (child.situation.score, -child.length) > (self.best.situation.score, -self.best.length):
            self.best = child
        if ending:
            return None
        self.archive.offer(child)
        if child.cells:
            self._learn(node, move, child)
        return child

    def is_promising(self, node: Node, command: str) -> bool:
        """Whether what the command itself does is worth the rest of its turn."""
        if not self._reader.half_turn or THEN in command:
            return True
        with self._game.frotz.stopping_at(self._reader.half_turn):
            text = self._game.ask(node.snapshot, command)
        if not self._game.frotz.is_at_breakpoint:
            return True
        snapshot = node.snapshot._replace(memory=bytes(self._game.frotz.memory))
        return bool(self.archive.cells_won_by(self._child(node, command, snapshot, text)))

    def _child(self, node: Node, command: str, snapshot: Snapshot, text: str) -> Node:
        before = node.situation
        situation = self._reader.read(snapshot, text, was_dark=before.dark)
        events, length = events_between(before, situation), node.length + 1 + command.count(THEN)
        handed_in, ever_held = node.handed_in, node.ever_held
        if situation.score > before.score and situation.place == before.place:
            handed_in |= {t.number for t in before.held} - {t.number for t in situation.held}
        worth = self._weights.worth(situation, length, handed_in)
        for thing in situation.held:
            ever_held |= 1 << thing.number
        doings = node.doings
        if any(events) and situation.place == before.place and situation.held == before.held:
            doings = (*doings, (before.place, command))[-_DOINGS_REMEMBERED:]
        trail = node.trail, command
        past = ever_held, doings, handed_in
        return Node(snapshot, text, situation, events, trail, length, worth, *past)

    def _learn(self, node: Node, command: str, child: Node) -> None:
        before, after = node.situation, child.situation
        if after.place != before.place:
            exits = self._moves.exits[before.place]
            if after.place not in exits:
                done_here = [doing for place, doing in node.doings if place == before.place]
                self._moves.openers[before.place, after.place] = done_here[-_LONGEST_OPENER:]
            exits[after.place] = min(exits.get(after.place, command), command, key=len)
        elif child.worth > node.worth:
            self._moves.gains[before.place].add(command)
        for thing in child.handed_in - node.handed_in:
            if self._moves.learn_deposit(after.place, command, thing) > 1:
                self._weights.expect_from_treasure(after.score - before.score)
        child.altered_in_hand = self._things_altered(node, child)
        if news := self._discoveries.news_in(child, command):
            self.archive.hurry(child, news)
        if self._discoveries.is_milestone(node, child) or after.score > self._attempt_score:
            self._attempt_score = max(self._attempt_score, after.score)
            self.last_progress = self._game.frotz.commands_run

    def _things_altered(self, node: Node, child: Node) -> list[int]:
        before, after = node.situation, child.situation
        altered = after.held == before.held and altered_in_hand(before, after)
        conditions = self._reader.conditions
        if altered and conditions.reads_differently(node.snapshot, child.snapshot, altered):
            return self._reader.things_in(altered)
        return []
