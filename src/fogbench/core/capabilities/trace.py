"""`trace.py`: an episode in the format of the world's original program, for `play --trace`."""

from collections.abc import Iterable, Sequence
from typing import Any, Protocol

from fogbench.core.episode import Frame
from fogbench.core.spec import Capability


class Trace(Protocol):
    def trace_lines(self, world: Any, frames: Sequence[Frame]) -> Iterable[str]: ...


TRACE: Capability[Trace] = Capability("trace", "trace")
