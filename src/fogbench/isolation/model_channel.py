"""An isolated agent's way to a language model: through the referee, with the network closed.

In place of an answer, the agent's process writes `["llm", request]`. The referee sends the model's
reply as its next message, and goes on waiting for the answer.
"""

import json
import os
import threading
from collections.abc import Callable
from typing import Any

from fogbench.core.options import Json
from fogbench.isolation.answers import ANSWER_BYTES, BrokenProtocol

ASKS_MODEL = b'["llm", '


class ModelChannel:
    """The agent's end. Its threads take turns."""

    def __init__(self, next_message: Callable[[], tuple[str, Any]], answers: int) -> None:
        self._next_message = next_message
        self._answers = answers
        self._lock = threading.Lock()

    def __call__(self, request: Json) -> Json:
        line = f"{json.dumps(['llm', request], default=lambda value: None)}\n".encode()
        if len(line) > ANSWER_BYTES:
            return {"error": f"The prompt is over {ANSWER_BYTES:,} bytes.", "too_long": True}
        with self._lock:
            while line:
                line = line[os.write(self._answers, line) :]
            return self._next_message()[1]


def read_model_request(line: bytes) -> Json:
    try:
        _, request = json.loads(line)
    except (ValueError, RecursionError):
        raise BrokenProtocol from None
    return request
