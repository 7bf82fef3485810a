"""The agent's side of the protocol. Nothing here is trusted: the agent can change all of it.

A request is a pickled `(name, argument)`. Its answer is one line of JSON: `[null, value]`, or
`[kind, message]` for a fault.
"""

import faulthandler
import json
import os
import signal
import sys
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, NoReturn

from fogbench.core.agent import Briefing
from fogbench.core.entrant import Entrant
from fogbench.core.faults import failure_from
from fogbench.core.options import Json
from fogbench.core.spec import WorldSpec
from fogbench.isolation.model_channel import ModelChannel
from fogbench.isolation.python.missing_files import watch_for_missing_files
from fogbench.isolation.python.packing import Packed, Packer
from fogbench.isolation.python.preparation import compile_ahead
from fogbench.loading.local_player import LocalPlayer

_OFFERS = {"explain": "explain", "tell_result": "result", "close": "end", "counters": "end"}
"""The request that each optional method of an agent needs."""
_NO_OFFERS = b"[null, []]\n"


class Host(LocalPlayer):
    """The agent in its own process. The referee times its moves; only `explain` is timed here.

    Only `serve` runs the agent's code, so one is prepared for all the forks that play episodes.
    """

    def __init__(self, spec: WorldSpec, entrant: Entrant) -> None:
        super().__init__(spec, entrant)
        assert entrant.file is not None
        self._folder = str(entrant.file.parent)
        self._write_action = spec.actions.write
        self._packer = Packer()
        self._lines: dict[Any, bytes] = {}

    def prepare(self, home: Path) -> None:
        """Sets this process up for the agent. The agent's files must be in place."""
        file = self._entrant.file
        assert file is not None
        _set_home(home, file)
        compile_ahead(self._entrant)
        with suppress(Exception):  # Loading will report it.
            self._code.course_loader  # noqa: B018
        watch_for_missing_files(home, file.parent)
        faulthandler.enable()

    def serve(self, next_request: Callable[[], tuple[str, Any]], answers: int) -> NoReturn:
        """Plays one episode, and writes the answers to this file descriptor."""
        own_id, stdout = os.getpid(), sys.stdout
        while True:
            request, argument = next_request()
            try:
                if request == "move":
                    line = self._move(argument)
                elif request == "start":
                    if self._entrant.model is not None:
                        argument = argument._replace(llm=ModelChannel(next_request, answers))
                    line = self._start(argument)
                else:
                    line = _line(None, self._answer(request, argument))
            except BaseException as error:
                failure = failure_from(error, loading=request == "start")
                line = _line(failure.kind, failure.message)
            if os.getpid() != own_id:
                # A fork that the agent left running must not answer as well.
                os._exit(0)
            try:  # noqa: SIM105 (`suppress` is slow enough to show in a quick move.)
                stdout.flush()
            except (OSError, ValueError):
                pass
            while line:
                line = line[os.write(answers, line) :]

    def _start(self, briefing: Briefing) -> bytes:
        """Answers with the optional requests that are worth making."""
        os.chdir(self._folder)
        sys.path.insert(0, self._folder)
        self.begin(briefing)
        offers = [offer for method, offer in _OFFERS.items() if hasattr(self._agent, method)]
        return _line(None, offers) if offers else _NO_OFFERS

    def _move(self, packed: Packed) -> bytes:
        action = self.act(self._packer.unpack(packed))
        try:
            return self._lines[action]
        except KeyError:
            return self._lines.setdefault(action, _line(None, self._write_action(action)))
        except TypeError:  # The world's actions cannot be keys.
            return _line(None, self._write_action(action))

    def _answer(self, request: str, argument: Any) -> Json:
        if request == "ask":
            return self.ask(*argument)
        if request == "result":
            self.tell_result(*argument)
            return None
        if request == "end":
            return self.end().counters
        if not hasattr(signal, "setitimer"):
            return self.explain()
        handler = signal.signal(signal.SIGALRM, _too_slow)
        signal.setitimer(signal.ITIMER_REAL, argument)
        try:
            return self.explain()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, handler)


def _line(kind: str | None, value: Json) -> bytes:
    return f"{json.dumps([kind, value])}\n".encode()


def _set_home(home: Path, file: Path) -> None:
    for name in ("HOME", "USERPROFILE" if os.name == "nt" else "TMPDIR"):
        os.environ[name] = str(home)
    if tempfile := sys.modules.get("tempfile"):
        vars(tempfile)["tempdir"] = str(home)
    sys.argv = [str(file)]
    sys.dont_write_bytecode = True


def _too_slow(number: int, frame: object) -> None:
    raise TimeoutError("it took longer than a move may.")
