"""The referee's side of the protocol in `child.py`."""

import pickle
import time
from collections.abc import Callable

from fogbench.core.faults import with_stack
from fogbench.core.options import Json
from fogbench.core.spec import WorldSpec
from fogbench.isolation.answers import ANSWER_BYTES, read_stack
from fogbench.isolation.model_channel import ASKS_MODEL, read_model_request
from fogbench.isolation.private_copy import PrivateCopy
from fogbench.isolation.session import Phase, Session
from fogbench.isolation.settings import Isolation

_STACK_SECONDS = 3
_PHASES = {"start": Phase.LOAD, "move": Phase.MOVE}


class PythonSession(Session):
    llm: Callable[[Json], Json] | None = None
    """Answers the agent's requests for a language model, if the run has one."""

    def __init__(self, isolation: Isolation, copy: PrivateCopy, spec: WorldSpec) -> None:
        super().__init__(isolation, copy, spec.package, tuple(spec.programs))
        self._process.run(None)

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
