"""Trying the new ideas that a state offers, and keeping those that may matter as moves."""

import re
from collections import Counter
from collections.abc import Hashable, Iterable
from itertools import chain

from fogbench.worlds.fiction.agents.explorer.facts import HAMPERED, in_hand
from fogbench.worlds.fiction.agents.explorer.ideas import Ideas
from fogbench.worlds.fiction.agents.explorer.knowledge import Knowledge
from fogbench.worlds.fiction.agents.explorer.moves import Move, Recipe
from fogbench.worlds.fiction.agents.explorer.node import THEN, News, Node
from fogbench.worlds.fiction.agents.explorer.stepper import Stepper
from fogbench.worlds.fiction.agents.explorer.topics import Topics
from fogbench.worlds.fiction.agents.explorer.trials import Trial
from fogbench.worlds.fiction.agents.explorer.wishes import Wish
from fogbench.worlds.fiction.zmachine.actions import answers_to

_MENU_LINE = re.compile(r"^\W{0,3}(\d)\W", re.MULTILINE)
_LONGEST_TALK = 3
_SHARE_OF_GUESSES = 0.3
"""Of all emulator steps."""
_NAMES_AT_A_TIME = 12
_SURE_TRIES = 2
"""Of a move, with facts that it has seen before but not together."""


