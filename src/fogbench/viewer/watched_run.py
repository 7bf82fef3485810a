"""A run file that is served while it may still be written, reviewed or made anew."""

import re
import threading
import time
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

from fogbench.core.errors import WorkError
from fogbench.core.text import at_home
from fogbench.loading.identity.digests import Stamp, stamp
from fogbench.report.chapter import Chapter, Contents
from fogbench.report.replays import Replays
from fogbench.report.site import contents_of
from fogbench.reviews.store import store_file
from fogbench.runs.store.reader import Run, StoredLineup
from fogbench.viewer.episode_index import EpisodeIndex
from fogbench.viewer.episode_query import Query, Rows

_REST = 4
"""After working out a changing run's figures, it rests for this many times as long."""


class _SharedRun(Run):
    """A run that threads read in turns, so that a replay need not wait for a long summary."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._turn = threading.RLock()
        self._closed = False
        self._database.execute("PRAGMA query_only = ON")

    def close(self) -> None:
        with self._turn:
            self._closed = True
            super().close()

    def each_lineup(self, *, superseded: bool = False) -> Iterator[StoredLineup]:
        with self._turn:
            return iter(list(super().each_lineup(superseded=superseded)))

    def _select(self, query: str, *values: object) -> list[Any]:
        with self._turn:
            if self._closed:
                raise WorkError(f"{self.path} was closed while it was being read. Try again.")
            return super()._select(query, *values)


class WatchedRun:
    """Gives a run's pages as they are now. Any thread may call it."""

    def __init__(self, path: Path, home: str, prefix: str) -> None:
        self.path, self.home, self.prefix = at_home(path), home, prefix
        self._opening, self._replaying = threading.Lock(), threading.RLock()
        self._summarising, self._indexing = threading.Lock(), threading.Lock()
        self._stamps = self._stamps_now()
        self._chapter = Chapter(_SharedRun(self.path), home, prefix, served=True)
        self._settings = self._chapter.run.note("settings")
        self._replays: tuple[Run, Replays] | None = None
        self._contents: tuple[Chapter, Contents] | None = None
        self._rested_at = 0.0
        self._index: EpisodeIndex | None = None
        if self._settings is not None:
            # The world and its judge may take seconds to load, which the first replay must not.
            self._replays_of(self._chapter).warm_up(self._chapter)

    def close(self) -> None:
        self._chapter.run.close()
        with self._replaying:
            if self._replays:
                self._replays[1].close()

    def chapter(self) -> Chapter:
        """The same object for as long as nothing has changed."""
        with self._opening:
            stamps, run = self._stamps_now(), self._chapter.run
            if stamps != self._stamps:
                same_file = stamps[0].inode == self._stamps[0].inode
                if not same_file or run.note("settings") != self._settings:
                    run = _SharedRun(self.path)
                    self._chapter.run.close()
                    self._settings = run.note("settings")
                self._chapter = Chapter(run, self.home, self.prefix, served=True)
                self._stamps = stamps
            return self._chapter

    def contents(self) -> Contents:
        with self._summarising:
            chapter, started = self.chapter(), time.monotonic()
            if self._contents is not None:
                made_from, contents = self._contents
                resting = made_from.run is chapter.run and started < self._rested_at
                if made_from is chapter or resting:
                    return contents
            problem = self._replays_of(chapter).problem if self._settings else ""
            contents = contents_of(chapter, problem)
            pages = {path: cache(page) for path, page in contents.pages.items()}
            self._contents = chapter, contents._replace(pages=pages)
            self._rested_at = started + (1 + _REST) * (time.monotonic() - started)
            return self._contents[1]

    def replay(self, replay_id: str) -> str | None:
        """The script of a replay, or None if the id is of no line-up of this run."""
        chapter = self.chapter()
        found = re.fullmatch(rf"{self.prefix}([0-9]{{1,18}})-([0-9]{{1,18}})", replay_id)
        lineup = found and chapter.by_lasting_id.get(int(found[1]))
        if not found or not lineup:
            return None

        def holds(other: StoredLineup, number: int) -> bool:
            return any(chapter.run.results(other, range(number, number + 1)))

        with self._replaying:
            return self._replays_of(chapter).script(chapter, lineup, int(found[2]), holds)

    def episodes(self, query: Query) -> Rows:
        with self._indexing:
            chapter = self.chapter()
            if self._index is None or not self._index.can_serve(chapter):
                self._index = EpisodeIndex(chapter.run)
            return query.answer(self._index.columns(chapter, self._stamps[1]))

    def _replays_of(self, chapter: Chapter) -> Replays:
        with self._replaying:
            if self._replays is None or self._replays[0] is not chapter.run:
                if self._replays:
                    self._replays[1].close()
                self._replays = chapter.run, Replays(chapter.settings)
            return self._replays[1]

    def _stamps_now(self) -> tuple[Stamp, Stamp]:
        return stamp(self.path), stamp(store_file(self.path))
