"""The referee's side of the protocol in `child.py`."""

import pickle
import time
from collections.abc import Callable
from dataclasses import replace

from fogbench.core.entrant import Entrant
from fogbench.core.faults import with_stack
from fogbench.core.options import Json
from fogbench.isolation.answers import ANSWER_BYTES, read_stack
from fogbench.isolation.model_channel import ASKS_MODEL, read_model_request
from fogbench.isolation.private_copy import PrivateCopy
from fogbench.isolation.process import Ending, PythonAgent, Runtime
from fogbench.isolation.python.missing_files import read_missing_files
from fogbench.isolation.session import Phase, Session
from fogbench.isolation.settings import Isolation

_STACK_SECONDS = 3
_PHASES = {"start": Phase.LOAD, "move": Phase.MOVE}


class PythonSession(Session):
    llm: Callable[[Json], Json] | None = None
    """Answers the agent's requests for a language model, if the run has one."""

    def __init__(
        self, isolation: Isolation, copy: PrivateCopy, runtime: Runtime, entrant: Entrant
    ) -> None:
        self._entrant = entrant
        self.missing_files: tuple[str, ...] = ()
        purpose = (entrant.content_hash, entrant.file, entrant.class_name, repr(entrant.options))
        super().__init__(isolation, copy, runtime, (*purpose, entrant.model is None))

    def request(self, name: str, argument: object, seconds: float) -> bytes:
        """The line that answers the request."""
        message = pickle.dumps((name, argument), pickle.HIGHEST_PROTOCOL)
        phase = _PHASES.get(name, Phase.OTHER)
        line = self.exchange(message, seconds, phase)
        while self.llm is not None and line.startswith(ASKS_MODEL):
            self.is_idle = False
            self._process.pause()
            reply = pickle.dumps(("llm", self.llm(read_model_request(line))))
            line = self.exchange(reply, seconds, phase, same_move=True)
        return line

    def stop(self) -> Ending:
        if self._ending is None:
            self.missing_files = read_missing_files(self._process.home_from_outside)
        return super().stop()

    def _task(self) -> PythonAgent:
        """The entrant as its own process knows it: not where the original or a model is."""
        entrant, folder = self._entrant, self._copy.folder(self.home)
        assert entrant.file is not None
        file = folder / entrant.file.name
        model: dict[str, Json] | None = None if entrant.model is None else {}
        placed = replace(entrant, name=file.name, source=str(file), file=file, folder=folder)
        return PythonAgent(replace(placed, origin=None, model=model), self.home)

    def _explain_timeout(self, cause: str, line: bytes) -> str:
        self._process.ask_where()
        deadline = time.monotonic() + _STACK_SECONDS
        dump = b""
        while time.monotonic() < deadline and len(dump) < ANSWER_BYTES:
            chunk = self._process.receive()
            if chunk == b"":
                break
            dump += chunk or b""
        return with_stack(cause, read_stack(dump, self._copy.originals(self.home)))