class Studies:
    def __init__(self, known: Knowledge, stepper: Stepper) -> None:
        self._known, self._stepper = known, stepper
        self._ideas = Ideas(known)
        self._topics = Topics(known, self._ideas)
        self._meetings: set[Hashable] = set()
        self._contents: set[tuple[int, int]] = set()
        self._kept: set[Move] = set()
        self._new_replies: list[str] = []
        self._guessing_steps = 0
        self._finds = 0
        self._repeats: Counter[Move] = Counter()

    def study(self, node: Node, *, may_guess: bool) -> bool:
        """Returns whether it found a move that does something new."""
        known, situation, finds = self._known, node.situation, self._finds
        scene = situation.place, situation.seat, situation.dark
        company = scene, *situation.near, *situation.held
        meetings = {(thing, other) for thing in (0, *situation.held) for other in company}
        may_guess &= self._guessing_steps < _SHARE_OF_GUESSES * known.steps
        guess = may_guess and self._ideas.has_guesses(node)
        if not (guess or node.news) and meetings <= self._meetings:
            return False
        if guess:
            # The text may not speak of all that is there.
            names = self._ideas.names
            names = known.rng.sample(names, min(_NAMES_AT_A_TIME, len(names)))
            self._look_around(node, " ".join([*names, node.text]))
        elif (0, scene) not in self._meetings or node.news is News.PLAIN:
            self._look_around(node, node.text)
        self._meetings |= meetings
        self._new_replies = [node.text]
        self._try_new(node, chain(self._ideas.likely(node), self._topics.probes(node)))
        # A reply may speak of more things, such as the drawer of a desk.
        if known.things.has_new_nouns(node.place, text := "\n".join(self._new_replies)):
            self._look_around(node, text)
            self._try_new(node, self._ideas.likely(node))
        if guess:
            before = known.steps
            guesses = chain(self._ideas.guesses(node), self._topics.guesses(node))
            self._try_new(node, guesses, are_guesses=True)
            self._guessing_steps += known.steps - before
        return self._finds > finds

    def try_move(self, node: Node, move: Move, *, look_ahead: bool = True) -> Node | None:
        """A trial, and then the whole turn if anything came of it."""
        stepper, trial = self._stepper, self._stepper.trials.try_out(node, move)
        self._wish_for_rivals(node, move, trial)
        if not trial.acts and not trial.trace.is_fresh:
            return None
        if trial.trace.is_fresh:
            self._new_replies.append(trial.text)
            self._finds += trial.acts
        self._answer(node, move, trial)
        child = stepper.step(node, move, is_new=trial.acts and trial.trace.is_fresh)
        if child and stepper.trace.is_fresh:
            # Something has begun to happen by itself.
            stepper.repeat(child, self._known.moves.wait_at(child.place), 2)
        if child and trial.acts:
            self.follow_up(child, move, look_ahead=look_ahead)
        return child

    def follow_up(self, node: Node, move: Move, *, look_ahead: bool = True) -> None:
        """Tries what asks about the last change. The state may wait long, or not be kept at all."""
        if move.takes_time and not move.travels:
            self._repeats[move] += 1
            if self._known.rng.random() * self._repeats[move] < 1:
                self._stepper.repeat(node, move)
        if look_ahead and node.changed:
            self.retry(node, node.changed)
        for thing in sorted(move.carried.intersection(node.situation.near)) if look_ahead else ():
            self._try_as_contents(node, thing)

    def retry(self, node: Node, facts: int) -> None:
        """Tries the moves at hand that ask about any of the facts."""
        for move in self._known.moves.at(node, self._known.things.at_hand(node)):
            if move.asks & facts and self.is_worth_a_retry(node, move):
                self.try_move(node, move, look_ahead=False)

    def is_worth_a_retry(self, node: Node, move: Move) -> bool:
        """Whether it would find the world otherwise than it has."""
        facts = self._known.facts.at(node)
        if facts & move.asks in move.results:
            return False
        if facts & HAMPERED and move.verb and move.results and not move.changes:
            return move.has_own_code and not node.situation.dark
        is_lucky = self._known.rng.random() * len(move.results) < _SURE_TRIES
        return is_lucky or move.would_see_news(facts)

    def _try_as_contents(self, node: Node, thing: int) -> None:
        """Code that asks whether a holder is empty, as a machine's does, may care what is in it."""
        known = self._known
        holder = known.game.objects.parent(node.snapshot.memory, thing)
        fact = known.facts.number(known.facts.empty(holder))
        if fact and holder != node.place and (holder, thing) not in self._contents:
            self._contents.add((holder, thing))
            for move in known.moves.at(node, known.things.at_hand(node)):
                if move.has_own_code and move.asks >> fact & 1 and not move.carried:
                    self.try_move(node, move, look_ahead=False)

    def _look_around(self, node: Node, text: str) -> None:
        for thing in self._known.things.look_around(node, text):
            self._known.wishes.supply(("thing", thing), node)

    def _try_new(self, node: Node, moves: Iterable[Move], *, are_guesses: bool = False) -> None:
        for move in moves:
            is_routine = bool(move.idea.target) and not move.idea.expected
            if move in self._kept or (move.results and not is_routine):
                continue
            self.try_move(node, move)
            acts = any(move.results.values())
            self._ideas.count(move, acts=acts)
            if acts and move.idea.pattern.startswith("put {} "):
                self._try_new(node, [self._ideas.with_everything(move)])
            if acts or move.has_own_code or not (are_guesses or is_routine):
                self._keep(move)

    def _keep(self, move: Move) -> None:
        if move not in self._kept:
            self._kept.add(move)
            self._known.moves.keep(move)

    def _answer(self, node: Node, move: Move, trial: Trial) -> None:
        """Each answer to a question or a menu makes a longer move."""
        menu, may_ask = _MENU_LINE.findall(trial.text), trial.is_asking or trial.acts
        answers = menu if len(menu) > 1 else answers_to(trial.text) if may_ask else []
        if move.command.count(THEN) < _LONGEST_TALK:
            ideas = [move.idea._replace(pattern=move.idea.pattern + THEN + a) for a in answers]
            moves = [self._known.moves.move(idea, node.place, move.things) for idea in ideas]
            self._try_new(node, moves, are_guesses=True)

    def _wish_for_rivals(self, node: Node, move: Move, trial: Trial) -> None:
        source = self._topics if self._topics.is_probe(move) else self._ideas
        for rival in source.rivals(node, move, trial.trace.rivals) if trial.trace.rivals else ():
            if rival not in self._kept and not rival.is_understood:
                self._keep(rival)
                # A rival takes the place of a held tool, so it has to be held too.
                is_tool = len(move.idea.nouns) > 1 and move.carried - rival.things
                carried = rival.carried.union(rival.things - move.things if is_tool else ())
                held = sum(1 << in_hand(thing) for thing in carried)
                self._known.wishes.keen.append(Wish(Recipe(rival, node.place, held, held), (node,)))
