"""The child process behind `Emulator`. It answers requests until its socket closes."""

import signal
import sys
from contextlib import suppress
from functools import cached_property
from multiprocessing.connection import Connection

from fogbench.core.errors import WorkError
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.frotz import Refused, Snapshot
from fogbench.worlds.fiction.zmachine.game import Game, Scene


class _Session:
    """Each part is made when it is first needed."""

    def __init__(self, story: bytes) -> None:
        self._story = story

    @cached_property
    def _game(self) -> Game:
        return Game(self._story)

    @cached_property
    def _finder(self) -> ActionFinder:
        return ActionFinder(self._game)

    def max_score(self) -> int | None:
        return self._game.landmarks.max_score

    def start(self, seed: int) -> Scene:
        return self._game.start(seed)

    def play(self, snapshot: Snapshot, command: str) -> Scene:
        return self._game.play(snapshot, command)

    def valid_actions(self, snapshot: Snapshot, text: str, exhaustive: bool) -> tuple[str, ...]:
        return self._finder.valid_actions(snapshot, text, exhaustive=exhaustive)


def _serve(connection: Connection) -> None:
    session = _Session(connection.recv_bytes())
    while True:
        seconds, method, *arguments = connection.recv()
        # The signal's default action ends this process, even in the middle of C code.
        signal.setitimer(signal.ITIMER_PROF, seconds)
        try:
            answer = getattr(session, method)(*arguments)
        except Refused as refusal:
            answer = refusal
        except Exception as error:
            answer = WorkError(f"The emulator failed: {error!r}")
        connection.send(answer)


if __name__ == "__main__":
    with suppress(EOFError, OSError):
        _serve(Connection(int(sys.argv[1])))
