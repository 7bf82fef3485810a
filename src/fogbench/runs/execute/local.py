"""Where batches are played: in this process, or on all of the machine's cores."""

import os
import shutil
import signal
import sys
import threading
import time
from collections.abc import Generator, Iterator
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Future, wait
from contextlib import closing, contextmanager
from dataclasses import dataclass
from itertools import chain, islice
from multiprocessing.util import Finalize
from pickle import PicklingError
from typing import Any

from fogbench.core.errors import HOW_TO_RESUME, InputError, WorkError
from fogbench.isolation.process import SandboxLost
from fogbench.loading.leftovers import adopt_orphans, collect_orphans, end_leftovers
from fogbench.loading.scratch import scratch_folder
from fogbench.runs.execute.batches import BatchPlayer, EpisodeBatch, Executor, PlayedBatch

MAX_JOBS = 1024
_SECONDS_BEFORE_POOL = 1.5
_POOL_RESTARTS = 3


def local_executor(jobs: int | None) -> Executor:
    """`jobs` processes or, for None, this one at first and then all cores if the run is long."""
    if jobs is None:
        return GrowingExecutor()
    if not 1 <= jobs <= MAX_JOBS:
        raise InputError(f"jobs cannot be {jobs}. It must be from 1 to {MAX_JOBS:,}.")
    return InProcess() if jobs == 1 else Pool(jobs)


class InProcess:
    def play(self, batches: Iterator[EpisodeBatch]) -> Generator[PlayedBatch, None, None]:
        with closing(BatchPlayer()) as player:
            yield from (_play(player, batch) for batch in batches)


class GrowingExecutor:
    """Starts in this process, and moves to all cores if the run turns out to be long."""

    def play(self, batches: Iterator[EpisodeBatch]) -> Generator[PlayedBatch, None, None]:
        deadline = time.monotonic() + _SECONDS_BEFORE_POOL
        with closing(InProcess().play(batches)) as played:
            for batch in played:
                yield batch
                # A debugger can follow only this process.
                if time.monotonic() > deadline and sys.gettrace() is None:
                    break
        if upcoming := next(batches, None):
            from loky import cpu_count

            yield from local_executor(cpu_count()).play(chain([upcoming], batches))


@dataclass(frozen=True)
class Pool:
    """Fresh worker processes, never forks. The batches of a killed worker are played again."""

    jobs: int

    def play(self, batches: Iterator[EpisodeBatch]) -> Generator[PlayedBatch, None, None]:
        unfinished: list[EpisodeBatch] = []
        restarts = 0
        while restarts <= _POOL_RESTARTS:
            retried = list(unfinished)
            try:
                yield from self._play(batches, unfinished)
                return
            except BrokenExecutor:
                stuck = any(batch in unfinished for batch in retried)
                restarts = restarts + 1 if stuck else 1
        raise WorkError(
            "A worker process died again and again. If an agent crashes it, add --isolate, "
            f"which makes that the agent's fault. {HOW_TO_RESUME}"
        )

    def _play(
        self, batches: Iterator[EpisodeBatch], unfinished: list[EpisodeBatch]
    ) -> Iterator[PlayedBatch]:
        # Workers that are killed, with all under them, cannot remove their agents' folders.
        scratch = scratch_folder()
        pool = start_pool(self.jobs, env={"TMPDIR": str(scratch)})
        running: dict[Future[PlayedBatch], EpisodeBatch] = {}
        try:
            while True:
                unfinished += islice(batches, 2 * self.jobs - len(unfinished))
                if not unfinished:
                    return
                for batch in unfinished[len(running) :]:
                    with _ctrl_c_held_back():
                        running[pool.submit(play_in_worker, batch)] = batch
                done, _ = wait(running, return_when=FIRST_COMPLETED)
                # Results come before errors, so that none is lost to one.
                for future in sorted(done, key=lambda future: future.exception() is not None):
                    try:
                        played = future.result()
                    except PicklingError:
                        # The class holds something, such as a connection, that exists only here.
                        (played,) = InProcess().play(iter([running[future]]))
                    unfinished.remove(running.pop(future))
                    yield played
        finally:
            pool.shutdown(kill_workers=bool(unfinished))
            shutil.rmtree(scratch, ignore_errors=True)


@contextmanager
def _ctrl_c_held_back() -> Iterator[None]:
    """A worker that is started here inherits this, and so prints no traceback while it loads."""
    if sys.platform == "win32":
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, {signal.SIGINT})
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


_worker_player = BatchPlayer()


def start_pool(jobs: int, **settings: object) -> Any:
    """Processes that end when this one does, however it ends."""
    from loky import ProcessPoolExecutor

    return ProcessPoolExecutor(jobs, initializer=_start_worker, initargs=(os.getpid(),), **settings)


def play_in_worker(batch: EpisodeBatch) -> PlayedBatch:
    return _play(_worker_player, batch)


def _play(player: BatchPlayer, batch: EpisodeBatch) -> PlayedBatch:
    try:
        return player.play(batch)
    except SandboxLost:
        return player.play(batch)
    finally:
        collect_orphans()


def _start_worker(referee_id: int) -> None:
    # The referee answers Ctrl-C, and ends its workers itself.
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    adopt_orphans()
    # This runs as the worker ends, before it waits for its children and its threads.
    Finalize(None, end_leftovers, args=(0,), exitpriority=0)
    threading.Thread(target=_exit_after, args=(referee_id,), daemon=True).start()


def _exit_after(referee_id: int) -> None:
    import psutil

    try:
        referee = psutil.Process(referee_id)
        while referee.is_running() and referee.status() != psutil.STATUS_ZOMBIE:
            time.sleep(0.2)
    finally:
        os._exit(1)
