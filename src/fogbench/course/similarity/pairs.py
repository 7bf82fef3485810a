"""`similar`: the pairs of submissions whose own code is alike."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from importlib.resources import files
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from fogbench.core.errors import InputError
from fogbench.core.options import Json
from fogbench.core.progress import Progress
from fogbench.core.spec import WorldSpec
from fogbench.core.text import at_home
from fogbench.course.intake.teams import Intake
from fogbench.course.similarity.fingerprints import NO_RUN, RUN, Source, read_source
from fogbench.course.similarity.passages import Excerpt, shared_passages
from fogbench.loading.archives import Refusal, is_archive, open_archive
from fogbench.loading.content_hash import submission_files
from fogbench.loading.scratch import scratch_folder
from fogbench.loading.submissions import listed

CAUTION = (
    "Shared code is no proof of copying: a common source, a teammate or a tool explains it too. "
    "Read the passages before you conclude anything."
)
LEAST_SHARE = 0.45
_LEAST_TOKENS = 40
"""Less shared code than this, some five lines, is not worth a look."""
_LARGEST_GROUP = 3
"""Even in a tiny class, code that only so many teams share is not the class's."""

Fingerprints = NDArray[np.uint64]


@dataclass(frozen=True)
class _Team:
    name: str
    source: Source
    fingerprints: Fingerprints
    """Sorted, and without those that are discounted."""
    is_own: NDArray[np.bool_]
    """For each token."""


@dataclass(frozen=True)
class SimilarPair:
    a: str
    b: str
    share: float
    """Of the smaller submission's own code."""
    identical: bool
    _sources: tuple[Source, Source]
    _shared: Fingerprints

    @cached_property
    def passages(self) -> list[tuple[Excerpt, Excerpt]]:
        return shared_passages(*self._sources, self._shared)

    def to_json(self) -> dict[str, Json]:
        places = [
            {
                side: {"file": e.file, "lines": [e.first, e.last]}
                for side, e in zip("ab", passage, strict=True)
            }
            for passage in self.passages
        ]
        figures = {"share": round(self.share, 3), "identical": self.identical}
        return {"a": self.a, "b": self.b, **figures, "passages": places}


@dataclass(frozen=True)
class Similarity:
    compared: int
    pairs: Sequence[SimilarPair]
    """The most alike first."""
    notices: Sequence[str]

    def to_json(self) -> dict[str, Json]:
        pairs = [pair.to_json() for pair in self.pairs]
        return {"compared": self.compared, "pairs": pairs, "notices": list(self.notices)}


def find_similar(
    spec: WorldSpec,
    intake: Intake,
    given: Sequence[Path] = (),
    least_share: float = LEAST_SHARE,
    progress: Progress | None = None,
) -> Similarity:
    """Compares every two teams. `given` holds what the course gave them. No code is run."""
    discounted = [_read_given(path).runs for path in [*_starters(spec), *given]]
    discounted += (read_source([file], file.parent).runs for file in intake.beside_teams)
    sources, entrants = {}, {entrant.name: entrant for entrant in intake.entrants}
    for done, (name, entrant) in enumerate(entrants.items(), 1):
        if entrant.file:
            sources[name] = read_source(entrant.files(), entrant.file.parent)
        if progress:
            progress(done, len(entrants))
    common = _common(list(sources.values()))
    left_out = np.unique(np.concatenate([*discounted, common]))
    teams = [_team(name, source, left_out) for name, source in sources.items()]
    pairs = []
    for a, b in _candidates(teams, least_share):
        shared = np.intersect1d(a.fingerprints, b.fingerprints, assume_unique=True)
        smaller = min(a, b, key=lambda team: team.is_own.sum())
        matched = (smaller.source.covered_by(shared) & smaller.is_own).sum()
        if matched >= max(_LEAST_TOKENS, least_share * smaller.is_own.sum()):
            share = float(matched / smaller.is_own.sum())
            identical = entrants[a.name].content_hash == entrants[b.name].content_hash
            pairs.append(
                SimilarPair(a.name, b.name, share, identical, (a.source, b.source), shared)
            )
    pairs.sort(key=lambda pair: (-pair.share, not pair.identical))
    return Similarity(len(teams), pairs, list(_notices(intake, teams)))


def _starters(spec: WorldSpec) -> set[Path]:
    """The folders that `fogbench new` copies from, in every language."""
    roots = Path(str(files(spec.package))), Path(str(files("fogbench"))) / "programs"
    return {folder for root in roots for folder in root.glob("starter*") if folder.is_dir()}


def _read_given(path: Path) -> Source:
    path = at_home(path)
    if not path.exists():
        raise InputError(f"{path}: there is no such file or folder. Check the path.")
    folder = path
    if path.is_file() and is_archive(path.name):
        folder = scratch_folder()
        try:
            with open_archive(path) as archive:
                archive.extract(archive.members, folder)
        except Refusal as refusal:
            raise InputError(f"{path} is refused: {refusal}.") from None
    source = read_source(submission_files(folder) if folder.is_dir() else [path], folder.parent)
    if not source.texts:
        raise InputError(f"{path} holds no source code that can be read. Check the path.")
    return source


def _common(sources: Sequence[Source]) -> Fingerprints:
    """Returns the fingerprints that most of the class has."""
    each = [np.zeros(0, dtype=np.uint64), *(np.unique(source.runs) for source in sources)]
    fingerprints, teams = np.unique(np.concatenate(each), return_counts=True)
    most = max(len(sources) // 2, min(_LARGEST_GROUP, len(sources) - 1), 2)
    return fingerprints[teams > most]


def _team(name: str, source: Source, left_out: Fingerprints) -> _Team:
    fingerprints = np.unique(source.runs[~source.starts_of(left_out) & (source.runs != NO_RUN)])
    is_own = source.covered_by(fingerprints) & ~source.covered_by(left_out)
    return _Team(name, source, fingerprints, is_own)


def _candidates(teams: Sequence[_Team], least_share: float) -> Iterator[tuple[_Team, _Team]]:
    """Yields the pairs with enough fingerprints in common to cover that share."""
    from scipy.sparse import csr_array, triu

    sizes = [len(team.fingerprints) for team in teams]
    if not any(sizes):
        return
    _, columns = np.unique(np.concatenate([t.fingerprints for t in teams]), return_inverse=True)
    has = csr_array((np.ones(len(columns)), (np.repeat(np.arange(len(teams)), sizes), columns)))
    in_common = triu(has @ has.T, k=1).tocoo()
    for a, b, count in sorted(zip(in_common.row, in_common.col, in_common.data, strict=True)):
        # In a passage, there is a fingerprint for nearly every token.
        if count * RUN / 4 >= least_share * min(sizes[a], sizes[b]):
            yield teams[a], teams[b]


def _notices(intake: Intake, teams: Sequence[_Team]) -> Iterator[str]:
    remarks = {
        "Not compared, because the upload is refused": [
            e.name for e in intake.entrants if not e.file
        ],
        "Too little code of their own to compare, beyond what was given or what most teams share": [
            team.name for team in teams if team.is_own.sum() < _LEAST_TOKENS
        ],
        "Not compared, because they are over 500 KB or are not text": [
            f"{team.name}/{file}" for team in teams for file in team.source.unread
        ],
    }
    return (f"{words}: {listed(names)}." for words, names in remarks.items() if names)
