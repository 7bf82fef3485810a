"""What the worlds' kernels share: how they are compiled, and their random numbers.

Importing this imports Numba.
"""

from collections.abc import Callable
from typing import Any, TypeVar, cast

import numba
import numpy as np

Function = TypeVar("Function", bound=Callable[..., Any])

FRACTION_BITS = 52
_FRACTION_MASK = (1 << FRACTION_BITS) - 1
_U = np.uint64


def kernel(function: Function) -> Function:
    """Compiles a function when it is first called, and keeps the result on disk."""
    try:
        return cast(Function, numba.njit(function, nogil=True, cache=True))
    except RuntimeError:  # No folder for the cache is writable.
        return cast(Function, numba.njit(function, nogil=True))


def uncached_kernel(function: Function) -> Function:
    """For a program that runs once, or that recurses, which Numba's cache does not support."""
    return cast(Function, numba.njit(function))


@kernel
def next_fraction(stream: Any) -> tuple[Any, Any]:
    """SplitMix64: the stream's next state, and a uniform number of `FRACTION_BITS` bits."""
    stream += _U(0x9E3779B97F4A7C15)
    mixed = (stream ^ (stream >> _U(30))) * _U(0xBF58476D1CE4E5B9)
    mixed = (mixed ^ (mixed >> _U(27))) * _U(0x94D049BB133111EB)
    return stream, np.int64((mixed ^ (mixed >> _U(31))) >> _U(64 - FRACTION_BITS))


@kernel
def draw_fractions(streams: Any) -> Any:
    """Advances every stream, and gives a number from 0 up to 1 for each."""
    fractions = np.empty(len(streams))
    for index in range(len(streams)):
        streams[index], fraction = next_fraction(streams[index])
        fractions[index] = fraction / 2.0**FRACTION_BITS
    return fractions


@kernel
def pick(fraction: int, count: int) -> tuple[int, int]:
    """A number below `count` (at most 2,048), and the rest of the fraction for another pick."""
    scaled = fraction * count
    return scaled >> FRACTION_BITS, scaled & _FRACTION_MASK


@kernel
def narrow(start: int, stop: int, numbers: Any, first: int, last: int, out: Any) -> bool:
    """Copies numbers into an array of bytes, and says whether all are from `first` to `last`."""
    within = True
    for index in range(_U(start), _U(stop)):
        within &= (numbers[index] >= first) & (numbers[index] <= last)
        out[index] = numbers[index]
    return within


@kernel
def indexes_of(flags: Any, low: Any, high: Any, scratch: Any) -> Any:
    """Where the flags from `low` to `high` are set, found with no branch to mispredict."""
    count = _U(0)
    for index in range(low, high):
        scratch[count] = index
        count += _U(flags[index])
    return scratch[:count]
