"""Finding new moves, by trying many commands from one state and seeing what each changes.

A study costs up to thousands of steps, so a state gets one only if it holds something new or its
place is due again.
"""

from collections.abc import Hashable

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.archive import Node
from fogbench.worlds.fiction.agents.explorer.ideas import Ideas
from fogbench.worlds.fiction.agents.explorer.moves import THEN, KnownMoves
from fogbench.worlds.fiction.agents.explorer.repeats import repeated_moves
from fogbench.worlds.fiction.agents.explorer.situation import Situation, SituationReader
from fogbench.worlds.fiction.zmachine.actions import ActionFinder, answers_to
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.trials import Effect, Trials

# Shares of all emulator steps, past which such studies are left out.
_SHARE_FOR_MEETINGS = 0.55
_SHARE_FOR_REPEATS = 0.4
_STEPS_BETWEEN_STUDIES = 300
"""Of one place, for each place that is known."""


class Studies:
    def __init__(
        self,
        game: Interpreter,
        finder: ActionFinder,
        reader: SituationReader,
        moves: KnownMoves,
        rng: Rng,
    ) -> None:
        self._game, self._finder, self._moves = game, finder, moves
        self._flags, self._half_turn = reader.flags, reader.half_turn
        self._conditions = reader.conditions
        self._ideas = Ideas(game, finder, reader, rng)
        self._steps = 0
        self._due: dict[Hashable, int] = {}
        self._meetings: set[Hashable] = set()
        self._guessed: set[Hashable] = set()
        self._things: set[int] = set()
        self._effects: set[Hashable] = set()
        self._quiet_moves: dict[str, int] = {}
        """The values of each move that changes nothing else."""

    def is_due(self, node: Node, *, leads: bool, guess: bool) -> bool:
        """It `leads` if it is about the best in its place, so that one study serves for much."""
        now, due = self._game.frotz.commands_run, self._due.get(node.situation.scene)
        if due is None or node.news or (guess and node.situation.scene not in self._guessed):
            return True
        if self.has_new_meetings(node):
            return leads or self._steps < now * _SHARE_FOR_MEETINGS
        # A change may go unnoticed, so each place is due again now and then.
        return leads and now > due and self._steps < now * _SHARE_FOR_REPEATS

    def has_new_meetings(self, node: Node) -> bool:
        return not _meetings(node.situation) <= self._meetings

    def study(self, node: Node, *, guess: bool) -> None:
        """With `guess`, it also tries what seldom works: other verbs, topics and repeats."""
        game, situation = self._game, node.situation
        before = game.frotz.commands_run
        # The finder judges values by the opening scene alone, and takes its flags for scratch.
        scratch = self._finder.scratch._replace(values=self._flags.scratch)
        with game.frotz.stopping_at(self._half_turn):
            trials = Trials(game, self._finder.layout, node.snapshot, scratch)
            self._ideas.try_all(node, trials, guess=guess)
            self._learn_flags(trials)
            self._learn_moves(trials, situation)
        repeats = repeated_moves(game, trials, ~self._flags.scratch) if guess else ()
        for move in (*answers_to(node.text), *self._takings(node), *repeats):
            self._moves.learn(move, situation)
        if guess:
            self._guessed.add(situation.scene)
        self._meetings |= _meetings(situation)
        self._steps += game.frotz.commands_run - before
        self._due[situation.scene] = before + _STEPS_BETWEEN_STUDIES * len(self._moves.exits)

    def _learn_flags(self, trials: Trials) -> None:
        """It also forgets the moves that turn out to change only scratch."""
        for text, effect, _ in trials.results.values():
            self._flags.count(text, effect.values)
        for command, values in list(self._quiet_moves.items()):
            if not values & ~self._flags.scratch:
                del self._quiet_moves[command]
                self._moves.forget(command)

    def _learn_moves(self, trials: Trials, situation: Situation) -> None:
        """Leaves out what is only other words for a known move."""
        known, firsts = self._moves.all_at(situation), trials.distinct()
        for command in trials.distinct(telling=~self._flags.scratch):
            effect = self._effect(trials, command)
            # Opening and closing change the same bits, but from other beginnings.
            key = situation.place, effect, trials.before.tree & effect.tree
            if command not in firsts and trials.results[command].text.startswith("(first "):
                continue  # It did no more than what had to be done first, such as taking the thing.
            if command in known or key in self._effects:
                continue
            self._effects.add(key)
            others = [self._effect(trials, move) for move in self._rivals(effect, known)]
            is_quiet = not trials.is_visible(effect)
            if effect in others or (is_quiet and not effect.values):
                continue
            self._moves.learn(command, situation)
            if command.startswith("open "):
                # An empty case reads the same, open or shut, but only an open one takes things.
                self._conditions.count_as_shown(effect.tree & self._finder.layout.attributes)
            if is_quiet:
                self._quiet_moves[command] = effect.values
            if is_quiet or command not in firsts or effect.tree in (e.tree for e in others):
                # Only its values set it apart.
                self._flags.watch(effect.values)

    def _effect(self, trials: Trials, command: str) -> Effect:
        effect = trials.attempt(command).effect
        return effect._replace(values=effect.values & ~self._flags.scratch)

    def _rivals(self, effect: Effect, known: list[str]) -> list[str]:
        """The known commands that could have the same effect."""
        changed = set(self._finder.layout.objects_in(effect.tree))
        ways = self._moves.directions if self._game.player in changed else ()
        return [*ways, *(m for m in known if changed & self._moves.named(m) and THEN not in m)]

    def _takings(self, node: Node) -> list[str]:
        """With full hands, nothing shows that a new thing can be taken."""
        new = {thing.number for thing in node.situation.near} - self._things
        self._things |= new
        if new and node.situation.held and self._game.ask(node.snapshot, "drop all"):
            return self._finder.takings(self._game.frotz.snapshot(), node.text)
        return []


def _meetings(situation: Situation) -> set[Hashable]:
    """Each held thing with the place, and with each thing in it, as they now are."""
    if situation.dark:
        return set()
    company = [situation.place, *((thing.number, thing.condition) for thing in situation.near)]
    return {(t.number, t.condition, other) for t in situation.held for other in company}
