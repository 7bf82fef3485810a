"""All of a run's episodes as columns in memory, so that a million sort and filter at once."""

from array import array
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from itertools import count, islice

import numpy as np
from numpy.typing import NDArray

from fogbench.core.entrant import MCP_CLIENT
from fogbench.report.chapter import Chapter
from fogbench.reviews.whole_run import stored_losses
from fogbench.runs.store.reader import Run, StoredLineup

NO_FAULT = "none"
_BATCH = 2_000


@dataclass(frozen=True, eq=False)
class Columns:
    """One entry in each array for each episode. A column of words holds places in its list."""

    chapter: Chapter
    lineup: NDArray[np.intp]
    """Places in `chapter.lineups`."""
    number: NDArray[np.int64]
    values: Mapping[str, NDArray[np.float64]]
    """By a column's name. NaN stands for a missing value."""
    words: Mapping[str, Sequence[str]]
    """For each column of words, in alphabetical order."""
    measures: Sequence[str]
    """The names of the columns of figures."""

    @property
    def agents(self) -> list[str]:
        return sorted(
            {name for role in self.chapter.settings.spec.roles for name in self.words[role]}
        )


@dataclass
class _Read:
    """Which of a line-up's episodes have been read. They are stored nearly in order."""

    below: int = 0
    ahead: set[int] = field(default_factory=set)

    def add(self, numbers: Iterable[int]) -> None:
        self.ahead.update(numbers)
        start = below = self.below
        while below in self.ahead:
            below += 1
        self.below = below
        self.ahead.difference_update(range(start, below))


class EpisodeIndex:
    """Reads each episode once, however often the run grows."""

    def __init__(self, run: Run) -> None:
        self.run = run
        self._metrics = list(dict.fromkeys(["return", *run.settings.spec.headline, "steps"]))
        self._read: defaultdict[int, _Read] = defaultdict(_Read)
        self._lineups, self._numbers = array("q"), array("q")
        self._values = {name: array("d") for name in (*self._metrics, "outcome", "fault")}
        self._codes = {
            name: defaultdict[str, int](count().__next__) for name in ("outcome", "fault")
        }
        self._losses: NDArray[np.float64] = np.zeros(0)
        self._review: Hashable = None
        self._columns: Columns | None = None

    def can_serve(self, chapter: Chapter) -> bool:
        """No if an episode that it has read may have changed, as an MCP client's does in play."""
        if self._columns is not None and self._columns.chapter is chapter:
            return True
        agents = (agent for lineup in chapter.lineups for agent in lineup.agents.values())
        return self.run is chapter.run and all(a.content_hash != MCP_CLIENT for a in agents)

    def columns(self, chapter: Chapter, review: Hashable) -> Columns:
        """`review` is any value that changes when the run's review does."""
        if self._columns is None or self._columns.chapter is not chapter:
            for lineup in chapter.lineups:
                self._catch_up(lineup)
            if review != self._review:
                self._losses, self._review = self._read_losses(chapter), review
            self._columns = self._current(chapter)
        return self._columns

    def _catch_up(self, lineup: StoredLineup) -> None:
        read, values = self._read[lineup.id], self._values
        if read.below + len(read.ahead) == self.run.played(lineup):
            return
        outcomes, faults = self._codes["outcome"], self._codes["fault"]
        results = self.run.results(lineup, range(read.below, lineup.planned))
        while batch := list(islice(results, _BATCH)):
            new = [r for r in batch if r.number >= read.below and r.number not in read.ahead]
            numbers = [result.number for result in new]
            read.add(numbers)
            self._lineups.extend([lineup.id] * len(new))
            self._numbers.extend(numbers)
            values["outcome"].extend([outcomes[result.outcome] for result in new])
            values["fault"].extend(
                [faults[r.faults[0].kind if r.faults else NO_FAULT] for r in new]
            )
            for name in self._metrics:
                values[name].extend([result.metrics.get(name, np.nan) for result in new])

    def _read_losses(self, chapter: Chapter) -> NDArray[np.float64]:
        found = stored_losses(self.run, chapter.lineups, chapter.settings.scored_role)
        episodes = zip(self._lineups, self._numbers, strict=True)
        return np.fromiter((found.get(id_, {}).get(n, np.nan) for id_, n in episodes), float)

    def _current(self, chapter: Chapter) -> Columns:
        """The columns without the episodes of line-ups that have been superseded."""
        lineups, ids = chapter.lineups, np.array(self._lineups)
        place_of = np.full(max([0, *self._read]) + 1, -1)
        place_of[[lineup.id for lineup in lineups]] = range(len(lineups))
        kept = place_of[ids] >= 0
        places, numbers = place_of[ids[kept]], np.array(self._numbers)[kept]
        values = {name: np.array(column)[kept] for name, column in self._values.items()}
        values["episode"] = np.array([*map(chapter.first_number, lineups)], float)[places] + numbers
        measures = list(self._metrics)
        if not np.isnan(self._losses).all():
            unjudged = np.full(len(ids) - len(self._losses), np.nan)
            values["loss"] = np.concatenate([self._losses, unjudged])[kept]
            measures.append("loss")

        listed = {name: list(codes) for name, codes in self._codes.items()}
        for role in chapter.settings.spec.roles:
            listed[role], values[role] = [each.agents[role].name for each in lineups], places
        words = {name: sorted(set(found)) for name, found in listed.items()}
        for name, found in listed.items():
            ranks = {word: rank for rank, word in enumerate(words[name])}
            values[name] = np.array([ranks[word] for word in found], float)[
                values[name].astype(int)
            ]
        return Columns(chapter, places, numbers, values, words, measures)
