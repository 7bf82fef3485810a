"""A request to a model and its reply, as the referee holds them."""

from typing import NamedTuple, Protocol

from fogbench.core.options import Json
from fogbench.llm.client import ModelError

BRIEF_TOKENS = 48
"""The length of a brief answer."""
_ROLES = ("system", "user", "assistant")
_BYTES_PER_TOKEN = 3
"""Fewer than in English, so as to err on the safe side."""
_TOKENS_PER_MESSAGE = 6


class Message(NamedTuple):
    role: str
    content: str


class Request(NamedTuple):
    messages: tuple[Message, ...]
    choices: tuple[str, ...] = ()
    """If there are any, the answer is held to one of them."""
    brief: bool = False

    def estimated_tokens(self) -> int:
        return sum(estimate_tokens(text) + _TOKENS_PER_MESSAGE for _, text in self.messages)


class Reply(NamedTuple):
    text: str
    reasoning: str = ""
    model: str = ""
    """The name that the server gave, which may differ from the one that was asked for."""
    prompt_tokens: int = 0
    reply_tokens: int = 0
    reasoning_tokens: int = 0
    """Part of `reply_tokens`."""
    cached_tokens: int = 0
    """Part of `prompt_tokens`."""
    cut_off_at: int | None = None
    """The `max_tokens` under which the reply was cut off, if it was."""


class Backend(Protocol):
    """A model behind a server, or in this process."""

    name: str

    def complete(self, request: Request, seed: int) -> Reply:
        """Raises `ModelError` if the prompt is to blame, and `WorkError` for any other failure."""


def estimate_tokens(text: str) -> int:
    return len(text.encode()) // _BYTES_PER_TOKEN


def too_long() -> ModelError:
    return ModelError("The prompt does not fit the model's context.", too_long=True)


def read_request(sent: Json, constrain: bool) -> tuple[Request, str]:
    """Checks what an agent sent, which may be anything. Returns the request and its purpose."""
    try:
        messages = tuple(Message(each["role"], _text(each["content"])) for each in sent["messages"])
        if not messages or any(message.role not in _ROLES for message in messages):
            raise ValueError
        choices, purpose = tuple(map(_text, sent["choices"])), _text(sent["purpose"])
        held = Request(messages, choices, bool(sent["brief"]))
    except (TypeError, KeyError, ValueError):
        raise ModelError(
            "A prompt is text, or a list of messages. Each message has text as its content, "
            f"and one of these roles: {', '.join(_ROLES)}."
        ) from None
    return held if constrain else Request(messages), purpose


def _text(value: Json) -> str:
    if not isinstance(value, str):
        raise TypeError
    # Half of a surrogate pair cannot be sent or stored.
    return value.encode(errors="replace").decode()
