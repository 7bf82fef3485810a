"""Reusing the memory of returned arrays once the caller has dropped them."""

import math
import weakref
from collections import deque
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from fogbench.core.capabilities.vector import Array

_SMALL_BYTES = 128 * 1024
"""The allocator keeps blocks up to this size."""
_KEPT = 3
"""A training loop holds the last step's arrays, and perhaps those before, while it steps."""


class Recycler:
    def __init__(self, shape: tuple[int, ...], dtype: DTypeLike) -> None:
        self._shape, self._dtype = shape, np.dtype(dtype)
        self._bytes = math.prod(shape) * self._dtype.itemsize
        self._lent: deque[tuple[weakref.ref[Array], memoryview]] = deque(maxlen=_KEPT)

    def __reduce__(self) -> tuple[Any, ...]:
        return Recycler, (self._shape, self._dtype)

    def empty(self) -> Array:
        if self._bytes <= _SMALL_BYTES:
            return np.empty(self._shape, self._dtype)
        memory = self._free_memory()
        # Its base is no array, so every view and tensor made from it keeps this one alive.
        array = np.frombuffer(memory, self._dtype)
        self._lent.append((weakref.ref(array), memory))
        return array.reshape(self._shape)

    def _free_memory(self) -> memoryview:
        for index, (holder, memory) in enumerate(self._lent):
            if holder() is None:
                del self._lent[index]
                return memory
        return np.empty(self._bytes, np.uint8).data
