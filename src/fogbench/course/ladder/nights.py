"""The standings that a run keeps from each night on which it changed."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any

from fogbench.core.world import Role
from fogbench.runs.store.reader import Run

_NIGHTS = "nights"
_BUDGET = "budget"


@dataclass(frozen=True)
class RoleChange:
    """A new version beside the last one, in one role, against the unchanged teams that both met."""

    opponents: int
    now_beats: Sequence[str]
    now_loses_to: Sequence[str]
    steps_before: float
    steps: float


@dataclass(frozen=True)
class Change:
    added: Sequence[str]
    edited: Sequence[str]
    removed: Sequence[str]
    roles: Mapping[Role, RoleChange]


@dataclass(frozen=True)
class Place:
    """One team on one night."""

    team: str
    content_hash: str
    version: int
    """Counted from 1."""
    builtin: bool
    rank: int
    wins: int
    games: int
    rating: int
    low: int
    high: int
    change: Change | None = None
    """Only on the night on which a new version first played."""


@dataclass(frozen=True)
class Night:
    number: int
    date: str
    budget: int | None
    games_per_pair: int
    anchors: Sequence[str]
    """The built-in agents whose ratings are fixed. With none, nights cannot be compared."""
    places: Sequence[Place]
    """Best first."""


def read_nights(run: Run, *, only_last: bool = False) -> list[Night]:
    count = run.note(_NIGHTS) or 0
    numbers = range(1, count + 1)[-1 if only_last else 0 :]
    written = (run.note(f"night {number}") for number in numbers)
    return [Night(**night | {"places": list(map(_place, night["places"]))}) for night in written]


def add_night(run: Run, night: Night) -> None:
    run.set_note(f"night {night.number}", asdict(night))
    run.set_note(_NIGHTS, night.number)


def stored_budget(run: Run) -> int | None:
    """The budget within which the run's pairs were chosen. None for a round robin."""
    budget: int | None = run.note(_BUDGET)
    return budget


def keep_budget(run: Run, budget: int | None) -> None:
    if not run.frozen and budget != stored_budget(run):
        run.set_note(_BUDGET, budget)


def _place(written: dict[str, Any]) -> Place:
    if change := written["change"]:
        roles = {role: RoleChange(**each) for role, each in change["roles"].items()}
        change = Change(**change | {"roles": roles})
    return Place(**written | {"change": change})
