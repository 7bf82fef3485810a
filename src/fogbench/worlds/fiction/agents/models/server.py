"""A model behind any OpenAI-compatible server."""

import os
import re
import time
from collections.abc import Callable, Mapping, Sequence
from typing import Any, TypeVar
from urllib.parse import urlsplit

from fogbench.core.errors import HOW_TO_RESUME, InputError, WorkError, missing_extra
from fogbench.core.text import shortened
from fogbench.worlds.fiction.agents.models import Completion, PromptTooLong

KEY_VARIABLE = "OPENAI_API_KEY"
FIRST_PAUSE_SECONDS = 0.5
_LONGEST_PAUSE_SECONDS = 60.0
_REQUEST_SECONDS = 180.0
_BYTES_PER_TOKEN = 3
"""Fewer than in English, so as to err on the safe side."""
_PASSING = (408, 409, 429)
_TOO_LONG = re.compile(r"context.{0,12}(length|size|window)|too long|too many tokens", re.I)

T = TypeVar("T")


class ServerModel:
    def __init__(
        self, base_url: str, name: str | None, context: int, max_tokens: int, retries: int
    ) -> None:
        try:
            import openai
        except ImportError:
            raise missing_extra("llm", "The agent llm with a base_url") from None
        _check_address(base_url)
        self._url, self._retries = base_url, retries
        self._key = _read_key()
        # We retry by ourselves, to stop before the move's time is up and the agent gets the blame.
        self._client = openai.OpenAI(base_url=base_url, api_key=self._key or "none", max_retries=0)
        self._name = name
        self._prompt_limit = context - max_tokens
        self._extras: dict[str, Any] = {"temperature": 0, "max_tokens": max_tokens}
        self._constrains = True

    def fits(self, prompt: str) -> bool:
        return _estimate(prompt) <= self._prompt_limit

    def complete(self, prompt: str, answers: Sequence[str], deadline: float) -> Completion:
        import openai

        self._name = self._name or self._only_model(deadline)
        while True:
            request = {"model": self._name, "messages": [{"role": "user", "content": prompt}]}
            request |= self._extras | (_schema(answers) if answers and self._constrains else {})
            try:
                return self._retrying(self._chat, request, deadline)
            except openai.APIStatusError as error:
                if _TOO_LONG.search(error.message):
                    self._prompt_limit = _estimate(prompt) * 3 // 4
                    raise PromptTooLong from None
                if error.status_code not in (400, 422) or not self._simplify(
                    request, error.message
                ):
                    raise self._refusal(error) from None

    def _chat(self, request: dict[str, Any]) -> Completion:
        response = self._client.chat.completions.create(**request)
        text = response.choices[0].message.content or ""
        usage = getattr(response, "usage", None)
        return Completion(
            self._without_key(str(text)),
            int(getattr(usage, "prompt_tokens", None) or 0),
            int(getattr(usage, "completion_tokens", None) or 0),
        )

    def _only_model(self, deadline: float) -> str:
        import openai

        def served(request: dict[str, Any]) -> list[str]:
            return [model.id for model in self._client.models.list(**request).data]

        try:
            names = self._retrying(served, {}, deadline)
        except openai.APIStatusError as error:
            raise self._refusal(error) from None
        if len(names) != 1:
            offered = shortened(", ".join(names), 300) or "none"
            raise InputError(f"Name a model, as in llm,model=NAME. {self._url} offers: {offered}.")
        return names[0]

    def _retrying(
        self, call: Callable[[dict[str, Any]], T], request: dict[str, Any], deadline: float
    ) -> T:
        import openai

        attempts = 0
        while True:
            pause = min(FIRST_PAUSE_SECONDS * 2**attempts, _LONGEST_PAUSE_SECONDS)
            attempts += 1
            seconds = max(0.01, min(_REQUEST_SECONDS, deadline - time.monotonic()))
            try:
                return call({**request, "timeout": seconds})
            except openai.APIStatusError as error:
                if error.status_code < 500 and error.status_code not in _PASSING:
                    raise
                cause = f"HTTP {error.status_code}: {error.message}"
                pause = max(
                    pause, min(_pause_asked(error.response.headers), _LONGEST_PAUSE_SECONDS)
                )
            except openai.APIError as error:
                cause = error.message
            except (AttributeError, LookupError, TypeError, ValueError):
                cause = "Its answer is not in OpenAI's format."
            if attempts > self._retries or time.monotonic() + pause > deadline:
                raise WorkError(
                    f"The model server at {self._url} failed {attempts} time(s). "
                    f"{self._shown(cause)} Check that it is running. {HOW_TO_RESUME}"
                )
            time.sleep(pause)

    def _simplify(self, request: dict[str, Any], complaint: str) -> bool:
        """Servers differ in the parameters that they take. Gives up one, if any is left."""
        if "max_completion_tokens" in complaint and "max_tokens" in self._extras:
            self._extras["max_completion_tokens"] = self._extras.pop("max_tokens")
        elif "temperature" in complaint and "temperature" in self._extras:
            del self._extras["temperature"]
        elif "response_format" in request:
            self._constrains = False
        else:
            return False
        return True

    def _refusal(self, error: Any) -> WorkError:
        if error.status_code in (401, 403):
            fault = "is not accepted" if self._key else "is not set"
            remedy = f"The key in the environment variable {KEY_VARIABLE} {fault}."
        else:
            remedy = "Check the model's name, and base_url, which usually ends in /v1."
        return WorkError(
            f"The model server at {self._url} refused the request (HTTP {error.status_code}). "
            f"{remedy} It said: {self._shown(error.message)} {HOW_TO_RESUME}"
        )

    def _shown(self, message: str) -> str:
        return shortened(" ".join(self._without_key(message).split()), 300)

    def _without_key(self, text: str) -> str:
        # Local servers are often given a stand-in such as "1", which is no secret.
        return text.replace(self._key, "[key]") if len(self._key) >= 8 else text


def _pause_asked(headers: Mapping[str, str]) -> float:
    """In seconds. Some servers give a fraction, or only milliseconds."""
    for name, seconds in (("retry-after-ms", 0.001), ("retry-after", 1.0)):
        if re.fullmatch(r"[0-9]+(\.[0-9]+)?", asked := headers.get(name, "")):
            return float(asked) * seconds
    return 0.0


def _read_key() -> str:
    key = os.environ.get(KEY_VARIABLE, "").strip()
    if not (key.isascii() and key.isprintable()):
        raise InputError(f"{KEY_VARIABLE} holds characters that no key has. Set it again.")
    return key


def _check_address(base_url: str) -> None:
    try:
        parts = urlsplit(base_url)
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address:
        raise InputError("base_url must be an address such as http://localhost:8080/v1.")
    if parts.username or parts.password or parts.query:
        raise InputError(f"base_url is stored with the run, so put the key in {KEY_VARIABLE}.")


def _estimate(prompt: str) -> int:
    return len(prompt.encode()) // _BYTES_PER_TOKEN + 40


def _schema(answers: Sequence[str]) -> dict[str, Any]:
    schema = {
        "type": "object",
        "properties": {"answer": {"type": "string", "enum": list(answers)}},
        "required": ["answer"],
        "additionalProperties": False,
    }
    named = {"name": "choice", "strict": True, "schema": schema}
    return {"response_format": {"type": "json_schema", "json_schema": named}}
