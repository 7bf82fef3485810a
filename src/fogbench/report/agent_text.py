"""What an agent's own code wrote, put in the form in which pages show it."""

import re

_TRACEBACK = "\nTraceback (most recent call last):\n"
_OUTPUT_LIMIT = 20_000


def crash_first(message: str) -> str:
    """A fault's message with its traceback turned round, so the line that crashed comes first."""
    cause, found, stack = message.rpartition(_TRACEBACK)
    if not found:
        return message
    # The marks under a line of code point nowhere once that line is wrapped.
    stack = re.sub(r"(?m)^ *[~^]+ *$\n?", "", stack)
    frames = [frame.rstrip("\n") for frame in re.split(r'(?m)^(?=  File ")', stack) if frame]
    *callers, crash = frames or [""]
    return "\n".join([cause, crash, *["Called from:"] * bool(callers), *reversed(callers)])


def both_ends(output: str) -> str:
    """What an agent printed, less the middle if it is long."""
    if len(output) <= _OUTPUT_LIMIT:
        return output
    half, left_out = _OUTPUT_LIMIT // 2, len(output) - _OUTPUT_LIMIT
    return f"{output[:half]}\n[{left_out:,} characters left out]\n{output[-half:]}"
