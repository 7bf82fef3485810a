"""`export.py`: built-in agents as submissions that play without Fogbench."""

from collections.abc import Callable, Mapping
from typing import Protocol

from fogbench.core.capability import Capability


class Exporter(Protocol):
    AGENTS: Mapping[str, Callable[[], Mapping[str, bytes]]]
    """For each agent that can be exported, its files by their paths in the submission."""


EXPORT: Capability[Exporter] = Capability("export", "agent to export", Exporter)
