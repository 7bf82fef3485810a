"""Language models: behind an OpenAI-compatible server, or in this process."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol


class Completion(NamedTuple):
    text: str
    prompt_tokens: int
    reply_tokens: int


class PromptTooLong(Exception):
    """A server's context is smaller than we took it to be. `fits` now knows better."""


class Model(Protocol):
    def fits(self, prompt: str) -> bool:
        """Whether the prompt and a reply fit the context."""

    def complete(self, prompt: str, answers: Sequence[str], deadline: float) -> Completion:
        """A reply, held to one of `answers` if there are any and the back end can.

        `deadline` is on the clock of `time.monotonic`. A failure raises `WorkError`.
        """
