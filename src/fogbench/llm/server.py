"""A model behind any OpenAI-compatible server. Many threads may ask it at once."""

import json
import os
import re
import threading
import time
import warnings
from collections.abc import Callable
from functools import partial
from typing import TypeVar

import requests
import urllib3

from fogbench.core.errors import HOW_TO_RESUME, InputError, WorkError
from fogbench.core.options import Json
from fogbench.core.text import shortened
from fogbench.llm.client import ModelError
from fogbench.llm.messages import BRIEF_TOKENS, Reply, Request, too_long
from fogbench.llm.responses import Failure, read_body, read_reply, unreadable
from fogbench.llm.settings import SHORTEST_SECRET, ModelSettings

_FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 120.0
_LARGEST_RESPONSE = 32_000_000
_MOST_CONNECTIONS = 1024
_FEWEST_REPLY_TOKENS = 256
_PASSING = (408, 409, 429)
_ABOUT_THE_REQUEST = (400, 413, 422)
_TOO_LONG = re.compile(r"context.{0,12}(length|size|window)|too long|too many tokens", re.I)
_FILTERED = re.compile(r"content.{0,12}(filter|policy)|invalid_prompt", re.I)

T = TypeVar("T")


class _Refusal(WorkError):
    """The server answered, and the same request would get the same answer."""

    def __init__(self, message: str, failure: Failure) -> None:
        super().__init__(message)
        self.failure = failure


