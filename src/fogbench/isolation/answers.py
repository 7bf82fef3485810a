"""Reading what an agent's process sends. It may be anything, so it is never unpickled."""

import json
import math
import re
import traceback
from collections.abc import Mapping
from pathlib import Path

from fogbench.core.errors import InputError
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.options import Json
from fogbench.core.text import printable, shortened
from fogbench.loading.scripts import script_text

ANSWER_BYTES = 1_000_000
_DEEPEST = 100
_MESSAGE_LIMIT = 10_000
_MOST_COUNTERS = 100
_DUMPED_FRAME = re.compile(r'^  File "(.*)", line (\d{1,9}) in (.*)$', re.MULTILINE)


class BrokenProtocol(AgentFailure):
    def __init__(self) -> None:
        message = "The agent's process sent something that is not an answer."
        super().__init__(FaultKind.INVALID_ACTION, message)


def read_answer(line: bytes) -> Json:
    """The value in `[null, value]`. `[kind, message]` is raised as the agent's failure."""
    try:
        kind, value = read_json(line.decode())
        failed = None if kind is None else FaultKind(kind)
    except (ValueError, TypeError):
        raise BrokenProtocol from None
    if failed:
        raise AgentFailure(failed, shortened(printable(str(value)), _MESSAGE_LIMIT))
    return value


def read_json(text: str) -> Json:
    """A value that is safe to store and show. Raises `ValueError` for anything else."""
    try:
        value = _decode(text)
        if len(text) <= _DEEPEST or not _is_too_deep(value):
            return value
    except RecursionError:
        pass
    raise ValueError("it is nested too deeply")


def read_counters(value: Json) -> dict[str, float]:
    counters = list(value.items())[:_MOST_COUNTERS] if isinstance(value, dict) else []
    return {shortened(printable(name)): count for name, count in counters if type(count) is float}


def read_stack(dump: bytes, originals: Mapping[str, Path]) -> traceback.StackSummary:
    """The main thread's frames in the agent's own files, from what `faulthandler` wrote.

    `originals` gives each of those files by the path of its copy. No other file is ever read.
    """
    # It writes the main thread last, the innermost frame first, and only ASCII.
    main_thread = dump.decode(errors="replace").rpartition("(most recent call first):")[2]
    copies = {copy.encode("ascii", "backslashreplace").decode(): copy for copy in originals}
    frames = [
        (copies[file], int(line), printable(name), _line(originals[copies[file]], int(line)))
        for file, line, name in _DUMPED_FRAME.findall(main_thread)[:_DEEPEST]
        if file in copies
    ]
    return traceback.StackSummary.from_list(frames[::-1])


def _line(file: Path, number: int) -> str:
    try:
        return shortened(printable(script_text(file).split("\n")[number - 1].strip()), 200)
    except (InputError, IndexError):
        return ""


def _finite(text: str) -> float | str:
    return number if math.isfinite(number := float(text)) else text


_decode = json.JSONDecoder(parse_float=_finite, parse_constant=str).decode


def _is_too_deep(value: Json) -> bool:
    """Whether the value is nested so deeply that storing or showing it would overflow the stack."""
    level = [value]
    for _ in range(_DEEPEST):
        level = [
            inner
            for outer in level
            if isinstance(outer, list | dict)
            for inner in (outer.values() if isinstance(outer, dict) else outer)
        ]
    return bool(level)
