"""Playing batches on the workers of a Dask cluster.

Each batch is pinned to a worker that has been checked and has been sent the batch's submissions.
If that worker goes, the batch is given to another.
"""

import threading
import time
import warnings
from collections import deque
from collections.abc import Callable, Generator, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from itertools import chain
from typing import Any, NamedTuple

from fogbench.core.errors import HOW_TO_RESUME, FogbenchError, InputError, WorkError, missing_extra
from fogbench.isolation.settings import Isolation
from fogbench.runs.execute import cluster_worker
from fogbench.runs.execute.batches import EpisodeBatch, PlayedBatch
from fogbench.runs.execute.file_transfer import FileBundle, FileSender
from fogbench.version import VERSION

CONNECT_SECONDS = 15
WAIT_FOR_WORKERS_SECONDS = 300
_QUIET_WAIT_SECONDS = 10
_ROLL_CALL_SECONDS = 1
_BATCHES_A_THREAD = 3
_ATTEMPTS = 4


@dataclass(frozen=True)
class Cluster:
    address: str

    def __post_init__(self) -> None:
        try:
            from distributed.comm.addressing import get_address_host_port
        except ImportError:
            raise missing_extra("cluster", "--scheduler") from None
        try:
            host, _ = get_address_host_port(self.address)
        except (ValueError, NotImplementedError):
            host = ""
        if not host:
            raise InputError(f"{self.address!r} is not a scheduler's address, tcp://HOST:PORT.")

    def play(self, batches: Iterator[EpisodeBatch]) -> Generator[PlayedBatch, None, None]:
        from distributed import Client

        first = next(batches, None)
        if first is None:
            return
        try:
            client: Any = Client(self.address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
        except (OSError, TypeError) as error:
            raise WorkError(
                f"No Dask scheduler answers at {self.address}: {error}. Start it, or check "
                "the address."
            ) from error
        with client:
            yield from _Dispatcher(client, first.settings.isolation).play(chain([first], batches))


@dataclass
class _Worker:
    address: str
    threads: int
    id: str
    isolation: Isolation | None
    bundles: set[str]
    running: dict[Any, "_Attempt"] = field(default_factory=dict)
    """By Dask's future."""


class _Attempt(NamedTuple):
    batch: EpisodeBatch
    number: int = 1


class _Dispatcher:
    def __init__(self, client: Any, isolation: Isolation | None) -> None:
        self._client = client
        self._isolation = isolation
        self._sender = FileSender()
        self._workers: dict[str, _Worker] = {}
        self._refused: dict[str, str] = {}
        self._again: deque[_Attempt] = deque()
        self._any_done = threading.Event()

    def play(self, batches: Iterator[EpisodeBatch]) -> Iterator[PlayedBatch]:
        attempts = map(_Attempt, batches)
        next_roll_call = 0.0
        while self._has_work(attempts):
            if time.monotonic() > next_roll_call or not self._workers:
                self._await_workers()
                next_roll_call = time.monotonic() + _ROLL_CALL_SECONDS
            self._hand_out(attempts)
            self._any_done.wait(_ROLL_CALL_SECONDS)
            self._any_done.clear()
            for worker in list(self._workers.values()):
                yield from self._collect(worker)

    def _has_work(self, attempts: Iterator[_Attempt]) -> bool:
        if not self._again and (upcoming := next(attempts, None)):
            self._again.append(upcoming)
        return bool(self._again) or any(worker.running for worker in self._workers.values())

    def _await_workers(self) -> None:
        started, warned = time.monotonic(), False
        while not self._roll_call():
            waited = time.monotonic() - started
            if waited > WAIT_FOR_WORKERS_SECONDS:
                raise WorkError(
                    f"The scheduler has had no worker for {waited:.0f} s. {HOW_TO_RESUME}"
                )
            if waited > _QUIET_WAIT_SECONDS and not warned:
                warnings.warn("The scheduler has no worker. Waiting for one.", stacklevel=1)
                warned = True
            time.sleep(0.2)

    def _roll_call(self) -> bool:
        """Takes on new workers and lets lost ones go. Says whether any can play."""
        try:
            present: dict[str, int] = self._client.nthreads()
        except Exception as error:
            raise WorkError(f"The scheduler no longer answers. {HOW_TO_RESUME}") from error
        for address in self._workers.keys() - present.keys():
            self._let_go(self._workers[address], "it was lost")
        for address in present.keys() - self._workers.keys() - self._refused.keys():
            with suppress(OSError):  # It has gone again.
                self._admit(address, present[address])
        if present and present.keys() <= self._refused.keys():
            address = min(present)
            raise WorkError(f"Every worker is refused. {address} {self._refused[address]}")
        return bool(self._workers)

    def _admit(self, address: str, threads: int) -> None:
        # Nested, so that it travels as code and runs whatever the worker has installed.
        def version() -> str | None:
            try:
                return str(__import__("fogbench").__version__)
            except ImportError:
                return None

        if (theirs := self._call(address, version)) != VERSION:
            has = f"Fogbench {theirs}" if theirs else "no Fogbench"
            refusal = f"has {has}, and this is {VERSION}. Install the same version there."
        else:
            offer = self._call(address, cluster_worker.make_offer, self._isolation)
            if (refusal := offer.refusal) is None:
                worker = _Worker(address, threads, offer.id, offer.isolation, offer.bundles)
                self._workers[address] = worker
                return
        self._refused[address] = refusal
        warnings.warn(f"The worker {address} is refused: it {refusal}", stacklevel=1)

    def _hand_out(self, attempts: Iterator[_Attempt]) -> None:
        while self._workers:
            worker = min(self._workers.values(), key=lambda w: len(w.running) / w.threads)
            if len(worker.running) >= _BATCHES_A_THREAD * worker.threads:
                return
            attempt = self._again.popleft() if self._again else next(attempts, None)
            if attempt is None:
                return
            bundles = self._sender.of(attempt.batch)
            try:
                self._deliver(worker, list(bundles.values()))
            except OSError as error:
                self._retry(attempt, worker, str(error))
                self._let_go(worker, str(error))
                continue
            settings = replace(attempt.batch.settings, isolation=worker.isolation)
            job = cluster_worker.write_job(
                worker.id, replace(attempt.batch, settings=settings), bundles
            )
            future = self._client.submit(
                cluster_worker.play_job, job, workers=[worker.address], pure=False
            )
            future.add_done_callback(lambda _: self._any_done.set())
            worker.running[future] = attempt

    def _deliver(self, worker: _Worker, bundles: list[FileBundle]) -> None:
        for bundle in bundles:
            if bundle.key not in worker.bundles:
                self._call(
                    worker.address, cluster_worker.store, bundle.key, self._sender.pack(bundle)
                )
                worker.bundles.add(bundle.key)

    def _collect(self, worker: _Worker) -> Iterator[PlayedBatch]:
        # Results come before errors, so that none is lost to one.
        done = [future for future in worker.running if future.done()]
        for future in sorted(done, key=lambda future: future.status != "finished"):
            try:
                played = future.result(timeout=CONNECT_SECONDS)
            except FogbenchError as error:
                raise WorkError(f"On the worker {worker.address}: {error}") from error
            except Exception as error:
                self._let_go(worker, f"{type(error).__name__}: {error}")
                return
            del worker.running[future]
            yield played

    def _let_go(self, worker: _Worker, cause: str) -> None:
        """If the worker is still there, the next roll call checks it afresh."""
        del self._workers[worker.address]
        for place, (future, attempt) in enumerate(worker.running.items()):
            future.release()
            if place < worker.threads:
                self._retry(attempt, worker, cause)
            else:
                self._again.append(attempt)

    def _retry(self, attempt: _Attempt, worker: _Worker, cause: str) -> None:
        if attempt.number == _ATTEMPTS:
            raise WorkError(
                f"The same episodes failed {_ATTEMPTS} times, last on the worker {worker.address} "
                f"({cause.splitlines()[0]}). If an agent crashes it, add --isolate. {HOW_TO_RESUME}"
            )
        self._again.append(attempt._replace(number=attempt.number + 1))

    def _call(self, address: str, function: Callable[..., Any], *arguments: object) -> Any:
        return self._client.run(function, *arguments, workers=[address])[address]
