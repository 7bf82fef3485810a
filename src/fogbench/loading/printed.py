"""Keeping what an agent in this process prints. It is shown at once as well."""

from collections.abc import Iterable
from contextvars import ContextVar
from typing import Any, TextIO

from fogbench.core.text import printable

OUTPUT_KEPT = 10_000


class Printed:
    """The end of what one agent printed in one episode."""

    def __init__(self) -> None:
        self._text = ""
        self._count = 0

    def add(self, text: str) -> None:
        self._count += len(text)
        self._text = (self._text + text)[-OUTPUT_KEPT:]

    def text(self) -> str:
        left_out = self._count - len(self._text)
        return f"[{left_out:,} characters left out]\n" * bool(left_out) + printable(self._text)


PRINTED: ContextVar[Printed | None] = ContextVar("printed", default=None)
"""That of the agent whose code is running."""


class Tee:
    """A stream that also feeds `PRINTED`."""

    def __init__(self, stream: TextIO) -> None:
        self._stream = stream

    def write(self, text: str) -> int:
        count = self._stream.write(text)
        if (printed := PRINTED.get()) is not None:
            printed.add(text)
        return count

    def writelines(self, lines: Iterable[str]) -> None:
        self.write("".join(lines))

    def close(self) -> None:
        """The stream is not the agent's to close."""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._stream, name)
