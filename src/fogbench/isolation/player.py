"""The referee's side of an isolated agent: a fresh process for each episode."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

from fogbench.core.agent import Briefing
from fogbench.core.entrant import Entrant
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.options import Json
from fogbench.core.player import NOTHING_MEASURED, Player, Usage, load_seconds
from fogbench.core.spec import WorldSpec
from fogbench.isolation.answers import BrokenProtocol, read_answer, read_counters
from fogbench.isolation.packing import Packer
from fogbench.isolation.private_copy import PrivateCopy
from fogbench.isolation.python_session import PythonSession
from fogbench.isolation.session import Phase
from fogbench.isolation.settings import Isolation

_SHORT_LINE = 100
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

    def begin(self, briefing: Briefing) -> None:
        self.close()
        self._move_seconds = briefing.move_seconds
        self._slowest_move = 0.0
        self._packer = Packer()
        self._actions: dict[bytes, Any] = {}
        self._offers = []
        if self._entrant.load_error is not None:
            raise AgentFailure(FaultKind.LOAD, self._entrant.load_error)
        self._copy = copy = self._copy or PrivateCopy.of(self._entrant)
        with load_attempt(self._entrant, briefing):
            self._session, self._playing = PythonSession(self._isolation, copy, self._spec), True
            self._session.llm, briefing = briefing.llm, briefing._replace(llm=None)
            home = self._session.home
            start = (home, _as_seen_from(copy.folder(home), self._entrant), briefing)
            offers = self._request("start", start, load_seconds(briefing))
        self._offers = offers if isinstance(offers, list) else []

    def act(self, observation: Any) -> Any:
        session = self._session
        try:
            line = session.request("move", self._packer.pack(observation), self._move_seconds)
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
        return Usage(output, self._slowest_move or None, session.peak_memory, counters)

    def close(self) -> None:
        self.end()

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
        if len(line) < _SHORT_LINE:
            self._actions[line] = action
        return action

    def _tidied(self, failure: AgentFailure) -> AgentFailure:
        message = self._session.tidy(failure.message)
        if self._entrant.folder is None and message.startswith("FileNotFoundError"):
            message += _SINGLE_FILE_HINT
        return AgentFailure(failure.kind, message)


def _as_seen_from(folder: Path, entrant: Entrant) -> Entrant:
    """The entrant as its own process knows it, with no word of where the original or a model is."""
    assert entrant.file is not None
    file = folder / entrant.file.name
    model: dict[str, Json] | None = None if entrant.model is None else {}
    return replace(
        entrant,
        model=model,
        name=file.name,
        source=str(file),
        file=file,
        folder=folder,
        origin=None,
    )
