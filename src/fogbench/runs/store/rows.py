"""An episode as a row of a run file."""

import json
import zlib
from dataclasses import asdict
from typing import NamedTuple

from fogbench.core.episode import Episode
from fogbench.core.faults import Fault, FaultKind
from fogbench.core.player import Usage
from fogbench.core.world import Role

_compact = json.JSONEncoder(separators=(",", ":"), check_circular=False).encode


class Row(NamedTuple):
    number: int
    outcome: str
    steps: int
    metrics: str
    faults: str | None
    usage: str | None
    actions: str
    explanations: bytes | None


def to_row(number: int, episode: Episode) -> Row:
    faults, usage, explanations = episode.faults, episode.usage, episode.explanations
    return Row(
        number,
        episode.outcome,
        episode.steps,
        _compact(episode.metrics),
        _compact([asdict(fault) for fault in faults]) if faults else None,
        _compact({role: _stored(used) for role, used in usage.items()}) if usage else None,
        _compact(episode.actions),
        zlib.compress(_compact(explanations).encode()) if explanations else None,
    )


def _stored(used: Usage) -> dict[str, object]:
    return {name: value for name, value in vars(used).items() if name != "missing_files"}


def from_row(row: Row) -> Episode:
    return Episode(
        row.outcome,
        row.steps,
        json.loads(row.metrics),
        read_faults(row.faults),
        json.loads(row.actions),
        json.loads(zlib.decompress(row.explanations)) if row.explanations else {},
        read_usage(row.usage),
    )


def read_faults(column: str | None) -> tuple[Fault, ...]:
    if column is None:
        return ()
    return tuple(
        Fault(fault["role"], FaultKind(fault["kind"]), fault["step"], fault["message"])
        for fault in json.loads(column)
    )


def read_usage(column: str | None) -> dict[Role, Usage]:
    return {role: Usage(**used) for role, used in json.loads(column or "{}").items()}
