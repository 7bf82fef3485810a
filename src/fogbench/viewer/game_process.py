"""The process of one game in the browser. The world's state never leaves it until the end."""

import signal
from collections.abc import Mapping
from contextlib import suppress
from itertools import count
from multiprocessing.connection import Connection
from typing import Any, NamedTuple

from fogbench.core.capabilities.commentary import LogEntry, View
from fogbench.core.capabilities.keyboard import KEYBOARD, Controls
from fogbench.core.capabilities.words import WORDS
from fogbench.core.entrant import Entrant
from fogbench.core.errors import FogbenchError
from fogbench.core.faults import AgentFailure, FaultKind, InvalidAction
from fogbench.core.options import Json
from fogbench.core.seeds import EpisodeSeeds
from fogbench.core.spec import WorldSpec
from fogbench.core.stepper import Stepper
from fogbench.core.world import Role
from fogbench.loading.leftovers import adopt_orphans, end_leftovers
from fogbench.loading.resolve import resolve_entrant
from fogbench.report.replay_data import view_parts, with_icons
from fogbench.runs.playthrough import Person, Playthrough, Seat, play_episode
from fogbench.runs.store.plan import EVALUATION, make_settings
from fogbench.viewer.game_result import GameResult
from fogbench.viewer.offers import Offer

YOU = "you"


class Setup(NamedTuple):
    id: str
    offer: Offer
    role: Role
    agent: str
    """The opponent or, in a world with one role, an agent to be compared with."""
    seed: int
    number: int


class Update(NamedTuple):
    state: str
    """`playing`, then `over` while results are still coming, then `done`; or else `failed`."""
    text: str
    """The JSON that the page gets."""
    turn: int
    replays: Mapping[str, str] = {}


class _Page:
    """The browser's page, as seen through the server."""

    def __init__(self, setup: Setup, pipe: Connection) -> None:
        self._pipe, self._turns = pipe, count(1)
        self._always = {"world": setup.offer.world, "role": setup.role, "agent": setup.agent}

    def show(self, state: str, values: Mapping[str, Json], replays: Mapping[str, str] = {}) -> None:
        turn = next(self._turns)
        text = with_icons({"turn": turn, "state": state, **self._always, **values})
        self._pipe.send(Update(state, text, turn, replays))

    def answer(self) -> str | None:
        action: str | None = self._pipe.recv()
        return action


class _PersonAtPage(Person):
    """Sees only what `Controls` shows. An action that is not allowed is asked for again."""

    name = YOU

    def __init__(self, spec: WorldSpec, page: _Page) -> None:
        self._spec, self._page = spec, page
        self._controls: Controls | None = None
        self._log: list[LogEntry] = []
        self.resigned = False

    def choose(self, stepper: Stepper, role: Role) -> Any:
        world, state = stepper.world, stepper.state
        if self._controls is None:
            keyboard = self._spec.find(KEYBOARD)
            self._controls = (keyboard.controls if keyboard else Controls)(world, role)
        keys = self._controls.keys(state)
        by_words = {world.describe_action(action): action for action in keys.values()}
        screen = self._screen(stepper, role, self._controls, keys)
        refusal = ""
        while True:
            self._page.show("playing", {**screen, "refusal": refusal})
            if (typed := self._page.answer()) is None:
                self.resigned = True
                raise AgentFailure(FaultKind.EXIT, "You resigned.")
            try:
                action = by_words[typed] if typed in by_words else self._spec.actions.read(typed)
                world.check_action(state, role, action)
            except InvalidAction as error:
                refusal = error.message
            else:
                return action

    def _screen(
        self, stepper: Stepper, role: Role, controls: Controls, keys: Mapping[str, Any]
    ) -> dict[str, Json]:
        world, frame, words = stepper.world, stepper.frame(), self._spec.find(WORDS)
        picture, panels = controls.view(frame)
        self._log += [panel for panel in panels if isinstance(panel, LogEntry)]
        others = [panel for panel in panels if not isinstance(panel, LogEntry)]
        choices = []
        if words and not keys:
            choices = list(words.actions(world.rules, role, world.observe(frame.state, role)))
        return {
            "step": world.steps(frame.state),
            # The other side's move is hidden.
            "last": world.describe_action(frame.actions[role]) if frame.actions else "",
            "total": stepper.total(role),
            "parts": view_parts(View(picture, (*self._log, *others))),
            "keys": {key: world.describe_action(action) for key, action in keys.items()},
            "choices": choices,
            "rules": words.describe_rules(world.rules, role) if words else self._spec.about,
        }


def play_game(setup: Setup, pipe: Connection) -> None:
    # Ctrl-C reaches the whole process group, but it is for the server to end its games.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    adopt_orphans()
    page = _Page(setup, pipe)
    with suppress(KeyboardInterrupt, EOFError, ConnectionError):
        try:
            _play_and_compare(setup, page)
        except FogbenchError as error:
            page.show("failed", {"error": str(error)})
        end_leftovers(0)


def _play_and_compare(setup: Setup, page: _Page) -> None:
    spec = setup.offer.spec
    person = _PersonAtPage(spec, page)
    result = GameResult(setup.id, _play(setup, person), resigned=person.resigned)
    for rival in dict.fromkeys([setup.offer.best, *[setup.agent] * (len(spec.roles) == 1)]):
        page.show("over", *result.told(f"{rival} is playing in the same world…"))
        try:
            result.add_rival(_play(setup, resolve_entrant(spec, rival)))
        except FogbenchError as error:
            result.notes.append(f"{rival} could not play. {error}")
    if result.has_a_better_judge():
        page.show("over", *result.told("Preparing an exact review, which is done only once…"))
        result.prepare_judge()
    page.show("done", *result.told(""))


def _play(setup: Setup, own: Seat) -> Playthrough:
    """Agents are found anew each time, so that a change to one's file shows in the next game."""
    spec = setup.offer.spec
    seats = {
        role: own if role == setup.role else resolve_entrant(spec, setup.agent)
        for role in spec.roles
    }
    entrants = [seat for seat in seats.values() if isinstance(seat, Entrant)]
    settings = make_settings(
        EVALUATION, spec, setup.offer.options, entrants, seed=setup.seed, scored_role=setup.role
    )
    return play_episode(settings, seats, EpisodeSeeds(setup.seed, setup.number))
