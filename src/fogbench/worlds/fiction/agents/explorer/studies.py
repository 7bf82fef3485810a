"""Finding new moves. Trying every idea costs up to thousands of steps, so it is rationed twice.

A state is studied only if it holds something new or its place is due again. Within a study, an
idea is sure of a try only the first time that its things are met in their present condition.
"""

from collections import Counter
from collections.abc import Hashable
from functools import partial

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.archive import News, Node
from fogbench.worlds.fiction.agents.explorer.findings import Experiments
from fogbench.worlds.fiction.agents.explorer.moves import KnownMoves
from fogbench.worlds.fiction.agents.explorer.situation import Situation, Surveyor
from fogbench.worlds.fiction.zmachine.actions import ActionFinder, Idea, answers_to
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.trials import Trials

# Shares of all emulator steps, past which such studies are left out.
_SHARE_FOR_MEETINGS = 0.55
_SHARE_FOR_REPEATS = 0.4
_STEPS_BETWEEN_STUDIES = 300
"""Of one place, for each place that is known."""
_WEARINESS_OF_PAIRS = 1.5
"""They are most of the ideas, so they are given up faster."""
_WEARINESS_OF_GAMBLES = 0.5
"""A blow may miss."""


class Studies:
    def __init__(
        self,
        game: Interpreter,
        finder: ActionFinder,
        surveyor: Surveyor,
        moves: KnownMoves,
        rng: Rng,
    ) -> None:
        self._game, self._finder, self._surveyor = game, finder, surveyor
        self._moves, self._rng = moves, rng
        self._findings = Experiments(finder.layout, game.player, moves, surveyor.flags)
        self._due: dict[Hashable, int] = {}
        self._meetings: set[Hashable] = set()
        self._things: set[int] = set()
        self._offers: Counter[Hashable] = Counter()
        """How often each idea has come up with its things in the same condition."""
        self._gambles: set[str] = set()
        """The commands that have been seen to draw random numbers."""
        self._steps = 0

    def is_due(self, node: Node, *, leads: bool) -> bool:
        """It `leads` if it is about the best in its place, so that one study serves for much."""
        now, due = self._game.frotz.commands_run, self._due.get(node.situation.scene)
        if due is None or node.news:
            return True
        if not _meetings(node.situation) <= self._meetings:
            return leads or self._steps < now * _SHARE_FOR_MEETINGS
        # A change may go unnoticed, so each place is due again now and then.
        return leads and now > due and self._steps < now * _SHARE_FOR_REPEATS

    def study(self, node: Node) -> None:
        situation, frotz = node.situation, self._game.frotz
        before = frotz.commands_run
        self._try_ideas(node)
        near = {thing.number for thing in situation.near}
        for command in answers_to(node.text) + (self._takings(node) if near - self._things else []):
            self._moves.learn(command, situation)
        self._things |= near
        self._meetings |= _meetings(situation)
        self._steps += frotz.commands_run - before
        self._due[situation.scene] = before + _STEPS_BETWEEN_STUDIES * len(self._moves.exits)

    def _try_ideas(self, node: Node) -> None:
        # The finder judges values by the opening scene alone, and takes its flags for scratch.
        scratch = self._finder.scratch._replace(values=self._surveyor.flags.scratch)
        with self._surveyor.clock.stopped():
            trials = Trials(self._game, self._finder.layout, node.snapshot, scratch)
            self._finder.try_ideas(trials, node.text, partial(self._is_worth_trying, node))
            self._findings.learn_from(trials, node.situation)
            usual = node.snapshot.random[0], trials.attempt("look").luck
        self._gambles.update(c for c, trial in trials.results.items() if trial.luck not in usual)

    def _is_worth_trying(self, node: Node, idea: Idea) -> bool:
        """Ever more seldom, since what it needs may be elsewhere or out of sight."""
        is_pair = len(idea.nouns) == 2
        if not is_pair and node.news is News.PLAIN and node.events.plain:
            return True  # What has just happened may be what it needed.
        read = self._surveyor.conditions.of if is_pair else self._surveyor.attributes_of
        state = partial(read, node.snapshot.memory)
        things = ((noun.phrase, noun.held, *map(state, noun.objects)) for noun in idea.nouns)
        where = node.situation.scene if idea.expected and not is_pair else node.situation.dark
        key = where, idea.pattern, *things
        self._offers[key] += 1
        is_gamble = idea.expected and idea.command in self._gambles
        weariness = _WEARINESS_OF_GAMBLES if is_gamble else _WEARINESS_OF_PAIRS if is_pair else 1
        odds: float = self._offers[key] ** weariness
        return self._rng.random() * odds < 1

    def _takings(self, node: Node) -> list[str]:
        """With full hands, nothing shows that a thing can be taken."""
        if node.situation.held and self._game.ask(node.snapshot, "drop all"):
            return self._finder.takings(self._game.frotz.snapshot(), node.text)
        return []


def _meetings(situation: Situation) -> set[Hashable]:
    """Each held thing with the place, and with each thing in it, as they now are."""
    if situation.dark:
        return set()
    company = [situation.place, *((thing.number, thing.condition) for thing in situation.near)]
    return {(t.number, t.condition, other) for t in situation.held for other in company}
