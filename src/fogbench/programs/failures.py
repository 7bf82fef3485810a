"""Finding the cause of a failure in what a compiler or a program printed."""

import re

from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.text import shortened

_ERROR = re.compile(r"\berror\b|undefined reference|No such file|not found|not be started", re.I)
# A stack's frames, which are indented, may have these words in their names.
_CRASH = re.compile(r"^(\S.*)?(Exception|Error|ERROR|Assertion|panic|not be started)|what\(\):")
_OUT_OF_MEMORY = re.compile(r"OutOfMemoryError|bad_alloc|heap out of memory|MemoryError")
_LINES_SHOWN = 30
_LINE_LIMIT = 300


def build_failure(what_happened: str, output: str) -> AgentFailure:
    """A compiler's first error is the one to mend, so the start of its output is shown."""
    lines = _lines(output)
    cause = next(filter(_ERROR.search, lines), lines[-1] if lines else "")
    return _failure(FaultKind.LOAD, what_happened, cause, lines[:_LINES_SHOWN])


def crash(what_happened: str, output: str) -> AgentFailure:
    """A program says last why it ends."""
    lines = _lines(output)
    places = [place for place, line in enumerate(lines) if _CRASH.search(line)]
    cause = lines[places[-1]] if places else ""
    # A stack overflow is followed by a thousand frames.
    first = min([*places[-1:], len(lines) - _LINES_SHOWN])
    kind = FaultKind.MEMORY if _OUT_OF_MEMORY.search(cause) else FaultKind.EXIT
    return _failure(kind, what_happened, cause, lines[max(0, first) :][:_LINES_SHOWN])


def _failure(kind: FaultKind, what_happened: str, cause: str, lines: list[str]) -> AgentFailure:
    headline = f"{what_happened}: {cause.strip()}" if cause else f"{what_happened}."
    return AgentFailure(kind, "\n".join([headline, *([] if lines == [cause] else lines)]))


def _lines(output: str) -> list[str]:
    return [shortened(line, _LINE_LIMIT) for line in output.splitlines() if line.strip()]
