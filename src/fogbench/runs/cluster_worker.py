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
from fogbench.isolation.settings import TIERS, Isolation, obstacle
from fogbench.runs.batches import Batch, PlayedBatch
from fogbench.runs.executors import play_in_worker, start_pool
from fogbench.runs.parcels import Contents, Parcel, unpack

_IDLE_SECONDS = 30
_pools: dict[tuple[int, str], Any] = {}


class Offer(NamedTuple):
    id: str
    isolation: Isolation | None
    parcels: set[str]
    """The keys of those that it already holds."""
    refusal: str | None = None


def make_offer(wanted: Isolation | None, dask_worker: Any) -> Offer:
    """The tier that is wanted or, failing that, a stronger one."""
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


def write_job(worker_id: str, batch: Batch, parcels: dict[Role, Parcel]) -> bytes:
    """As bytes, which Dask's scheduler passes on without looking inside."""
    import cloudpickle

    hash_seed = os.environ.get("PYTHONHASHSEED", "0")
    return bytes(cloudpickle.dumps((worker_id, batch, parcels, hash_seed)))


def play_job(job: bytes) -> PlayedBatch:
    from distributed import get_worker

    worker = get_worker()
    worker_id, batch, parcels, hash_seed = pickle.loads(job)
    if worker.id != worker_id:
        raise ConnectionError("another worker has taken this address")
    entrants = {
        role: parcels[role].locate(entrant, _store(worker)) if role in parcels else entrant
        for role, entrant in batch.lineup.entrants.items()
    }
    return _play(replace(batch, lineup=replace(batch.lineup, entrants=entrants)), hash_seed)


def _play(batch: Batch, hash_seed: str) -> PlayedBatch:
    """In a process for each of Dask's threads, so that all is as it is in the local pool."""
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
