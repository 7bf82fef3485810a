"""The referee's side of an isolated agent: a fresh process for each episode."""

import os
import pickle
import signal
import sys
import time
from collections import Counter
from contextlib import suppress
from typing import Any

from fogbench.core.agent import Briefing
from fogbench.core.entrants import Entrant
from fogbench.core.faults import AgentFailure, FaultKind, with_stack
from fogbench.core.options import Json
from fogbench.core.player import LOAD_SECONDS, NOTHING_MEASURED, Player, Usage
from fogbench.core.spec import WorldSpec
from fogbench.core.text import printable
from fogbench.isolation import answers
from fogbench.isolation.clock import TICK_SECONDS, AgentClock
from fogbench.isolation.forked import ForkedProcess, warm_process
from fogbench.isolation.limits import excess
from fogbench.isolation.private_copy import PrivateCopy
from fogbench.isolation.process import AgentProcess, Ending
from fogbench.isolation.settings import Isolation
from fogbench.isolation.spawned import SpawnedProcess

CAN_FORK = sys.platform == "linux"
"""Windows has no fork, and on macOS the system's libraries do not survive one."""
_STACK_SECONDS = 3
_SINGLE_FILE_HINT = (
    "\nAn isolated file has only the modules that it imports. To bring data, give its folder."
)

_load_timeouts: Counter[tuple[str, str, float]] = Counter()
"""An agent that never finishes loading would otherwise cost a minute in each of its games."""


class IsolatedPlayer(Player):
    def __init__(self, spec: WorldSpec, entrant: Entrant, isolation: Isolation) -> None:
        self._spec = spec
        self._entrant = entrant
        self._isolation = isolation
        self._copy: PrivateCopy | None = None
        self._session: _Session | None = None
        self._offers: Json = []
        self._move_seconds = 0.0
        self._slowest_move: float | None = None

    def begin(self, briefing: Briefing) -> None:
        self.close()
        if self._entrant.load_error is not None:
            raise AgentFailure(FaultKind.LOAD, self._entrant.load_error)
        self._move_seconds, self._slowest_move, self._offers = briefing.move_seconds, None, []
        seconds = max(LOAD_SECONDS, briefing.move_seconds) if briefing.move_seconds else 0
        attempt = (self._entrant.content_hash, briefing.role, seconds)
        if _load_timeouts[attempt] >= 2:
            raise AgentFailure(FaultKind.TIMEOUT, _too_slow("start", seconds))
        self._copy = copy = self._copy or PrivateCopy(self._entrant)
        process = self._start_process(copy)
        self._session = session = _Session(process, copy, self._isolation.memory_mb)
        copy.write(process.home_from_outside)
        try:
            offers = self._ask(
                "start", (process.home, copy.entrant(process.home), briefing), seconds
            )
        except AgentFailure:
            if session.clock.exceeds(seconds):
                _load_timeouts[attempt] += 1
            raise
        self._offers = offers if isinstance(offers, list) else []

    def act(self, observation: Any) -> Any:
        assert self._session is not None
        try:
            answer = self._ask("move", observation, self._move_seconds)
        finally:
            self._slowest_move = max(self._slowest_move or 0.0, self._session.clock.charged)
        try:
            return self._spec.actions.read(answer)
        except AgentFailure:
            raise
        except Exception:
            raise answers.BrokenProtocol from None

    def explain(self) -> Json:
        if "account" not in self._offers:
            return None
        try:
            # The process cuts a slow explanation short itself, so that it can play on.
            return self._ask("account", self._move_seconds, 2 * self._move_seconds)
        except AgentFailure as failure:
            return {"error": f"explain() failed: {failure.message}"}

    def end(self) -> Usage:
        session = self._session
        if session is None:
            return NOTHING_MEASURED
        counters = {}
        try:
            # After Ctrl-C the agent may be in the middle of a move.
            if "finish" in self._offers and session.is_idle:
                with suppress(AgentFailure):
                    counters = answers.read_counters(self._ask("finish", None, self._move_seconds))
        finally:
            self._session = None
            output = session.stop().output
        return Usage(session.tidy(output), self._slowest_move, session.peak_memory, counters)

    def close(self) -> None:
        self.end()

    def _start_process(self, copy: PrivateCopy) -> AgentProcess:
        memory_mb = self._isolation.memory_mb
        if not CAN_FORK:
            return SpawnedProcess(self._spec.package, memory_mb)
        warm = warm_process(self._isolation.tier, self._spec.package, ("numpy.random",))
        return ForkedProcess(warm, memory_mb, copy.size, copy.count)

    def _ask(self, request: str, argument: object, seconds: float) -> Json:
        assert self._session is not None
        try:
            return self._session.ask(request, argument, seconds)
        except AgentFailure as failure:
            message = self._session.tidy(failure.message)
            if self._entrant.folder is None and message.startswith("FileNotFoundError"):
                message += _SINGLE_FILE_HINT
            raise AgentFailure(failure.kind, message) from None


