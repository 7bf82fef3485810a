"""The child process behind `Emulator`. It answers requests until its socket closes."""

import signal
import sys
from contextlib import suppress
from functools import cached_property
from multiprocessing.connection import Connection

from fogbench.core.errors import WorkError
from fogbench.worlds.fiction.zmachine.actions import ActionFinder
from fogbench.worlds.fiction.zmachine.first_rules import FirstInterpreter
from fogbench.worlds.fiction.zmachine.frotz import Refused, Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter, Scene
from fogbench.worlds.fiction.zmachine.scoring import Scoring


class _Session:
    """Each part is made when it is first needed."""

    def __init__(self, connection: Connection) -> None:
        self._connection = connection
        self._story, self._version = connection.recv()
        self._seconds = 0.0

    def answer(self, seconds: float, method: str, *arguments: object) -> object:
        self._seconds = seconds
        self._wind_timer()
        try:
            return getattr(self, method)(*arguments)
        except Refused as refusal:
            return refusal
        except Exception as error:
            return WorkError(f"The emulator failed: {error!r}")

    @cached_property
    def _game(self) -> Interpreter:
        return (FirstInterpreter if self._version == 1 else Interpreter)(self._story)

    @cached_property
    def _finder(self) -> ActionFinder:
        return ActionFinder(self._game)

    def scoring(self) -> Scoring:
        return self._game.scoring

    def start(self, seed: int) -> Scene:
        return self._game.start(seed)

    def play(self, snapshot: Snapshot, typed: str, most: int, look: bool) -> Scene:
        return self._game.play(snapshot, typed, most, look=look)

    def valid_actions(
        self, snapshot: Snapshot, text: str, exhaustive: bool, crashing: list[str] | None
    ) -> tuple[str, ...]:
        """Given `crashing`, it skips those commands, and names each other before it runs it."""

        def before_command(command: str) -> None:
            self._wind_timer()
            if crashing is not None:
                if command in crashing:
                    raise Refused("The story crashes on that command.")
                self._connection.send(command)

        self._game.frotz.before_command = before_command
        try:
            return self._finder.valid_actions(snapshot, text, exhaustive=exhaustive)
        finally:
            self._game.frotz.before_command = None

    def _wind_timer(self) -> None:
        # The signal's default action ends this process, even in the middle of C code.
        signal.setitimer(signal.ITIMER_PROF, self._seconds)


def _serve(connection: Connection) -> None:
    session = _Session(connection)
    while True:
        connection.send(session.answer(*connection.recv()))


if __name__ == "__main__":
    with suppress(EOFError, OSError):
        _serve(Connection(int(sys.argv[1])))
