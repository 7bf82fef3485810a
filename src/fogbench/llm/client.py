"""The agent's side of a language model. It holds no address and no key."""

from collections.abc import Callable, Mapping, Sequence

from fogbench.core.options import Json


class ModelError(Exception):
    """The model gave no answer to this prompt. Unless the agent catches it, it is a fault.

    `too_long` says that the prompt does not fit the model's context, so a shorter one may work.

    >>> fogbench.ModelError("The prompt is too long.", too_long=True).too_long
    True
    """

    def __init__(self, message: str, too_long: bool = False) -> None:
        super().__init__(message)
        self.too_long = too_long


class LanguageModel:
    """What an agent's constructor gets as `llm`, in a run that names a model.

    The referee sends each request, keeps the reply and counts the tokens. The wait is not charged
    to the move. `send` is the way to the referee, and a test can put a function in its place:

    >>> llm = fogbench.LanguageModel(lambda request: {"text": "forward"})
    >>> llm.ask("You feel a breeze. What now?")
    'forward'
    """

    def __init__(self, send: Callable[[Json], Json]) -> None:
        self._send = send

    def ask(
        self,
        prompt: str | Sequence[Mapping[str, str]],
        *,
        choices: Sequence[str] = (),
        brief: bool = False,
        purpose: str = "move",
    ) -> str:
        """Returns the model's answer, without its reasoning.

        Args:
            prompt: One message, or a conversation of `{"role": ..., "content": ...}`. The roles
                are `system`, `user` and `assistant`.
            choices: Under `constrain=true`, the answer is one of these.
            brief: Under `constrain=true`, the answer is ended after a sentence or two.
            purpose: Labels the call in replays.

        Raises:
            ModelError: The prompt is malformed, too long or refused.
        """
        messages = [{"role": "user", "content": prompt}] if isinstance(prompt, str) else prompt
        answer = self._send(
            {
                "messages": [dict(message) for message in messages],
                "choices": [str(choice) for choice in choices],
                "brief": bool(brief),
                "purpose": str(purpose),
            }
        )
        if "error" in answer:
            raise ModelError(answer["error"], answer["too_long"])
        return str(answer["text"])
