"""`trace.py`: an episode in the format of the world's original program, for `play --trace`."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from fogbench.core.capability import Capability
from fogbench.core.episode import Frame


class Trace(Protocol):
    def trace_lines(self, world: Any, frames: Sequence[Frame]) -> Iterable[str]: ...


TRACE: Capability[Trace] = Capability("trace", "trace", Trace)