class ServerModel:
    """`stopped` ends a pause between attempts, when the run stops."""

    def __init__(self, settings: ModelSettings, stopped: threading.Event) -> None:
        self._settings = settings
        self._stopped = stopped
        self._key = _read_key(settings)
        self._session = requests.Session()
        self._session.auth = self._authorise
        for scheme in ("http://", "https://"):
            adapter = requests.adapters.HTTPAdapter(pool_maxsize=_MOST_CONNECTIONS)
            self._session.mount(scheme, adapter)
        self._max_tokens = settings.reply_limit(settings.context)
        self._longest_prompt = settings.context - self._max_tokens
        self._limit_field = "max_tokens"
        self._successes = 0
        self.name = settings.model or self._only_model()

    def complete(self, request: Request, seed: int) -> Reply:
        if request.estimated_tokens() > self._longest_prompt:
            raise too_long()
        while True:
            field = self._limit_field
            limit = BRIEF_TOKENS if request.brief else self._max_tokens
            read = partial(read_reply, request=request, max_tokens=limit)
            try:
                reply = self._retrying("chat/completions", self._body(request, field, limit), read)
            except _Refusal as refusal:
                self._adapt(refusal, request, field, limit)
            else:
                _warn_if_shortened(request, reply)
                text, reasoning, model = map(self._without_key, reply[:3])
                return reply._replace(text=text, reasoning=reasoning, model=model or self.name)

    def _body(self, request: Request, limit_field: str, limit: int) -> dict[str, Json]:
        settings = self._settings
        body = {
            "model": self.name,
            "messages": [message._asdict() for message in request.messages],
            limit_field: limit,
            "temperature": settings.temperature,
            "reasoning_effort": settings.reasoning_effort,
            "response_format": _schema(request.choices) if request.choices else None,
            **json.loads(settings.extra or "{}"),
        }
        return {name: value for name, value in body.items() if value is not None}

    def _adapt(self, refusal: _Refusal, request: Request, field: str, limit: int) -> None:
        """Changes what we chose and the server refuses. What the user chose is never dropped."""
        complaint = f"{refusal.failure.code} {refusal.failure.message}"
        if refusal.failure.status not in _ABOUT_THE_REQUEST:
            raise refusal
        may_halve = self._settings.max_tokens is None and limit >= 2 * _FEWEST_REPLY_TOKENS
        if _TOO_LONG.search(complaint) or refusal.failure.status == 413:
            if not may_halve or limit < request.estimated_tokens():
                raise too_long()
        elif _FILTERED.search(complaint):
            raise ModelError(f"The server refused the prompt: {self._shown(complaint)}")
        elif "max_completion_tokens" in complaint and field == "max_tokens":
            self._limit_field = "max_completion_tokens"
            return
        elif not may_halve or not re.search(r"max_\w*tokens", complaint):
            raise refusal
        self._max_tokens = min(self._max_tokens, limit // 2)

    def _only_model(self) -> str:
        names = self._retrying("models", None, lambda body: [str(m["id"]) for m in body["data"]])
        if len(names) != 1:
            offered = shortened(", ".join(names), 300) or "none"
            raise InputError(
                f"Name a model, as in model=NAME. {self._settings.base_url} offers: {offered}."
            )
        return names[0]

    def _retrying(self, path: str, body: Json, read: Callable[[Json], T]) -> T:
        attempts = 0
        while True:
            answer = self._send(path, body)
            try:
                if not isinstance(answer, Failure):
                    result = read(answer)
                    self._successes += 1
                    return result
            except (AttributeError, LookupError, TypeError, ValueError, OverflowError):
                answer = unreadable()
            if _is_lasting(answer):
                raise self._refusal(answer)
            pause = max(_FIRST_PAUSE_SECONDS * 2 ** min(attempts, 10), answer.pause)
            attempts, successes = attempts + 1, self._successes
            if attempts > self._settings.retries or self._pause(pause):
                status = f"HTTP {answer.status}: " if answer.status else ""
                raise WorkError(
                    f"The model server at {self._settings.base_url} failed {attempts} time(s). "
                    f"{status}{self._shown(answer.message)} {_advice(answer)} {HOW_TO_RESUME}"
                )
            # A rate limit that lets other episodes through is a queue, and no failure.
            if answer.status == 429 and self._successes > successes:
                attempts = 0

    def _pause(self, seconds: float) -> bool:
        return self._stopped.wait(min(seconds, _LONGEST_PAUSE_SECONDS))

    def _send(self, path: str, body: Json) -> Json | Failure:
        seconds = self._settings.timeout
        deadline = time.monotonic() + seconds
        method, url = "GET" if body is None else "POST", f"{self._settings.base_url}/{path}"
        content = bytearray()
        try:
            with self._session.request(method, url, json=body, timeout=seconds, stream=True) as got:
                # A server that sends blanks to keep the connection open must not escape the limit.
                while chunk := got.raw.read1(2**16, decode_content=True):
                    content += chunk
                    if time.monotonic() > deadline:
                        raise requests.Timeout
                    if len(content) > _LARGEST_RESPONSE:
                        return unreadable()
                return read_body(got.status_code, got.headers, bytes(content))
        except (requests.Timeout, urllib3.exceptions.TimeoutError):
            return Failure(None, f"No reply came within timeout={seconds:g} seconds.")
        except (requests.RequestException, urllib3.exceptions.HTTPError) as error:
            return Failure(None, f"The connection failed ({type(error).__name__}).")

    def _authorise(self, request: requests.PreparedRequest) -> requests.PreparedRequest:
        request.headers["Authorization"] = f"Bearer {self._key or 'none'}"
        return request

    def _refusal(self, failure: Failure) -> _Refusal:
        if failure.status in (401, 403):
            fault = "is not accepted" if self._key else "is not set"
            remedy = f"The key in the environment variable {self._settings.key_variable} {fault}."
        elif failure.status in (402, 429):
            remedy = "Check the account's credits."
        elif failure.status in _ABOUT_THE_REQUEST:
            remedy = "Check the model's name and its options."
        else:
            remedy = "Check the model's name, and base_url, which usually ends in /v1."
        return _Refusal(
            f"The model server at {self._settings.base_url} refused the request "
            f"(HTTP {failure.status}). {remedy} It said: {self._shown(failure.message)} "
            f"{HOW_TO_RESUME}",
            failure,
        )

    def _shown(self, message: str) -> str:
        return shortened(" ".join(self._without_key(message).split()), 300)

    def _without_key(self, text: str) -> str:
        hidden = text.replace(self._key, "[key]") if len(self._key) >= SHORTEST_SECRET else text
        return hidden.encode(errors="replace").decode()


def _is_lasting(failure: Failure) -> bool:
    is_ours = failure.status is not None and failure.status < 500
    return (is_ours and failure.status not in _PASSING) or failure.code == "insufficient_quota"


def _advice(failure: Failure) -> str:
    if failure.status == 429:
        return "Lower --jobs, or raise retries."
    return "Check that it is running."


def _warn_if_shortened(request: Request, reply: Reply) -> None:
    """Ollama drops the start of a long prompt, and only its count of tokens shows that."""
    if 1_000 < reply.prompt_tokens < request.estimated_tokens() / 2.5:
        warnings.warn(
            "The model server counts far fewer tokens than it was sent, so it may be dropping "
            "part of each prompt. Raise the server's context, or set context to its size.",
            stacklevel=1,
        )


def _read_key(settings: ModelSettings) -> str:
    variable = settings.key_variable
    key = os.environ.get(variable, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{variable} holds characters that no key has. Set it again.")
    return key


def _schema(choices: tuple[str, ...]) -> dict[str, Json]:
    schema = {
        "type": "object",
        "properties": {"answer": {"type": "string", "enum": list(choices)}},
        "required": ["answer"],
        "additionalProperties": False,
    }
    named = {"name": "choice", "strict": True, "schema": schema}
    return {"type": "json_schema", "json_schema": named}
