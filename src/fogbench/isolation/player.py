"""The referee's side of an isolated agent: a fresh process for each episode."""

import sys
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from fogbench.core.agent import Briefing
from fogbench.core.entrant import Entrant
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.options import Json
from fogbench.core.player import NOTHING_MEASURED, Player, Usage, load_seconds
from fogbench.core.spec import WorldSpec
from fogbench.isolation.answers import BrokenProtocol, read_answer, read_counters
from fogbench.isolation.linux.forked import ForkedProcess, fork_server_for
from fogbench.isolation.packing import Packer
from fogbench.isolation.private_copy import PrivateCopy
from fogbench.isolation.process import AgentProcess
from fogbench.isolation.session import Session, too_slow
from fogbench.isolation.settings import Isolation
from fogbench.isolation.spawned import SpawnedProcess

CAN_FORK = sys.platform == "linux"
"""Windows has no fork, and on macOS the system's libraries do not survive one."""
_SHORT_LINE = 100
_SINGLE_FILE_HINT = (
    "\nAn isolated file has only the modules that it imports. To bring data, give its folder."
)

_load_timeouts: Counter[tuple[str, str, float]] = Counter()
"""An agent that never finishes loading would otherwise cost a minute in each of its games."""


class IsolatedPlayer(Player):
    _session: Session

    def __init__(self, spec: WorldSpec, entrant: Entrant, isolation: Isolation) -> None:
        self._spec = spec
        self._entrant = entrant
        self._isolation = isolation
        self._copy: PrivateCopy | None = None
        self._playing = False
        self._offers: list[Json] = []

    def begin(self, briefing: Briefing) -> None:
        self.close()
        self._move_seconds = briefing.move_seconds
        self._slowest_move = 0.0
        self._packer = Packer()
        self._actions: dict[bytes, Any] = {}
        self._offers = []
        if self._entrant.load_error is not None:
            raise AgentFailure(FaultKind.LOAD, self._entrant.load_error)
        seconds = load_seconds(briefing)
        attempt = (self._entrant.content_hash, briefing.role, seconds)
        if _load_timeouts[attempt] >= 2:
            raise AgentFailure(FaultKind.TIMEOUT, too_slow("start", seconds))
        self._copy = copy = self._copy or PrivateCopy(self._entrant)
        process = self._start_process(copy)
        self._session, self._playing = Session(process, copy, self._isolation.memory_mb), True
        copy.write(process.home_from_outside)
        start = (process.home, copy.entrant(process.home), briefing)
        try:
            offers = self._request("start", start, seconds)
        finally:
            if 0 < seconds < self._session.clock.charged:
                _load_timeouts[attempt] += 1
        self._offers = offers if isinstance(offers, list) else []

    def act(self, observation: Any) -> Any:
        session = self._session
        try:
            line = session.exchange("move", self._packer.pack(observation), self._move_seconds)
            return self._actions[line] if line in self._actions else self._read_action(line)
        except AgentFailure as failure:
            raise self._tidied(failure) from None
        finally:
            if session.clock.charged > self._slowest_move:
                self._slowest_move = session.clock.charged

    def ask(self, question: Callable[[Any, Any], Json], argument: Any) -> Json:
        return self._request("ask", (question, argument), self._move_seconds)

    def explain(self) -> Json:
        if "explain" not in self._offers:
            return None
        try:
            # The process cuts a slow explanation short itself, so that it can play on.
            return self._request("explain", self._move_seconds, 2 * self._move_seconds)
        except AgentFailure as failure:
            return {"error": f"explain() failed: {failure.message}"}

    def end(self) -> Usage:
        if not self._playing:
            return NOTHING_MEASURED
        session, counters = self._session, {}
        try:
            # After Ctrl-C the agent may be in the middle of a move.
            if "end" in self._offers and session.is_idle:
                with suppress(AgentFailure):
                    counters = read_counters(self._request("end", None, self._move_seconds))
        finally:
            self._playing = False
            output = session.tidy(session.stop().output)
        return Usage(output, self._slowest_move or None, session.peak_memory, counters)

    def close(self) -> None:
        self.end()

    def _start_process(self, copy: PrivateCopy) -> AgentProcess:
        memory_mb = self._isolation.memory_mb
        if not CAN_FORK:
            return SpawnedProcess(self._spec.package, memory_mb)
        server = fork_server_for(self._isolation.tier, self._spec.package)
        return ForkedProcess(server, memory_mb, copy.size, copy.count)

    def _request(self, request: str, argument: object, seconds: float) -> Json:
        try:
            return read_answer(self._session.exchange(request, argument, seconds))
        except AgentFailure as failure:
            raise self._tidied(failure) from None

    def _read_action(self, line: bytes) -> Any:
        try:
            action = self._spec.actions.read(read_answer(line))
        except AgentFailure:
            raise
        except Exception:
            raise BrokenProtocol from None
        if len(line) < _SHORT_LINE:
            self._actions[line] = action
        return action

    def _tidied(self, failure: AgentFailure) -> AgentFailure:
        message = self._session.tidy(failure.message)
        if self._entrant.folder is None and message.startswith("FileNotFoundError"):
            message += _SINGLE_FILE_HINT
        return AgentFailure(failure.kind, message)
