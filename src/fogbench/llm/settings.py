"""A model's options, as in `llm,base_url=URL` and `--llm base_url=URL`."""

import dataclasses
import json
import re
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from inspect import Parameter, Signature, signature
from typing import Any, TypeVar
from urllib.parse import urlsplit

from fogbench.core.errors import InputError
from fogbench.core.options import (
    SWITCH,
    Json,
    Kind,
    number,
    one_of,
    option,
    read_options,
    whole_number,
)

USUAL_MAX_TOKENS = 16_384
SHORTEST_SECRET = 8
"""Local servers are often given a stand-in for a key, such as "1", which is no secret."""
_MONEY_OPTIONS = ("cost_cap", "prompt_price", "cached_price", "reply_price")
NO_PART_OF_PLAY = ("retries", "timeout", "key_variable", "token_cap", *_MONEY_OPTIONS)
"""These change no move, so a run can be resumed with other values."""

Maker = TypeVar("Maker", bound=Callable[..., object])


def _read_address(value: Any) -> str:
    """No error repeats the value, since it may hold a key."""
    try:
        parts = urlsplit(str(value))
        is_address = parts.scheme in ("http", "https") and parts.hostname and parts.port != 0
    except ValueError:
        is_address = False
    if not is_address:
        raise InputError("base_url must be an address such as http://localhost:8080/v1.")
    if parts.username or parts.password or parts.query:
        raise InputError("base_url is stored with the run, so put the key in OPENAI_API_KEY.")
    return str(value).rstrip("/").removesuffix("/chat/completions")


def _read_variable(value: Any) -> str:
    if not re.fullmatch(r"[A-Z_][A-Z0-9_]*", str(value)):
        raise InputError("key_variable is the name of an environment variable, in capitals.")
    return str(value)


def _read_fields(value: Any) -> str:
    """Kept as text, so that settings can be hashed."""
    fields = json.loads(value) if isinstance(value, str) else value
    if not isinstance(fields, Mapping):
        raise TypeError
    if taken := sorted(fields.keys() & {"model", "messages", "stream", "max_tokens"}):
        raise InputError(f"extra cannot hold {taken[0]!r}, which Fogbench sets itself.")
    return json.dumps(dict(fields), sort_keys=True, allow_nan=False)


_TEXT = Kind("text", str)
_ADDRESS = Kind("an address", _read_address)
_VARIABLE = Kind("a variable's name", _read_variable)
_FIELDS = Kind("""a JSON object, quoted for the shell, as in 'extra={"seed": 1}'""", _read_fields)
_TOKENS = whole_number(1, 10**15)
_MONEY = number(0, 10**9)


@dataclass(frozen=True, kw_only=True)
class ModelSettings:
    base_url: str | None = option(None, _ADDRESS, "A server. Without one, the model runs here.")
    model: str | None = option(None, _TEXT, "A name on the server or on Hugging Face, or a folder.")
    context: int = option(131_072, _TOKENS, "The most tokens for a prompt and its reply.")
    max_tokens: int | None = option(None, _TOKENS, "The longest reply, with its reasoning.")
    cut_off: str = option("stop", one_of("stop", "error"), "What a longer reply leads to.")
    temperature: float | None = option(None, number(0, 100), "By default, the server's own.")
    reasoning_effort: str | None = option(None, _TEXT, "Such as low, medium or high.")
    extra: str | None = option(None, _FIELDS, "More fields for each request.")
    constrain: bool | None = option(None, SWITCH, "Holds each answer to the listed choices.")
    timeout: float = option(600.0, number(0.001, 86_400), "A request's time limit, in seconds.")
    retries: int = option(5, whole_number(0, 10**7), "How often a failed request is sent again.")
    key_variable: str = option("OPENAI_API_KEY", _VARIABLE, "The variable that holds the key.")
    token_cap: int | None = option(None, _TOKENS, "Stops the run after so many tokens.")
    cost_cap: float | None = option(None, _MONEY, "Stops the run after so much money.")
    prompt_price: float | None = option(None, _MONEY, "For a million tokens of prompts.")
    cached_price: float | None = option(None, _MONEY, "For a million that the server had cached.")
    reply_price: float | None = option(None, _MONEY, "For a million tokens of replies.")

    def __post_init__(self) -> None:
        if not self.has_prices and any(getattr(self, name) is not None for name in _MONEY_OPTIONS):
            raise InputError(
                "To count money, give both prompt_price and reply_price, each for a million tokens."
            )
        if self.base_url is None and (self.reasoning_effort or self.extra):
            raise InputError("reasoning_effort and extra are sent to a server: add base_url.")
        if (self.max_tokens or 0) >= self.context:
            raise InputError(
                f"max_tokens={self.max_tokens} leaves no room for a prompt in a context of "
                f"{self.context:,} tokens. Raise context, or lower max_tokens."
            )

    @property
    def constrains(self) -> bool:
        """A model in this process is usually small and slow, so by default it is constrained."""
        return self.base_url is None if self.constrain is None else self.constrain

    @property
    def has_prices(self) -> bool:
        return self.prompt_price is not None and self.reply_price is not None

    def reply_limit(self, context: int) -> int:
        return self.max_tokens or max(1, min(USUAL_MAX_TOKENS, context // 4))

    def cost(self, prompt_tokens: int, cached_tokens: int, reply_tokens: int) -> float:
        prompt_price = self.prompt_price or 0
        cached_price = prompt_price if self.cached_price is None else self.cached_price
        prompt = (prompt_tokens - cached_tokens) * prompt_price + cached_tokens * cached_price
        return (prompt + reply_tokens * (self.reply_price or 0)) / 1e6


MODEL_OPTIONS = {field.name: field for field in dataclasses.fields(ModelSettings)}


def read_settings(given: Mapping[str, Json]) -> ModelSettings:
    """Raises `InputError` for an unknown option or a bad value. None stands for the default."""
    return read_options(ModelSettings, given, "option of a model:")


def with_options_of(*classes: type) -> Callable[[Maker], Maker]:
    """Adds these classes' options to a built-in agent's signature, by which options are checked.

    The agent never gets those of `ModelSettings`: the referee takes them, and hands over `llm`.
    """

    def keywords(of: type) -> list[Parameter]:
        return [p for p in signature(of).parameters.values() if p.kind is p.KEYWORD_ONLY]

    def extend(maker: Maker) -> Maker:
        own = [p for p in signature(maker).parameters.values() if p.kind is not p.VAR_KEYWORD]
        added = [parameter for each in classes for parameter in keywords(each)]
        maker.__signature__ = Signature([*own, *added])  # type: ignore[attr-defined]
        return maker

    return extend
