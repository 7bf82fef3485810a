"""The player for an agent that runs in this process."""

import json
import math
from collections.abc import Callable
from contextlib import nullcontext
from contextvars import Context
from functools import partial
from typing import Any

from fogbench.core.agent import Briefing
from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError, WorkError
from fogbench.core.faults import AgentFailure, FaultKind, failure_from
from fogbench.core.options import Json
from fogbench.core.player import NOTHING_MEASURED, Footprint, Player, Usage, load_seconds
from fogbench.core.spec import WorldSpec
from fogbench.loading.code import agent_code
from fogbench.loading.generators import rewound
from fogbench.loading.identity.watch import WATCH
from fogbench.loading.move_clock import MoveClock
from fogbench.loading.printed import PRINTED, Printed

EXPLANATION_LIMIT = 200_000
EPISODE_EXPLANATION_LIMIT = 2_000_000
"""In characters, for one move and for one episode of a user's agent."""


class LocalPlayer(Player):
    """An agent in this process. It is safe from accidents but not from cheating."""

    def __init__(self, spec: WorldSpec, entrant: Entrant, clock: MoveClock | None = None) -> None:
        self.planner, self.sees_state = entrant.planner, entrant.sees_state
        self._code = agent_code(spec, entrant)
        self._scope, self._watch = self._code.scope, self._code.watch
        self._read_action = spec.actions.read
        # A clock that is never entered times nothing.
        self._clock = clock or MoveClock()
        # With no referee, as in a Gymnasium environment, the user's program runs between calls.
        self._shares_process = clock is None
        self._entrant = entrant
        self._agent: Any = None
        self._move_seconds = 0.0
        self._printed: Printed | None = None
        self._keeps_output = False
        self._explained = 0

    def begin(self, briefing: Briefing) -> None:
        self._printed = Printed() if self._scope else None
        self._keeps_output, self._explained = False, 0
        if self._code.failure is not None:
            raise self._code.failure.with_traceback(None)
        self._move_seconds = briefing.move_seconds
        # A built-in may download a model or compile a kernel as it starts.
        seconds = 0 if self._entrant.builtin else load_seconds(briefing)
        if not self._code.loaded:
            try:
                self._call(seconds, self._code.load, 0, loading=True)
            except AgentFailure as failure:
                self._code.failure = failure
                raise
            if self._watch is not None:
                self._watch.loaded()
        if briefing.llm is not None:
            briefing = briefing._replace(llm=partial(self._ask_model, briefing.llm))
        self._agent = self._call(seconds, self._code.make_agent, briefing, loading=True)

    def act(self, observation: Any) -> Any:
        if self._scope is not None:
            return self._read_action(self._call(self._move_seconds, self._agent.act, observation))
        try:
            answer = self._clock.call(self._move_seconds, self._agent.act, observation)
        except BaseException as error:
            raise self._blamed(error) from None
        return self._read_action(answer)

    def explain(self) -> Json:
        self._keeps_output = True
        if not hasattr(self._agent, "explain") or self._explained > EPISODE_EXPLANATION_LIMIT:
            return None
        is_users = self._entrant.builtin is None
        try:
            with rewound(self._agent) if is_users else nullcontext():
                text = self._call(self._move_seconds, _explanation, self._agent)
        except AgentFailure as failure:
            return {"error": f"explain() failed: {failure.message}"}
        self._explained += len(text) * is_users
        if self._explained > EPISODE_EXPLANATION_LIMIT:
            limit = f"an episode's limit of {EPISODE_EXPLANATION_LIMIT:,} characters"
            return {"error": f"explain() has passed {limit}. No more is kept."}
        return json.loads(text, parse_constant=str)

    def ask(self, question: Callable[[Any, Any], Json], argument: Any) -> Json:
        return self._call(self._move_seconds, partial(question, self._agent), argument)

    def tell_result(self, outcome: str, total: float) -> None:
        if hasattr(self._agent, "tell_result"):
            self._attempt(lambda agent: agent.tell_result(outcome, total), self._agent)

    def end(self) -> Usage:
        agent, self._agent = self._agent, None
        if hasattr(agent, "close"):
            self._attempt(lambda agent: agent.close(), agent)
        counters = self._attempt(_counters, agent) if hasattr(agent, "counters") else None
        if self._watch is not None and agent is not None:
            self._watch.episode_ended()
        output = self._printed.text() if self._printed and self._keeps_output else ""
        return Usage(output, counters=counters or {}) if output or counters else NOTHING_MEASURED

    def footprint(self) -> Footprint | None:
        return self._watch.footprint() if self._watch else None

    def close(self) -> None:
        if self._scope is not None:
            self._scope.deactivate()

    def _call(
        self, seconds: float, function: Callable[[Any], Any], argument: Any, loading: bool = False
    ) -> Any:
        if self._scope is not None:
            self._scope.activate()
        watched, printed = WATCH.set(self._watch), PRINTED.set(self._printed)
        try:
            return self._clock.call(seconds, function, argument)
        except BaseException as error:
            self._keeps_output = True
            raise self._blamed(error, loading) from None
        finally:
            WATCH.reset(watched)
            PRINTED.reset(printed)
            if self._shares_process and self._scope is not None:
                self._scope.deactivate()

    def _ask_model(self, send: Callable[[Json], Json], request: Json) -> Json:
        """The request is the referee's work: it is neither timed nor watched as the agent's."""
        with self._clock.paused():
            return Context().run(send, request)

    def _blamed(self, error: BaseException, loading: bool = False) -> BaseException:
        """The agent's failure that an error stands for, or the error itself if it is not one."""
        # Neither a dead server nor a mistyped option is the agent's play, so they stop the run.
        # An isolated agent gets no such way out: the other teams must play on.
        if isinstance(error, InputError):
            stops_run = bool(self._entrant.builtin or (loading and self._entrant.options))
        else:
            stops_run = isinstance(error, WorkError | KeyboardInterrupt)
        if stops_run and not self._entrant.isolated:
            return error
        return failure_from(error, loading=loading)

    def _attempt(self, function: Callable[[Any], Any], agent: Any) -> Any:
        """After the episode, a failure can no longer change its result."""
        try:
            return self._call(self._move_seconds, function, agent)
        except AgentFailure:
            return None


def _explanation(agent: Any) -> str:
    text = json.dumps(agent.explain(), default=_as_json)
    if len(text) > EXPLANATION_LIMIT:
        raise AgentFailure(FaultKind.EXCEPTION, f"it is over {EXPLANATION_LIMIT:,} characters.")
    return text


def _as_json(value: Any) -> Json:
    if isinstance(value, set | frozenset):
        return sorted(value, key=repr)
    return value.tolist() if hasattr(value, "tolist") else repr(value)


def _counters(agent: Any) -> dict[str, float]:
    counters = {str(name): float(value) for name, value in agent.counters().items()}
    return {name: value for name, value in counters.items() if math.isfinite(value)}
