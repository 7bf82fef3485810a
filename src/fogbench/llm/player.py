"""The referee's side of an agent's model: it answers the agent's requests, and records them."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from fogbench.core.agent import Briefing
from fogbench.core.entrant import Entrant
from fogbench.core.errors import FogbenchError, WorkError
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.options import Json
from fogbench.core.player import Footprint, Player, Usage
from fogbench.core.text import shortened
from fogbench.llm.client import ModelError
from fogbench.llm.entrants import name_without
from fogbench.llm.messages import Message, Reply, Request, read_request
from fogbench.llm.service import ModelService
from fogbench.llm.settings import read_settings

CALLS_PER_MOVE = 100
"""Waiting is free, so without this an agent that asks in a loop would never be stopped."""
_COUNTED = ("prompt_tokens", "reply_tokens", "reasoning_tokens", "cached_tokens")
_LONG_REPETITION = 4_000


class _Interrupt(BaseException):
    """Not an `Exception`, so that an agent that retries on any error lets it through."""


class ModelPlayer(Player):
    """Another player, with a model at its agent's service. Without `service` it has its own."""

    def __init__(self, player: Player, entrant: Entrant, service: ModelService | None) -> None:
        self.name, self.planner = player.name, player.planner
        self.episodes_per_process = player.episodes_per_process
        self._player = player
        self._entrant = entrant
        self._settings = read_settings(entrant.model or {})
        self._owns_service = service is None
        self._service = service or ModelService()
        self._counts: Counter[str] = Counter()
        self._calls_left: int | None = None
        """None between moves."""

    def begin(self, briefing: Briefing) -> None:
        self._seed = briefing.seed
        self._counts = Counter()
        self._times_asked: Counter[int] = Counter()
        self._calls: list[Json] = []
        self._last_prompts: dict[str, tuple[Message, ...]] = {}
        self._stop: FogbenchError | AgentFailure | None = None
        self._has_moved = False
        with self._may_ask():
            self._player.begin(briefing._replace(llm=self._answer))

    def act(self, observation: Any) -> Any:
        # What the constructor asked is shown with the first move.
        self._calls = [] if self._has_moved else self._calls
        self._has_moved = True
        with self._may_ask():
            return self._player.act(observation)

    def explain(self) -> Json:
        own = self._player.explain()
        if not self._calls:
            return own
        if isinstance(own, dict) and "calls" not in own:
            return {**own, "calls": self._calls}
        return {"calls": self._calls} if own is None else {"explanation": own, "calls": self._calls}

    def ask(self, question: Callable[[Any, Any], Json], argument: Any) -> Json:
        with self._may_ask():
            return self._player.ask(question, argument)

    def tell_result(self, outcome: str, total: float) -> None:
        self._player.tell_result(outcome, total)

    def footprint(self) -> Footprint | None:
        return self._player.footprint()

    def end(self) -> Usage:
        usage = self._player.end()
        counts: dict[str, float] = {name: self._counts[name] for name in ("model_calls", *_COUNTED)}
        if self._settings.has_prices:
            paid = (self._counts[f"{kind}_tokens"] for kind in ("prompt", "cached", "reply"))
            counts["model_cost"] = self._settings.cost(*paid)
        if self._settings.cut_off == "error":
            counts["cut_off_replies"] = self._counts["cut_off_replies"]
        # The referee's counts come last, so that an agent cannot give others under their names.
        return replace(usage, counters={**usage.counters, **counts})

    def close(self) -> None:
        self._player.close()
        if self._owns_service:
            self._service.close()

    @contextmanager
    def _may_ask(self) -> Iterator[None]:
        """A dead server or a cap stops the run, whatever the agent has made of the error."""
        self._calls_left = CALLS_PER_MOVE
        try:
            yield
        except (Exception, _Interrupt):
            if self._stop is None:
                raise
        finally:
            self._calls_left = None
        if self._stop is not None:
            raise self._stop

    def _answer(self, sent: Json) -> Json:
        """Answers what `LanguageModel` sends."""
        try:
            return {"text": self._reply_to(sent).text}
        except ModelError as error:
            return {"error": str(error), "too_long": error.too_long}
        except (FogbenchError, AgentFailure) as error:
            self._stop = error
            raise _Interrupt from None

    def _reply_to(self, sent: Json) -> Reply:
        if self._calls_left is None:
            raise ModelError("Only the constructor and act() may ask the model.")
        if self._stop is not None:
            raise self._stop
        self._calls_left -= 1
        if self._calls_left < 0:
            message = f"It asked the model more than {CALLS_PER_MOVE} times in one move."
            raise AgentFailure(FaultKind.TIMEOUT, message)
        request, purpose = read_request(sent, self._settings.constrains)
        self._times_asked[hash(request)] += 1
        asker = name_without(self._entrant.name, ["max_tokens"])
        occasion = asker, self._seed, self._times_asked[hash(request)]
        reply = self._service.answer(self._settings, request, occasion)
        self._record(shortened(purpose), request, reply)
        if reply.cut_off_at is not None:
            self._counts["cut_off_replies"] += 1
            raise self._cut_off(reply, reply.cut_off_at)
        return reply

    def _record(self, purpose: str, request: Request, reply: Reply) -> None:
        tokens = {name: getattr(reply, name) for name in _COUNTED}
        self._counts.update(tokens, model_calls=1)
        prompt = _news(request.messages, self._last_prompts.get(purpose, ()))
        self._last_prompts[purpose] = request.messages
        said = {"reply": reply.text, "reasoning": reply.reasoning, "model": reply.model}
        self._calls.append({"purpose": purpose, "prompt": prompt, **said, **tokens})

    def _cut_off(self, reply: Reply, max_tokens: int) -> Exception:
        cause = f"The model's reply was cut off, with max_tokens={max_tokens}."
        if self._settings.cut_off == "error":
            return ModelError(cause)
        remedy = "Raise max_tokens, or lower reasoning_effort."
        if reply.reply_tokens < 0.9 * max_tokens:
            remedy += (
                f" It ended after only {reply.reply_tokens:,} tokens, so the server's context may "
                "be full: raise that, or set context to its size."
            )
        return WorkError(
            f"{cause} The episode of {self._entrant.name} is not scored. {remedy} If the model "
            "never ends its reply, cut_off=error counts that against the agent. With --out, no "
            "finished reply is paid for again."
        )


def _news(messages: tuple[Message, ...], before: tuple[Message, ...]) -> str:
    """The part of a prompt that is new. A history that is stored whole at each step grows fast."""
    same = _shared_length(messages[:-1], before)
    if same and messages[same].role == "assistant" and same < len(messages) - 1:
        same += 1
    text, earlier = (
        "\n\n".join(content if role == "user" else f"[{role}] {content}" for role, content in part)
        for part in (messages[same:], before[same:])
    )
    repeated = text.rfind("\n", 0, _shared_length(text, earlier))
    if repeated < _LONG_REPETITION:
        return text
    return f"[{repeated:,} characters as in the last such prompt]{text[repeated:]}"


def _shared_length(one: Sequence[object], other: Sequence[object]) -> int:
    differences = (place for place, (a, b) in enumerate(zip(one, other, strict=False)) if a != b)
    return next(differences, min(len(one), len(other)))
