"""The agent's side of the protocol. Nothing here is trusted: the agent can change all of it.

A request is a pickled `(name, argument)`. Its answer is one line of JSON: `[null, value]`, or
`[kind, message]` for a fault.
"""

import faulthandler
import inspect
import json
import os
import signal
import symtable
import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NoReturn

import numpy.random

from fogbench.core.agent import Briefing
from fogbench.core.entrant import Entrant
from fogbench.core.faults import failure_from
from fogbench.core.options import Json
from fogbench.core.spec import WorldSpec
from fogbench.isolation.model_channel import ModelChannel
from fogbench.isolation.packing import Packed, Packer
from fogbench.loading.local_player import LocalPlayer

_METHODS_BEHIND = {"explain": ["explain"], "result": ["tell_result"], "end": ["close", "counters"]}


class _Host(LocalPlayer):
    """The agent in its own process. The referee times its moves; only `explain` is timed here."""

    def __init__(self, spec: WorldSpec, entrant: Entrant) -> None:
        super().__init__(spec, entrant)
        # No other agent's modules are here to be kept apart, and listing them is slow in a fork.
        self._scope = None
        self._write_action = spec.actions.write
        self._packer = Packer()
        self._lines: dict[Any, bytes] = {}

    def start(self, briefing: Briefing) -> list[str]:
        """Returns the optional requests that are worth making."""
        self.begin(briefing)
        return [
            request
            for request, methods in _METHODS_BEHIND.items()
            if any(hasattr(self._agent, method) for method in methods)
        ]

    def move(self, packed: Packed) -> bytes:
        action = self.act(self._packer.unpack(packed))
        try:
            return self._lines[action]
        except KeyError:
            return self._lines.setdefault(action, _line(None, self._write_action(action)))
        except TypeError:  # The world's actions cannot be keys.
            return _line(None, self._write_action(action))

    def answer(self, request: str, argument: Any) -> Json:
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


def serve(spec: WorldSpec, next_request: Callable[[], tuple[str, Any]], answers: int) -> NoReturn:
    """Plays one episode, and writes the answers to this file descriptor."""
    own_id, stdout = os.getpid(), sys.stdout
    faulthandler.enable()
    while True:
        request, argument = next_request()
        try:
            if request == "start":
                home, entrant, briefing = argument
                _enter_folder(home, entrant.file)
                if entrant.model is not None:
                    briefing = briefing._replace(llm=ModelChannel(next_request, answers))
                host = _Host(spec, entrant)
                line = _line(None, host.start(briefing))
            elif request == "move":
                line = host.move(argument)
            else:
                line = _line(None, host.answer(request, argument))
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


def preload() -> None:
    """Does Python's lazy set-up once in the fork server, so that no fork has to."""
    compile("pass", "", "exec")
    symtable.symtable("pass", "", "exec")
    inspect.signature(partial(_Host, None))  # type: ignore[arg-type]
    numpy.random.seed(0)
    sys.path_importer_cache.clear()


def _line(kind: str | None, value: Json) -> bytes:
    return f"{json.dumps([kind, value])}\n".encode()


def _enter_folder(home: Path, file: Path) -> None:
    for name in ("HOME", "USERPROFILE" if os.name == "nt" else "TMPDIR"):
        os.environ[name] = str(home)
    if tempfile := sys.modules.get("tempfile"):
        vars(tempfile)["tempdir"] = str(home)
    os.chdir(file.parent)
    sys.argv = [str(file)]
    sys.path.insert(0, str(file.parent))
    sys.dont_write_bytecode = True


def _too_slow(number: int, frame: object) -> None:
    raise TimeoutError("it took longer than a move may.")
