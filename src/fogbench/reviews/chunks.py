"""A chunk is up to a hundred episodes of one line-up, which are judged and stored together."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import islice
from typing import Self, TypeAlias

from fogbench.core.capabilities.judge import Mistake
from fogbench.core.episode import Frame
from fogbench.core.errors import InputError
from fogbench.core.stepper import replay
from fogbench.core.world import Role
from fogbench.reviews.episode import Reviewer, open_reviewer
from fogbench.reviews.result import WorstMove
from fogbench.runs.store.database import explained_errors
from fogbench.runs.store.reader import Run, StoredLineup
from fogbench.runs.store.rows import Row, from_row

WORST_KEPT = 10
_EPISODES = 100


Totals: TypeAlias = list[float]
"""Of some mistakes: their number, their loss, and their loss in each of the other metrics."""


@dataclass
class ChunkFindings:
    """What the judge found in a chunk."""

    basis: str
    """That of the judge, which tells a rough one from the full one."""
    measured: bool
    """Whether the judge gives losses, and does not only count."""
    episodes: list[Totals]
    kinds: dict[str, Totals]
    worst: list[WorstMove]


@dataclass(frozen=True)
class Chunk:
    lineup: StoredLineup
    role: Role
    rows: Sequence[Row]

    def fingerprint(self) -> str:
        """Changes with anything that could change the findings, except the settings and code."""
        names = [agent.name for agent in self.lineup.agents.values()]
        played = [f"{row.number} {row.actions} {row.faults}" for row in self.rows]
        text = "\n".join([json.dumps([names, self.lineup.pairing]), *played])
        return hashlib.sha256(text.encode()).hexdigest()


def chunks_of(run: Run, lineup: StoredLineup, role: Role) -> Iterator[Chunk]:
    rows = run.rows(lineup)
    while chunk := list(islice(rows, _EPISODES)):
        yield Chunk(lineup, role, chunk)


def worst_of(moves: Iterable[WorstMove], reviewer: Reviewer) -> list[WorstMove]:
    """The worst first. Mistakes with the same words are given once."""
    distinct: dict[str, WorstMove] = {}
    for move in sorted(moves, key=reviewer.gravity):
        distinct.setdefault(move.words.rpartition(" Lost ")[0] or move.words, move)
    return list(distinct.values())[:WORST_KEPT]


class ChunkJudge:
    """Judges a run's chunks. It keeps a world open for as long as episodes are played in it."""

    def __init__(self, run: Run, *, wait: bool = True) -> None:
        self._run, self._wait = run, wait
        self._files = len(run.settings.files) or 1
        self._open = ExitStack()
        self._file = 0
        self.reviewer = self._open.enter_context(open_reviewer(run.settings, wait=wait))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        self._open.close()

    def findings(self, chunk: Chunk) -> ChunkFindings:
        judge = self.reviewer.judge
        found = ChunkFindings(judge.basis, judge.unit is not None, [], {}, [])
        by_kind = defaultdict(list)
        for row in chunk.rows:
            frames, mistakes = self._judge(chunk, row)
            found.episodes.append(self._totals(mistakes))
            for mistake in mistakes:
                by_kind[mistake.kind].append(mistake)
            if mistakes:
                worst = min(mistakes, key=self.reviewer.gravity)
                found.worst.append(self._in_words(chunk, row.number, frames, worst))
        found.kinds = {kind: self._totals(mistakes) for kind, mistakes in by_kind.items()}
        found.worst = worst_of(found.worst, self.reviewer)
        return found

    def _totals(self, mistakes: Sequence[Mistake]) -> Totals:
        totals = [len(mistakes), sum([mistake.loss or 0.0 for mistake in mistakes])]
        for metric in self.reviewer.judge.other_metrics:
            totals.append(sum([mistake.other_losses.get(metric, 0.0) for mistake in mistakes]))
        return totals

    def _judge(self, chunk: Chunk, row: Row) -> tuple[list[Frame], list[Mistake]]:
        run = self._run
        if row.number % self._files != self._file:
            self._open_file(row.number % self._files)
        with explained_errors(run.path):
            episode = from_row(row._replace(explanations=None, usage=None))
        seeds = run.seeds(chunk.lineup, row.number)
        frames = list(replay(run.settings.spec, self.reviewer.world, seeds, episode))
        return frames, self.reviewer.mistakes(frames, chunk.role, episode.faults)

    def _open_file(self, file: int) -> None:
        settings, before = self._run.settings, self.reviewer.judge
        self._open.close()
        self.reviewer = self._open.enter_context(open_reviewer(settings, file, wait=self._wait))
        if self.reviewer.judge.basis != before.basis:
            raise InputError(
                f"{settings.files[self._file]} is judged against {before.basis}, but "
                f"{settings.files[file]} against {self.reviewer.judge.basis}. Their losses cannot "
                "be added up, so evaluate them in two runs."
            )
        self._file = file

    def _in_words(
        self, chunk: Chunk, number: int, frames: list[Frame], mistake: Mistake
    ) -> WorstMove:
        describe, frame = self.reviewer.world.describe_action, frames[mistake.frame]
        return WorstMove(
            number,
            self.reviewer.step_of(mistake, frames),
            mistake.frame,
            describe(frame.actions[chunk.role]) if frame.actions else None,
            None if mistake.better is None else describe(mistake.better),
            mistake.loss,
            dict(mistake.other_losses),
            mistake.kind,
            self.reviewer.sentences(mistake),
            chunk.lineup.id,
            {role: agent.name for role, agent in chunk.lineup.agents.items()},
        )
