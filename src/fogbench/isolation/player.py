"""The referee's side of an isolated agent: a fresh process for each episode."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from fogbench.core.agent import Briefing
from fogbench.core.entrant import Entrant
from fogbench.core.errors import warn
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.options import Json
from fogbench.core.player import NOTHING_MEASURED, Player, Usage, load_seconds
from fogbench.core.spec import WorldSpec
from fogbench.isolation.answers import BrokenProtocol, read_answer, read_counters
from fogbench.isolation.private_copy import PrivateCopy
from fogbench.isolation.process import Runtime
from fogbench.isolation.python.packing import Packer
from fogbench.isolation.python.preparation import needs_libraries
from fogbench.isolation.python.session import PythonSession
from fogbench.isolation.session import Phase
from fogbench.isolation.settings import Isolation

_SHORT_LINE, _MOST_LINES = 100, 1000
_SINGLE_FILE_HINT = (
    "\nAn isolated file has only the modules that it imports. To bring data, give its folder."
)

_load_timeouts: Counter[tuple[str, str, float]] = Counter()


@contextmanager
def load_attempt(entrant: Entrant, briefing: Briefing) -> Iterator[None]:
    """Fails at once for an agent that never finishes loading, which would cost a minute a game."""
    seconds = load_seconds(briefing)
    attempt, too_slow = (entrant.content_hash, briefing.role, seconds), Phase.LOAD.too_slow(seconds)
    if _load_timeouts[attempt] >= 2:
        raise AgentFailure(FaultKind.TIMEOUT, too_slow)
    try:
        yield
    except AgentFailure as failure:
        _load_timeouts[attempt] += failure.message.startswith(too_slow)
        raise


class IsolatedPlayer(Player):
    _session: PythonSession

    def __init__(self, spec: WorldSpec, entrant: Entrant, isolation: Isolation) -> None:
        self._spec = spec
        self._entrant = entrant
        self._isolation = isolation
        self._copy: PrivateCopy | None = None
        self._playing = False
        self._offers: list[Json] = []
        self._actions: dict[bytes, Any] = {}
        self._runtime_key = (Runtime, spec.package)

    def begin(self, briefing: Briefing) -> None:
        self.close()
        self._briefing = briefing
        self._move_seconds = briefing.move_seconds
        self._slowest_move = 0.0
        self._offers = []
        self._history: list[tuple[Any, Any]] = []
        """The observations and actions so far, while the agent is asked to explain itself."""
        self._explains = self._has_explained = False
        if self._entrant.load_error is not None:
            raise AgentFailure(FaultKind.LOAD, self._entrant.load_error)
        self._start()
        self._explains = "explain" in self._offers

    def act(self, observation: Any) -> Any:
        session = self._session
        try:
            line = session.request("move", self._packer.pack(observation), self._move_seconds)
            action = self._actions[line] if line in self._actions else self._read_action(line)
        except AgentFailure as failure:
            if not (self._has_explained and failure.kind is FaultKind.MEMORY):
                raise self._tidied(failure) from None
            # The memory may have been taken by an explanation.
            self._start_again()
            return self.act(observation)
        finally:
            if session.clock.charged > self._slowest_move:
                self._slowest_move = session.clock.charged
        if self._explains:
            self._history.append((observation, action))
        return action

    def ask(self, question: Callable[[Any, Any], Json], argument: Any) -> Json:
        return self._request("ask", (question, argument), self._move_seconds)

    def explain(self) -> Json:
        if not self._explains:
            return None
        self._has_explained = True
        try:
            # The process cuts a slow explanation short itself, so that it can play on.
            return self._request("explain", self._move_seconds, 2 * self._move_seconds)
        except AgentFailure as failure:
            if self._session.fatal is None:
                return {"error": f"explain() failed: {failure.message}"}
            self._start_again()
            return {"error": f"explain() failed, and is not called again: {failure.message}"}

    def tell_result(self, outcome: str, total: float) -> None:
        if "result" in self._offers and self._session.is_idle:
            with suppress(AgentFailure):
                self._request("result", (outcome, total), self._move_seconds)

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
        slowest = self._slowest_move or None
        return Usage(output, slowest, session.peak_memory, counters, session.missing_files)

    def close(self) -> None:
        self.end()

    def _start(self) -> None:
        entrant, briefing = self._entrant, self._briefing
        self._packer = Packer()
        self._copy = copy = self._copy or PrivateCopy.of(entrant)
        if self._runtime_key not in entrant.loaded:
            package, tools = self._spec.package, tuple(self._spec.programs)
            entrant.loaded[self._runtime_key] = Runtime(
                package, tools, needs_libraries(entrant, package)
            )
        with load_attempt(entrant, briefing):
            self._session = PythonSession(
                self._isolation, copy, entrant.loaded[self._runtime_key], entrant
            )
            self._playing, self._session.llm = True, briefing.llm
            offers = self._request("start", briefing._replace(llm=None), load_seconds(briefing))
        self._offers = offers if isinstance(offers, list) else []
        if len(self._spec.roles) > 1:  # Its opponent may still have to load.
            self._session.pause()

    def _start_again(self) -> None:
        """Leads a new process through the episode so far, without the explanations."""
        self._explains = self._has_explained = False
        self._session.stop()
        try:
            self._start()
            repeats = [self.act(seen) == action for seen, action in self._history]
        except AgentFailure as failure:
            self._session.fatal = failure
            return
        if not all(repeats):
            warn(
                f"{self._entrant.name} was started again because its explain() ran out of memory "
                "or time, and it did not repeat its moves. So explain() may have changed its score."
            )

    def _request(self, request: str, argument: object, seconds: float) -> Json:
        try:
            return read_answer(self._session.request(request, argument, seconds))
        except AgentFailure as failure:
            raise self._tidied(failure) from None

    def _read_action(self, line: bytes) -> Any:
        try:
            action = self._spec.actions.read(read_answer(line))
        except AgentFailure:
            raise
        except Exception:
            raise BrokenProtocol from None
        if len(line) < _SHORT_LINE and len(self._actions) < _MOST_LINES:
            self._actions[line] = action
        return action

    def _tidied(self, failure: AgentFailure) -> AgentFailure:
        message = self._session.tidy(failure.message)
        if self._entrant.folder is None and message.startswith("FileNotFoundError"):
            message += _SINGLE_FILE_HINT
        return AgentFailure(failure.kind, message)
