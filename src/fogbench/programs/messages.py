"""The lines that a program reads and writes. docs/programs.md describes them."""

import dataclasses
import json
import math
from collections.abc import Mapping
from enum import Enum
from functools import cached_property
from typing import Any

from fogbench.core.actions import ActionCodec
from fogbench.core.faults import InvalidAction
from fogbench.core.options import Json
from fogbench.core.text import printable, shortened
from fogbench.isolation.answers import read_json

_STRAY = "Standard output is for answers alone: print anything else on standard error."


def as_json(value: Any) -> Json:
    """An observation or a world's rules as JSON, with the names that they have in Python."""
    if isinstance(value, Enum):
        return value.name.lower()
    if value is None or isinstance(value, bool | int | str):
        return value
    if isinstance(value, float):
        return value if math.isfinite(value) else None
    if hasattr(value, "_asdict"):
        value = value._asdict()
    elif dataclasses.is_dataclass(value):
        shown = [field.name for field in dataclasses.fields(value) if field.repr]
        value = {name: getattr(value, name) for name in shown if not name.startswith("_")}
    if isinstance(value, Mapping):
        return {str(as_json(name)): as_json(item) for name, item in value.items()}
    if isinstance(value, set | frozenset):
        value = sorted(value, key=repr)
    if isinstance(value, tuple | list | range):
        return [as_json(item) for item in value]
    return value.tolist() if hasattr(value, "tolist") else str(value)


def observation_as_json(observation: Any) -> Json:
    """With the fields that a Python agent has worked out only when it reads them."""
    written = as_json(observation)
    if dataclasses.is_dataclass(observation):
        for name, member in vars(type(observation)).items():
            if isinstance(member, cached_property) and not name.startswith("_"):
                written[name] = as_json(getattr(observation, name))
    return written


def line(message: Mapping[str, Json]) -> bytes:
    return f"{json.dumps(message)}\n".encode()


def read_answer(answer: bytes, actions: ActionCodec[Any]) -> tuple[Any, Json]:
    """The action and its explanation. Raises `InvalidAction` for any other line."""
    text = answer.decode(errors="replace").strip().removeprefix("\N{BYTE ORDER MARK}")
    given: Json = text
    explanation = None
    if not text:
        raise InvalidAction(f"The program printed an empty line, which is no action. {_STRAY}")
    if text[0] in '{"':
        try:
            given = read_json(text)
        except ValueError as error:
            raise _stray(text, f"it is not JSON ({error}).") from None
    if isinstance(given, dict):
        if "action" not in given:
            raise _stray(text, 'it has no "action".')
        given, explanation = given["action"], given.get("explain")
    try:
        return actions.read(given), explanation
    except InvalidAction as error:
        raise _stray(text, error.message) from None


def too_many_lines(surplus: bytes) -> InvalidAction:
    text = _shown(surplus.decode(errors="replace").strip())
    return InvalidAction(
        f"The program printed more lines than it was asked for, such as {text}. "
        f"It must answer only `act`, with one line. {_STRAY}"
    )


def _stray(text: str, reason: str) -> InvalidAction:
    return InvalidAction(
        f"The program printed {_shown(text)} on standard output: {printable(reason)} {_STRAY}"
    )


def _shown(text: str) -> str:
    return repr(shortened(text, 100))
