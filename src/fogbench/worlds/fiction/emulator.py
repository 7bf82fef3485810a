"""The story in a child process, so that nothing it does can hang or crash the referee."""

import socket
import subprocess
import sys
from contextlib import suppress
from multiprocessing.connection import Connection
from typing import Any, cast

from fogbench.core.errors import InputError, WorkError
from fogbench.worlds.fiction.zmachine.commands import COMPASS
from fogbench.worlds.fiction.zmachine.frotz import Refused, Snapshot
from fogbench.worlds.fiction.zmachine.game import Scene
from fogbench.worlds.fiction.zmachine.scoring import Scoring

RULES_VERSION = 2
COMMAND_SECONDS = 10.0
"""In CPU time, so that a busy machine changes no result."""
_MOST_CRASHES = 8
_SERVER = "fogbench.worlds.fiction.zmachine.server"
_WALL_SECONDS = {"valid_actions": 3600.0, "play": 120.0, "start": 360.0, "scoring": 360.0}
"""After this, a child that gets no CPU at all is given up."""


class _Died(Exception):
    """The child crashed or ran out of time, on the command that is the message if it named one."""


class Emulator:
    """The child keeps nothing between requests but the story, so a new one can always take over."""

    def __init__(self, story: bytes, rules_version: int = RULES_VERSION) -> None:
        self._story, self._rules_version = story, rules_version
        self._child: tuple[subprocess.Popen[bytes], Connection] | None = None

    def scoring(self) -> Scoring:
        return cast(Scoring, self._at_the_start("scoring"))

    def start(self, seed: int) -> Scene:
        return cast(Scene, self._at_the_start("start", seed))

    def play(self, snapshot: Snapshot, typed: str, most: int = 1) -> Scene:
        """Runs at `most` so many commands. Raises `Refused` if one cannot be run."""
        # What crashes may be our own `look` afterwards, and that must not cost the player a move.
        for look in (True, False) if self._rules_version > 1 else (True,):
            with suppress(_Died):
                request = ("play", snapshot, typed, most, look)
                return cast(Scene, self._request(COMMAND_SECONDS, *request))
        raise Refused("The story crashed or hung on that command.")

    def valid_actions(self, scene: Scene, exhaustive: bool) -> tuple[str, ...]:
        """Finds the valid actions. After a crash, it retries to find the command to leave out."""
        crashing: list[str] | None = None
        for _ in range(2 + _MOST_CRASHES):
            request = ("valid_actions", scene.snapshot, scene.text, exhaustive, crashing)
            try:
                return cast(tuple[str, ...], self._request_once(COMMAND_SECONDS, request))
            except _Died as death:
                crashing = [] if crashing is None else [*crashing, str(death)]
        return (*COMPASS, "wait")

    def close(self) -> None:
        if self._child is not None:
            (process, connection), self._child = self._child, None
            connection.close()
            process.kill()
            process.wait()

    def _at_the_start(self, *request: Any) -> Any:
        try:
            return self._request(3 * COMMAND_SECONDS, *request)
        except (_Died, Refused) as error:
            self.close()
            cause = str(error) or "It crashes the emulator."
            raise InputError(f"The story does not start. {cause} Is the file damaged?") from None

    def _request(self, seconds: float, *request: Any) -> Any:
        """A second child tells a story's fault from a child that was killed from outside."""
        try:
            return self._request_once(seconds, request)
        except _Died:
            return self._request_once(seconds, request)

    def _request_once(self, seconds: float, request: tuple[Any, ...]) -> Any:
        answer: object = ""
        try:
            connection = self._connection()
            connection.send((seconds, *request))
            # Text is no answer, but the command that is about to run.
            while isinstance(answer, str):
                if not connection.poll(_WALL_SECONDS[request[0]]):
                    raise TimeoutError
                answer = connection.recv()
        except BaseException as error:
            # Even after an interruption: the answer would be taken for that of the next request.
            self.close()
            if isinstance(error, OSError | EOFError):
                raise _Died(answer) from None
            raise
        if isinstance(answer, Exception):
            raise answer
        return answer

    def _connection(self) -> Connection:
        if self._child is None:
            ours, theirs = socket.socketpair()
            with ours, theirs:
                try:
                    process = subprocess.Popen(
                        [sys.executable, "-P", "-m", _SERVER, str(theirs.fileno())],
                        stdin=subprocess.DEVNULL,
                        stdout=subprocess.DEVNULL,
                        stderr=subprocess.DEVNULL,
                        pass_fds=[theirs.fileno()],
                        start_new_session=True,
                    )
                except OSError as error:
                    raise WorkError(f"Cannot start the emulator: {error}") from None
                self._child = process, Connection(ours.detach())
            self._child[1].send((self._story, self._rules_version))
        return self._child[1]
