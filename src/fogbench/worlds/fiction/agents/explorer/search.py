"""Return to a promising state, explore from it, and keep the best way to every cell."""

from collections import Counter, deque
from collections.abc import Hashable, Iterator

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.archive import Archive, Node
from fogbench.worlds.fiction.agents.explorer.moves import KnownMoves
from fogbench.worlds.fiction.agents.explorer.needs import needed_things
from fogbench.worlds.fiction.agents.explorer.situation import Situation, Surveyor
from fogbench.worlds.fiction.agents.explorer.worth import Appraiser
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.frotz import Refused, Snapshot
from fogbench.worlds.fiction.zmachine.game import DIED, Game

_WANDERING_STEPS = 8
_FIRST_PATIENCE = 120_000
"""Emulator steps without progress after which an attempt is given up."""
_GROWTH_OF_PATIENCE = 1.15


class Search:
    def __init__(self, game: Game, start: Snapshot, text: str, max_steps: int, rng: Rng) -> None:
        self._game, self._max_steps, self._rng = game, max_steps, rng
        finder = ActionFinder(game)
        self._surveyor = Surveyor(game, finder, start.memory)
        self._moves = KnownMoves(game, finder, self._surveyor)
        self._appraiser = Appraiser(finder.layout, max_steps, rng)
        self._start = Node(start, text, self._surveyor.survey(start.memory), (), None, 0, 0)
        self._archive = Archive(rng)
        self._idle: Counter[tuple[int, str]] = Counter()
        """How often a command has gained nothing in a place. It is tried ever more seldom."""
        self._prizes: dict[int, str] = {}
        """The things that scored when taken, each with its command."""
        self._discovered: set[Hashable] = set()
        self._attempt_score = self._last_progress = 0
        self.best = self._start
        """The highest score found, by the fewest commands."""

    def rounds(self) -> Iterator[None]:
        """Searches for ever, pausing after each state that it has explored from.

        Old choices cannot be undone, such as a lamp burnt down. So when progress stops it starts
        again, keeping what it knows of the story.
        """
        frotz, patience = self._game.frotz, float(_FIRST_PATIENCE)
        while True:
            self._archive = Archive(self._rng)
            self._start.expanded = False
            self._archive.offer(self._start)
            self._attempt_score = self._start.situation.score
            self._last_progress = frotz.commands_run
            while frotz.commands_run - self._last_progress < patience:
                node = self._archive.choose()
                self._wander(node if node.expanded else self._expand(node))
                yield
            patience *= _GROWTH_OF_PATIENCE
            self._appraiser.redraw()

    def _expand(self, node: Node) -> Node:
        """Tries every known move, and carries each gain across the map."""
        node.expanded = True
        place, leads = node.situation.place, self._archive.leads(node)
        self._moves.study(node, self._appraiser.uses, leads)
        for command in self._moves.all_at(node.situation):
            if not leads and self._rng.random() * (1 + self._idle[place, command]) > 1:
                continue
            child = self._step(node, command)
            if not child or (child.situation.place == place and child.worth <= node.worth):
                self._idle[place, command] += 1
        node = self._collect(node)
        start = node
        while (reached := self._spread(start)).worth > start.worth:
            start = reached
        return node

    def _collect(self, node: Node) -> Node:
        """Makes the moves that have paid here before, for as long as one still does."""
        place, tried = node.situation.place, set()
        gains = self._moves.gains[place]
        while gains and (
            untried := [m for m in self._moves.at(node.situation) if m in gains and m not in tried]
        ):
            for command in untried:
                tried.add(command)
                child = self._step(node, command)
                if child and child.situation.place == place and child.worth > node.worth:
                    node = child
        for thing in node.situation.near:
            if thing.number in self._prizes and not node.has_held(thing.number):
                node = self._make_room(node, self._prizes[thing.number]) or node
        return node

    def _make_room(self, node: Node, command: str) -> Node | None:
        """Drops the least useful things until the command scores, as hands may be full."""
        for thing in self._appraiser.least_first(node.situation.held):
            if drop := self._moves.way_to_drop(thing):
                node = self._step(node, drop) or node
                child = self._step(node, command)
                if child and child.situation.score > node.situation.score:
                    return child
        return None

    def _spread(self, start: Node) -> Node:
        """Walks the known map for as far as this state is the best of some cell.

        Returns the worthiest state on the way.
        """
        best, queue, reached = start, deque([start]), {start.situation.place}
        while queue:
            node = queue.popleft()
            for place, command in list(self._moves.exits[node.situation.place].items()):
                child = None if place in reached else self._step(node, command)
                if child and child.cells and child.situation.place not in reached:
                    reached.add(child.situation.place)
                    queue.append(child := self._collect(child))
                    best = max(best, child, key=lambda node: node.worth)
        return best

    def _wander(self, node: Node) -> None:
        """Random moves get through what shows no progress on the way: a fight, a wait."""
        for _ in range(_WANDERING_STEPS):
            exits = list(self._moves.exits[node.situation.place].values())
            moves = exits if self._rng.random() < 0.4 else self._moves.at(node.situation)
            node = self._step(node, self._rng.choice([*moves, "wait"])) or node

    def _step(self, node: Node, command: str) -> Node | None:
        """The state that follows, offered to the archive. None if play cannot go on from it."""
        if node.length >= self._max_steps:
            return None
        try:
            text, ending = self._game.run(node.snapshot, command)
        except Refused:
            return None
        if ending == DIED:
            return None
        snapshot, length = self._game.frotz.snapshot(), node.length + 1
        situation = self._surveyor.survey(snapshot.memory)
        changes = _changes(node.situation, situation)
        worth = self._appraiser.worth(situation, length)
        trail, ever_held = (node.trail, command), node.ever_held
        for thing in situation.held:
            ever_held |= 1 << thing.number
        child = Node(snapshot, text, situation, changes, trail, length, worth, ever_held)
        if (situation.score, -length) > (self.best.situation.score, -self.best.length):
            self.best = child
        if ending:
            return None
        self._archive.offer(child)
        if child.cells:
            self._learn(node, command, child)
        return child

    def _learn(self, node: Node, command: str, child: Node) -> None:
        before, after = node.situation, child.situation
        news: set[Hashable] = {after.place}
        if after.score > before.score:
            news.add((after.place, after.score - before.score))
            taken = [thing.number for thing in after.held if not node.has_held(thing.number)]
            if len(taken) == 1 and taken[0] not in self._prizes:
                self._prizes[taken[0]] = command
                self._appraiser.credit(taken)
        if after.place != before.place:
            exits = self._moves.exits[before.place]
            exits[after.place] = min(exits.get(after.place, command), command, key=len)
        elif child.worth > node.worth:
            self._moves.gains[before.place].add(command)
        is_new = not news <= self._discovered
        if is_new:
            self._discovered |= news
            doubtful = filter(node.has_held, self._appraiser.in_doubt())
            needed = needed_things(self._game, self._start.snapshot, child.commands(), doubtful)
            self._appraiser.credit(needed)
        if is_new or after.score > self._attempt_score:
            self._attempt_score = max(self._attempt_score, after.score)
            self._last_progress = self._game.frotz.commands_run


def _changes(before: Situation, after: Situation) -> list[Hashable]:
    """One bit stands for all that were set together."""
    changes: list[Hashable] = []
    if flags := after.flags & ~before.flags:
        changes.append(("flag", flags.bit_length()))
    if after.place == before.place and (altered := after.altered & ~before.altered):
        changes.append(("attribute", altered.bit_length()))
    return changes
