"""Many episodes at once in this process, for agents that spend their time waiting for a model.

Each episode has a thread, but the threads take turns: one hands over only while it waits for a
server. So worlds and agents need no locks, and no episode slows another's moves.
"""

import os
import threading
import time
from collections import defaultdict
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass, field, replace
from itertools import chain
from pathlib import Path
from queue import Empty, SimpleQueue

from fogbench.core.entrant import LoadedCode
from fogbench.core.errors import warn
from fogbench.llm.service import ModelService
from fogbench.loading.generators import rewound
from fogbench.loading.module_scope import Scope
from fogbench.runs.execute.batches import BatchPlayer, EpisodeBatch, Executor, PlayedBatch
from fogbench.runs.execute.local import GrowingExecutor, InProcess, Pool, local_executor

USUAL_AT_ONCE = 8
_SECONDS_ALONE = 1.5
"""By default the first episode starts alone, so that a wrong option costs just one request."""


def play_with_models(
    executor: Executor, run_file: Path | None, batches: Callable[[bool], Iterator[EpisodeBatch]]
) -> Generator[PlayedBatch, None, None]:
    """Plays `batches(True)`, which use a model, on threads. The executor then plays the others.

    Its number of jobs is taken as that of episodes at once, and may be far above that of cores.
    """
    at_once = 1 if isinstance(executor, InProcess) else None
    if isinstance(executor, Pool):
        at_once, executor = executor.jobs, local_executor(min(executor.jobs, os.cpu_count() or 1))
    elif not isinstance(executor, InProcess | GrowingExecutor):
        warn("Episodes with a model are played on this machine, which has its key and its replies.")
    yield from Threads(at_once, run_file).play(batches(True))
    if first := next(others := batches(False), None):
        yield from executor.play(chain([first], others))


@dataclass(frozen=True)
class Threads:
    """Plays `jobs` batches at once. The first error stops all, once open requests are answered."""

    jobs: int | None
    run_file: Path | None

    def play(self, batches: Iterator[EpisodeBatch]) -> Generator[PlayedBatch, None, None]:
        turns = Turns()
        with (
            closing(ModelService(self.run_file, turns.handed_over)) as models,
            closing(BatchPlayer(models)) as player,
        ):
            if self.jobs == 1:
                yield from map(player.play, batches)
                return
            with closing(_Workers(turns, models, player)) as workers:
                yield from self._share_out(batches, workers, models)

    def _share_out(
        self, batches: Iterator[EpisodeBatch], workers: "_Workers", models: ModelService
    ) -> Iterator[PlayedBatch]:
        first_error: BaseException | None = None
        alone_until = time.monotonic() + (0 if self.jobs else _SECONDS_ALONE)
        while True:
            most = 1 if time.monotonic() < alone_until else self.jobs or USUAL_AT_ONCE
            while not first_error and workers.busy < most and (batch := next(batches, None)):
                workers.start(batch)
            if not workers.busy:
                break
            result = workers.next_result()
            if isinstance(result, PlayedBatch):
                yield result
            elif result is not None:
                first_error = first_error or result
                models.stop()
        if first_error:
            raise first_error


class Turns:
    """The right to run worlds and agents, which one thread has at a time."""

    def __init__(self) -> None:
        self._lock = threading.Lock()
        self._holder: int | None = None

    @contextmanager
    def taken(self) -> Iterator[None]:
        self._take()
        try:
            yield
        finally:
            self._give_up()

    @contextmanager
    def handed_over(self) -> Iterator[None]:
        """Afterwards the agent finds its modules and the global generators as it left them."""
        if self._holder != threading.get_ident():  # It is a thread that an agent has started.
            yield
            return
        scope = Scope.active
        with rewound(None):
            self._give_up()
            try:
                yield
            finally:
                self._take()
                if scope is not None:
                    scope.activate()

    def _take(self) -> None:
        self._lock.acquire()
        self._holder = threading.get_ident()

    def _give_up(self) -> None:
        if Scope.active is not None:
            Scope.active.deactivate()
        self._holder = None
        self._lock.release()


@dataclass
class _Workers:
    """Daemon threads, so that Ctrl-C need not wait for a server."""

    turns: Turns
    models: ModelService
    shared_player: BatchPlayer
    """One world serves all threads, since it may have a process of its own."""
    busy: int = 0
    _threads: int = 0
    _batches: SimpleQueue[EpisodeBatch | None] = field(default_factory=SimpleQueue)
    _results: SimpleQueue[PlayedBatch | BaseException] = field(default_factory=SimpleQueue)

    def start(self, batch: EpisodeBatch) -> None:
        self.busy += 1
        self._batches.put(batch)
        if self.busy > self._threads:
            self._threads += 1
            threading.Thread(target=self._work, name="episode", daemon=True).start()

    def next_result(self) -> PlayedBatch | BaseException | None:
        """None if none comes soon."""
        try:
            result = self._results.get(timeout=0.1)
        except Empty:
            return None
        self.busy -= 1
        return result

    def close(self) -> None:
        for _ in range(self._threads):
            self._batches.put(None)

    def _work(self) -> None:
        # Each thread loads an agent's file anew, so that episodes do not share its globals.
        loaded: defaultdict[int, LoadedCode] = defaultdict(LoadedCode)
        for batch in iter(self._batches.get, None):
            entrants = {
                role: replace(entrant, loaded=loaded[id(entrant.loaded)])
                for role, entrant in batch.lineup.entrants.items()
            }
            batch = replace(batch, lineup=replace(batch.lineup, entrants=entrants))
            try:
                with self.turns.taken():
                    played = self._play(batch)
                self._results.put(played)
            except BaseException as error:
                self._results.put(error)

    def _play(self, batch: EpisodeBatch) -> PlayedBatch:
        if not batch.settings.files:
            return self.shared_player.play(batch)
        with closing(BatchPlayer(self.models)) as player:  # Each file makes another world.
            return player.play(batch)
