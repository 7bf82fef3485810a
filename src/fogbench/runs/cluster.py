"""Playing batches on the workers of a Dask cluster."""

from collections.abc import Generator, Iterator
from dataclasses import dataclass

from fogbench.core.errors import WorkError
from fogbench.runs.batches import Batch, PlayedBatch


@dataclass(frozen=True)
class Cluster:
    address: str

    def play(self, batches: Iterator[Batch]) -> Generator[PlayedBatch, None, None]:
        raise WorkError("This version cannot play on a cluster yet. Drop --scheduler.")
