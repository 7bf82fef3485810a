"""The passages that two submissions share, as lines to show side by side."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fogbench.course.similarity.fingerprints import RUN, Source

_GAP = 3 * RUN
"""Matches that are at most this many tokens apart on both sides are one passage."""


class Excerpt(NamedTuple):
    file: str
    first: int
    last: int
    text: str
    """The lines from `first` to `last`."""

    def __str__(self) -> str:
        return f"{self.file}, lines {self.first} to {self.last}"


@dataclass
class _Match:
    """The first and the last matching run on each side, by the token at which they start."""

    first_a: int
    last_a: int
    first_b: int
    last_b: int


def shared_passages(
    a: Source, b: Source, fingerprints: NDArray[np.uint64]
) -> list[tuple[Excerpt, Excerpt]]:
    """Returns the passages in which both have these fingerprints, the longest first."""
    runs_a, runs_b = a.runs.tolist(), b.runs.tolist()
    first_in_b = dict(zip(reversed(runs_b), reversed(range(len(runs_b))), strict=True))
    matches: list[_Match] = []
    for place in np.flatnonzero(a.starts_of(fingerprints)).tolist():
        run, last = runs_a[place], matches[-1] if matches else None
        if last and place - last.last_a <= _GAP and a.files[place] == a.files[last.last_a]:
            ahead = runs_b[last.last_b + 1 : last.last_b + 1 + _GAP]
            other = last.last_b + 1 + ahead.index(run) if run in ahead else None
            if other and b.files[other] == b.files[last.last_b]:
                last.last_a, last.last_b = place, other
                continue
        matches.append(_Match(place, place, first_in_b[run], first_in_b[run]))
    matches.sort(key=lambda match: match.first_a - match.last_a)
    # A lone run is more likely an idiom than a passage.
    long = [match for match in matches if match.last_a - match.first_a >= RUN] or matches[:1]
    return [(_excerpt(a, m.first_a, m.last_a), _excerpt(b, m.first_b, m.last_b)) for m in long]


def _excerpt(source: Source, first_run: int, last_run: int) -> Excerpt:
    file = list(source.texts)[source.files[first_run]]
    first, last = int(source.lines[first_run]), int(source.lines[last_run + RUN - 1])
    return Excerpt(file, first, last, "\n".join(source.texts[file].split("\n")[first - 1 : last]))
