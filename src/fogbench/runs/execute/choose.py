"""Choosing where episodes are played: on this machine or on a cluster."""

from fogbench.core.errors import InputError
from fogbench.runs.execute.batches import Executor
from fogbench.runs.execute.local import local_executor


def choose_executor(jobs: int | Executor | None, scheduler: str | None = None) -> Executor:
    """The executor given, the cluster of the Dask scheduler at this address, or this machine."""
    if isinstance(jobs, Executor):
        return jobs
    if scheduler is None:
        return local_executor(jobs)
    if jobs is not None:
        raise InputError("On a cluster the workers decide how many play at once: drop --jobs.")
    from fogbench.runs.execute.cluster import Cluster

    return Cluster(scheduler)
