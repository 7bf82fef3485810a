"""`check.py`: a world's own tests of a submission, which `fogbench check` adds to the usual."""

from collections.abc import Callable
from contextlib import AbstractContextManager
from dataclasses import dataclass
from typing import Any, Protocol, TypeAlias

from fogbench.core.capability import Capability
from fogbench.core.entrant import Entrant
from fogbench.core.player import Player


@dataclass(frozen=True)
class Problem:
    """Something for which a submission is refused: one word for its kind, and a message.

    >>> fogbench.Problem("weights", "model.h5 is not an allowed format.").kind
    'weights'
    """

    kind: str
    message: str


@dataclass(frozen=True)
class Mark:
    """The marks that one part of a submission has earned.

    >>> fogbench.Mark("trigger", earned=0.5, out_of=1).earned
    0.5
    """

    part: str
    earned: float
    out_of: float
    built_in: bool = False
    """The submission leaves this part to Fogbench's own code."""


@dataclass(frozen=True)
class Findings:
    """All that a world's own `check` found in a submission.

    >>> fogbench.Findings(marks=(fogbench.Mark("trigger", 1, 1),)).problems
    ()
    """

    problems: tuple[Problem, ...] = ()
    marks: tuple[Mark, ...] = ()
    notes: tuple[str, ...] = ()
    """Worth knowing, but no reason to refuse the submission."""


OpenPlayer: TypeAlias = Callable[[Entrant], AbstractContextManager[Player]]
"""Gives a player for an entrant, isolated if the entrant is."""


class Checker(Protocol):
    def check(self, entrant: Entrant, options: Any, open_player: OpenPlayer) -> Findings:
        """Tests a submission. A long test may also take `progress(done, total)`, as a keyword."""


CHECK: Capability[Checker] = Capability("check", "checker", Checker)
