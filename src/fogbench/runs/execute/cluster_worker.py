"""What runs on a Dask worker."""

import multiprocessing
import os
import pickle
import threading
from concurrent.futures import BrokenExecutor
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from fogbench.core.world import Role
from fogbench.isolation.choose import obstacle
from fogbench.isolation.settings import TIERS, Isolation
from fogbench.runs.execute.batches import EpisodeBatch, PlayedBatch
from fogbench.runs.execute.file_transfer import Contents, FileBundle, unpack
from fogbench.runs.execute.local import play_in_worker, start_pool

_IDLE_SECONDS = 30
_pools: dict[tuple[int, str], Any] = {}


class Offer(NamedTuple):
    id: str
    isolation: Isolation | None
    bundles: set[str]
    """The keys of those that it already holds."""
    refusal: str | None = None


def make_offer(wanted: Isolation | None, dask_worker: Any) -> Offer:
    """Tells which bundles this worker holds, and offers the wanted tier or a stronger one."""
    offer = Offer(dask_worker.id, None, {held.name for held in _store(dask_worker).glob("*")})
    if wanted is None:
        return offer
    for tier in TIERS[TIERS.index(wanted.tier) :: -1]:
        if obstacle(tier) is None:
            return offer._replace(isolation=replace(wanted, tier=tier))
    refusal = f"does not offer the isolation tier {wanted.tier}: {obstacle(wanted.tier)}"
    return offer._replace(refusal=refusal)


def store(key: str, contents: Contents, dask_worker: Any) -> None:
    unpack(key, contents, _store(dask_worker))


def write_job(worker_id: str, batch: EpisodeBatch, bundles: dict[Role, FileBundle]) -> bytes:
    """Pickles a job, so that Dask's scheduler passes it on without importing Fogbench."""
    import cloudpickle

    hash_seed = os.environ.get("PYTHONHASHSEED", "0")
    return bytes(cloudpickle.dumps((worker_id, batch, bundles, hash_seed)))


def play_job(job: bytes) -> PlayedBatch:
    from distributed import get_worker

    worker = get_worker()
    worker_id, batch, bundles, hash_seed = pickle.loads(job)
    if worker.id != worker_id:
        raise ConnectionError("another worker has taken this address")
    entrants = {
        role: bundles[role].locate(entrant, _store(worker)) if role in bundles else entrant
        for role, entrant in batch.lineup.entrants.items()
    }
    return _play(replace(batch, lineup=replace(batch.lineup, entrants=entrants)), hash_seed)


def _play(batch: EpisodeBatch, hash_seed: str) -> PlayedBatch:
    """Plays the batch in a child process, as the local pool does. Each Dask thread has one."""
    key = (threading.get_ident(), hash_seed)
    if key not in _pools:
        # A daemon may have no children, lest they outlive it. These watch for its end.
        multiprocessing.current_process().daemon = False
        _pools[key] = start_pool(1, timeout=_IDLE_SECONDS, env={"PYTHONHASHSEED": hash_seed})
    try:
        played: PlayedBatch = _pools[key].submit(play_in_worker, batch).result()
    except BrokenExecutor:
        del _pools[key]
        raise
    return played


def _store(dask_worker: Any) -> Path:
    """Dask removes this folder with the worker."""
    return Path(dask_worker.local_directory, "fogbench")
