"""Sharing a batch of worlds among threads.

Numba's own thread pools are not safe across a fork, or from two threads at once.
"""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor, wait
from itertools import pairwise
from typing import Any, TypeVar

import numba

T = TypeVar("T")

WORLDS_PER_THREAD = 32_768
"""With fewer, waking a thread takes a good part of the time that it saves."""


class Threads:
    def __init__(self, size: int, count: int | None, seats: int = 1) -> None:
        """The `seats` rows of one episode stay together."""
        if count is None:
            cores: int = vars(numba.config)["NUMBA_NUM_THREADS"]
            count = min(cores, size // WORLDS_PER_THREAD)
        count = max(1, min(count, size // seats))
        edges = [size // seats * number // count * seats for number in range(count + 1)]
        self._parts = [range(low, high) for low, high in pairwise(edges)]
        self._pool: ThreadPoolExecutor | None = None
        self._pool_process = 0

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_pool": None}

    def run(self, work: Callable[[range], T]) -> list[T]:
        own, *others = self._parts
        if not others:
            return [work(own)]
        if self._pool is None or self._pool_process != os.getpid():
            self._pool = ThreadPoolExecutor(len(others), "fogbench vector")
            self._pool_process = os.getpid()
        futures = [self._pool.submit(work, part) for part in others]
        try:
            result = work(own)
        finally:
            wait(futures)
        return [result, *(future.result() for future in futures)]

    def close(self) -> None:
        if self._pool is not None:
            self._pool.shutdown(wait=False)
            self._pool = None
