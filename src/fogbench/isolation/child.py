"""The agent's side of the protocol. Nothing here is trusted: the agent can change all of it."""

import faulthandler
import json
import os
import signal
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any, NoReturn

from fogbench.core.agent import Briefing
from fogbench.core.entrants import Entrant
from fogbench.core.faults import failure_from
from fogbench.core.options import Json
from fogbench.core.player import LocalPlayer
from fogbench.core.spec import WorldSpec


class _Host(LocalPlayer):
    """Has a method for each request. Only `explain` is timed here, as that is never a fault."""

    def start(self, briefing: Briefing) -> list[str]:
        """Returns the requests that are worth making, besides `move`."""
        self.begin(briefing)
        wanted = {"account": ["explain"], "finish": ["close", "counters"]}
        return [
            request
            for request, methods in wanted.items()
            if any(hasattr(self._agent, method) for method in methods)
        ]

    def account(self, seconds: float) -> Json:
        if not hasattr(signal, "setitimer"):
            return self.explain()
        handler = signal.signal(signal.SIGALRM, _too_slow)
        signal.setitimer(signal.ITIMER_REAL, seconds)
        try:
            return self.explain()
        finally:
            signal.setitimer(signal.ITIMER_REAL, 0)
            signal.signal(signal.SIGALRM, handler)


def serve(spec: WorldSpec, next_request: Callable[[], tuple[str, Any]], answers: int) -> NoReturn:
    """Plays one episode, writing a line of JSON to `answers` for each request."""
    own_id = os.getpid()
    faulthandler.enable()
    host: _Host | None = None
    while True:
        request, argument = next_request()
        answer: Json
        try:
            if host is None:
                home, entrant, briefing = argument
                _move_in(home, entrant)
                host = _Host(spec, entrant)
                answer = host.start(briefing)
            elif request == "move":
                answer = spec.actions.write(host.act(argument))
            elif request == "account":
                answer = host.account(argument)
            else:
                answer = host.end().counters
            line = json.dumps([None, answer])
        except BaseException as error:
            failure = failure_from(error, loading=request == "start")
            line = json.dumps([failure.kind, failure.message])
        if os.getpid() != own_id:
            # A fork that the agent left running must not answer as well.
            os._exit(0)
        _flush_output()
        unsent = f"{line}\n".encode()
        while unsent:
            unsent = unsent[os.write(answers, unsent) :]


def _move_in(home: Path, entrant: Entrant) -> None:
    os.environ.update(dict.fromkeys(("HOME", "USERPROFILE", "TMPDIR", "TEMP", "TMP"), str(home)))
    if tempfile := sys.modules.get("tempfile"):
        vars(tempfile)["tempdir"] = None
    os.chdir(entrant.file.parent if entrant.file else home)
    sys.argv = [str(entrant.file)]


def _flush_output() -> None:
    try:
        sys.stdout.flush()
        sys.stderr.flush()
    except Exception:
        pass  # The agent may have closed or replaced them.


def _too_slow(number: int, frame: object) -> None:
    raise TimeoutError("it took longer than a move may.")
