"""The games that people play in the browser. Each has a process, and the server only relays."""

import json
import multiprocessing
import secrets
import threading
from collections.abc import Sequence
from contextlib import suppress
from itertools import count
from multiprocessing.connection import wait

import psutil

from fogbench.core.errors import InputError, WorkError, unknown_name
from fogbench.core.options import Json
from fogbench.core.seeds import secret_seed
from fogbench.core.text import shortened
from fogbench.viewer.game_process import Setup, Update, play_game
from fogbench.viewer.offers import Offer

MOST_RUNNING = 4
_MOST_KEPT = 50
_WAIT_SECONDS = 20
_GRACE_SECONDS = 1
_GAMES_PREFIX = "0"
"""Begins the ids of their replays. Those of runs begin with a number from 1."""


class Game:
    def __init__(self, setup: Setup) -> None:
        self.id = setup.id
        self.replays: dict[str, str] = {}
        self.running = True
        self._changed = threading.Condition()
        self._latest = Update("starting", _state(0, state="starting"), 0)
        self._answered = 0
        self._ending = "The game’s process ended before the game did. The terminal may say why."
        # A new interpreter inherits none of the server's threads, sockets or open runs.
        context = multiprocessing.get_context("spawn")
        self._pipe, theirs = context.Pipe()
        self._process = context.Process(target=play_game, args=(setup, theirs))
        self._process.start()
        theirs.close()
        self._listener = threading.Thread(target=self._listen)
        self._listener.start()

    def state(self, after: int = -1) -> str:
        """The latest state as JSON. It waits a while for one with a later turn than `after`."""
        with self._changed:
            self._changed.wait_for(
                lambda: self._latest.turn > after or not self.running, _WAIT_SECONDS
            )
            return self._latest.text

    def move(self, turn: int, action: str | None) -> str:
        """Passes on an action, or None to resign, and returns the next state."""
        with self._changed:
            if self._latest.state != "playing":
                raise InputError("This game is not waiting for a move.")
            if turn != self._latest.turn or turn == self._answered:
                raise InputError("That turn has been played already, perhaps in another tab.")
            self._answered = turn
            with suppress(OSError):  # The listener reports that the process has gone.
                self._pipe.send(action)
        return self.state(after=turn)

    def stop(self, reason: str) -> None:
        """Ends the process, and any that its agents started."""
        self._ending, family = reason, []
        if self.running:
            with suppress(psutil.Error):
                family = psutil.Process(self._process.pid).children(recursive=True)
            self._process.terminate()
            self._listener.join(_GRACE_SECONDS)
            self._process.kill()
        for process in family:
            with suppress(psutil.Error):
                process.kill()
        self._listener.join()

    def _listen(self) -> None:
        with suppress(EOFError, OSError), self._pipe:
            # A child of an agent's may hold the pipe open after the process itself has gone.
            while self._pipe in wait([self._pipe, self._process.sentinel]):
                self._publish(self._pipe.recv())
        if self._latest.state not in ("done", "failed"):
            turn = self._latest.turn + 1
            self._publish(Update("failed", _state(turn, state="failed", error=self._ending), turn))
        self._process.join()
        with self._changed:
            self.running = False
            self._changed.notify_all()

    def _publish(self, update: Update) -> None:
        with self._changed:
            self._latest = update
            self.replays |= update.replays
            self._changed.notify_all()


class Games:
    """With a `seed`, each world's games are the episodes of an evaluation with that seed."""

    def __init__(self, offers: Sequence[Offer], seed: int | None) -> None:
        self.offers = {offer.world: offer for offer in offers}
        self._seed = secret_seed() if seed is None else seed
        self._numbers = {world: count() for world in self.offers}
        self._games: dict[str, Game] = {}
        self._lock = threading.Lock()
        self._closed = False

    def offer(self, world: str) -> Offer:
        if world not in self.offers:
            raise unknown_name("world", shortened(world), self.offers)
        if problem := self.offers[world].problem:
            raise InputError(problem)
        return self.offers[world]

    def start(self, world: str, role: str | None, agent: str | None) -> Game:
        offer = self.offer(world)
        role, agent = role or offer.spec.roles[0], agent or offer.best
        if role not in offer.spec.roles:
            raise unknown_name("role", shortened(role), offer.spec.roles)
        if agent not in offer.agents:
            raise InputError(
                f"A page cannot start {shortened(agent)!r}. "
                f"Choose from: {', '.join(offer.agents)}. "
                "For an agent of your own, run fogbench view --agent FILE."
            )
        with self._lock:
            if self._closed:
                raise WorkError("The server is stopping.")
            running = [game for game in self._games.values() if game.running]
            for game in running[: 1 - MOST_RUNNING]:
                game.stop(f"This game was ended, since only {MOST_RUNNING} can be open at once.")
            for game_id in [*self._games][:-_MOST_KEPT]:
                if not self._games[game_id].running:
                    del self._games[game_id]
            game_id = f"{_GAMES_PREFIX}-{secrets.randbelow(10**12)}"
            setup = Setup(game_id, offer, role, agent, self._seed, next(self._numbers[world]))
            self._games[game_id] = Game(setup)
            return self._games[game_id]

    def find(self, game_id: str) -> Game | None:
        return self._games.get(game_id)

    def replay(self, replay_id: str) -> str | None:
        game = self.find(replay_id.rpartition("-")[0])
        return game.replays.get(replay_id) if game else None

    def close(self) -> None:
        with self._lock:
            self._closed = True
            for game in self._games.values():
                game.stop("The server was stopped.")


def _state(turn: int, **values: Json) -> str:
    return json.dumps([{"turn": turn, **values}, []])