class _Session:
    """The requests to one process, under its clock and limits."""

    def __init__(self, process: AgentProcess, copy: PrivateCopy, memory_mb: int) -> None:
        self._process = process
        self._copy = copy
        self._memory_mb = memory_mb
        self._ending: Ending | None = None
        self._fatal: AgentFailure | None = None
        self.clock = AgentClock(process.measure)
        self.peak_memory = 0
        self.is_idle = True

    def ask(self, request: str, argument: object, seconds: float) -> Json:
        if self._fatal is not None:
            raise self._fatal
        self.is_idle = False
        try:
            line = self._exchange(request, argument, seconds)
        except AgentFailure as failure:
            self._fatal = failure
            self.stop()
            raise
        self.is_idle = True
        return answers.read_answer(line)

    def stop(self) -> Ending:
        if self._ending is None:
            self.peak_memory = max(self.peak_memory, self._process.measure().memory)
            self._ending = self._process.stop()
        return self._ending

    def tidy(self, text: str) -> str:
        """The text with paths from the agent's folder, so that it is the same on every run."""
        return printable(text.replace(f"{self._copy.folder(self._process.home)}{os.sep}", ""))

    def _exchange(self, request: str, argument: object, seconds: float) -> bytes:
        process, clock = self._process, self.clock
        message = pickle.dumps((request, argument), pickle.HIGHEST_PROTOCOL)
        clock.start()
        process.send(message)
        line = b""
        while True:
            chunk = process.receive(TICK_SECONDS)
            line += chunk or b""
            answered = line.endswith(b"\n")
            if answered:
                process.pause()
            if clock.look(answered or chunk == b""):
                self.peak_memory = max(self.peak_memory, clock.reading.memory)
                if passed := excess(clock.reading, self._memory_mb):
                    raise AgentFailure(FaultKind.MEMORY, passed)
            if chunk == b"":
                raise _death(self.stop())
            if clock.exceeds(seconds) or (not answered and clock.gave_up(seconds)):
                cause = _too_slow(request, seconds)
                raise AgentFailure(FaultKind.TIMEOUT, cause if answered else self._located(cause))
            if len(line) > answers.ANSWER_BYTES:
                raise answers.BrokenProtocol
            if answered:
                return line

    def _located(self, cause: str) -> str:
        self._process.ask_where()
        deadline = time.monotonic() + _STACK_SECONDS
        dump = b""
        while time.monotonic() < deadline and len(dump) < answers.ANSWER_BYTES:
            chunk = self._process.receive(TICK_SECONDS)
            if chunk == b"" or excess(self._process.measure(), self._memory_mb):
                break
            dump += chunk or b""
        return with_stack(cause, answers.read_stack(dump, self._copy.originals(self._process.home)))


def _too_slow(request: str, seconds: float) -> str:
    what = "Loading did not finish" if request == "start" else "No answer"
    return f"{what} within the limit of {seconds:g} s."


def _death(ending: Ending) -> AgentFailure:
    if ending.excess:
        return AgentFailure(FaultKind.MEMORY, ending.excess)
    how = "ended"
    if ending.status is not None and ending.status >= 0:
        how = f"exited with status {ending.status}"
    elif ending.status is not None:
        names = {number.value: number.name for number in signal.Signals}
        how = f"was ended by {names.get(-ending.status, f'signal {-ending.status}')}"
    return AgentFailure(FaultKind.EXIT, f"The agent's process {how}.")
