"""`check.py`: a world's own tests of a submission, which `fogbench check` adds to the usual."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from fogbench.core.entrants import Entrant
from fogbench.core.player import Player
from fogbench.core.spec import Capability


@dataclass(frozen=True)
class Problem:
    kind: str
    message: str


@dataclass(frozen=True)
class Mark:
    """The marks that one part of a submission has earned."""

    part: str
    earned: float
    out_of: float


@dataclass(frozen=True)
class Findings:
    problems: tuple[Problem, ...] = ()
    marks: tuple[Mark, ...] = ()
    notes: tuple[str, ...] = ()
    """Worth knowing, but no reason to refuse the submission."""


OpenPlayer: TypeAlias = Callable[[Entrant], AbstractContextManager[Player]]
"""Gives a player for an entrant, isolated if the entrant is."""


class Checker(Protocol):
    def check(self, entrant: Entrant, options: Any, open_player: OpenPlayer) -> Findings: ...


CHECK: Capability[Checker] = Capability("check", "checker")
