"""Return to a promising state, explore from it, and keep the best way to every cell."""

from collections import Counter, deque
from collections.abc import Iterator

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.archive import Archive, Node
from fogbench.worlds.fiction.agents.explorer.discoveries import Discoveries
from fogbench.worlds.fiction.agents.explorer.moves import KnownMoves
from fogbench.worlds.fiction.agents.explorer.situation import Surveyor, changes_between
from fogbench.worlds.fiction.agents.explorer.worth import Appraiser
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.frotz import Refused, Snapshot
from fogbench.worlds.fiction.zmachine.game import DIED, Game

_LOOP_SECONDS = 0.1
"""Less than the referee allows, since a search meets the same endless loop again and again."""
_WANDERING_STEPS = 8
_FIRST_PATIENCE = 120_000
"""Emulator steps without progress after which an attempt is given up."""
_GROWTH_OF_PATIENCE = 1.15


class Search:
    def __init__(self, game: Game, start: Snapshot, text: str, max_steps: int, rng: Rng) -> None:
        self._game, self._max_steps, self._rng = game, max_steps, rng
        finder = ActionFinder(game)
        game.frotz.loop_seconds = _LOOP_SECONDS
        self._surveyor = Surveyor(game, finder, start.memory)
        self._moves = KnownMoves(game, finder, self._surveyor)
        self._appraiser = Appraiser(rng)
        self._start = Node(start, text, self._surveyor.survey(start, text), (), None, 0, 0)
        self._archive = Archive(rng, self._appraiser.uses)
        self._hands_fill = False
        self._idle: Counter[tuple[int, str]] = Counter()
        """How often a command has gained nothing in a place. It is tried ever more seldom."""
        self._discoveries = Discoveries(game, start, self._appraiser)
        self._attempt_score = self._last_progress = 0
        self.best = self._start
        """The highest score found, by the fewest commands."""

    def rounds(self) -> Iterator[None]:
        """Searches for ever, pausing after each state that it has explored from.

        Old choices cannot be undone, such as a lamp burnt down. So when progress stops it starts
        again, keeping what it knows of the story. It does so too on finding that hands can fill.
        """
        frotz, patience = self._game.frotz, float(_FIRST_PATIENCE)
        while True:
            self._archive = Archive(self._rng, self._appraiser.uses)
            self._start.expanded = False
            self._archive.offer(self._start)
            self._attempt_score = self._start.situation.score
            self._last_progress = frotz.commands_run
            knew = self._hands_fill
            while frotz.commands_run - self._last_progress < patience and knew == self._hands_fill:
                node = self._archive.choose()
                self._wander(node if node.expanded else self._expand(node))
                yield
            patience *= _GROWTH_OF_PATIENCE
            self._appraiser.redraw(hands_fill=self._hands_fill)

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
        for thing in node.situation.near if leads else ():
            if not node.has_held(thing.number):
                self._take(node, thing.number)
        start = node = self._collect(node)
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
            if self._appraiser.uses[thing.number] and not node.has_held(thing.number):
                child = self._take(node, thing.number)
                node = child if child and child.worth > node.worth else node
        return node

    def _take(self, node: Node, wanted: int) -> Node | None:
        """Hands may be full, so it drops the least useful things until the taking works."""
        if take := self._moves.way_to("take", wanted):
            held = self._appraiser.least_first(node.situation.held)
            for drop in ("", *filter(None, (self._moves.way_to("drop", n) for n in held))):
                node = (drop and self._step(node, drop)) or node
                if (child := self._step(node, take)) and child.has_held(wanted):
                    self._hands_fill |= bool(drop)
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
            self._moves.forget(command)
            return None
        if ending == DIED:
            return None
        snapshot, length = self._game.frotz.snapshot(), node.length + 1
        situation = self._surveyor.survey(snapshot, text, was_dark=node.situation.dark)
        changes = changes_between(node.situation, situation)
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
        if after.place != before.place:
            exits = self._moves.exits[before.place]
            exits[after.place] = min(exits.get(after.place, command), command, key=len)
        elif child.worth > node.worth:
            self._moves.gains[before.place].add(command)
        if self._discoveries.is_first_sight(child):
            self._archive.hurry(child)
        if self._discoveries.is_milestone(node, child) or after.score > self._attempt_score:
            self._attempt_score = max(self._attempt_score, after.score)
            self._last_progress = self._game.frotz.commands_run
