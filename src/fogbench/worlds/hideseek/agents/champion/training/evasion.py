"""The Ghost's route from a start: the one that the most seekers never meet.

A Ghost that has been seen is all but lost, so nothing counts here but the first meeting. That
lets a set of seekers be a row of bits, and a route answer thousands of them.
"""

from typing import NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogbench.core.kernels import kernel
from fogbench.worlds.hideseek.agents.champion.board import Cells, Mask
from fogbench.worlds.hideseek.agents.champion.book import Route
from fogbench.worlds.hideseek.agents.champion.training.simulator import Routes, trace_back

Bits: TypeAlias = NDArray[np.uint64]

DODGING = 0.2
"""A guess at the chance of dodging a seeker that would come to where the Ghost is."""
LASTING = 0.25
"""What lasting to the end is worth beside the win itself. It is earned step by step."""


class Searches(NamedTuple):
    """Sets of seekers, by step and cell."""

    miss_now: Bits
    miss_from_now: Bits
    """Those that do not meet a Ghost that stays on the cell to the end."""

    @classmethod
    def of(cls, seekers: Routes, meets: Mask) -> "Searches":
        """`meets` is by the Ghost's cell and then Pacman's."""
        packed = np.array([np.packbits(~meets[:, cells], axis=1) for cells in seekers.T])
        whole_words = np.pad(packed, ((0, 0), (0, 0), (0, -packed.shape[2] % 8)))
        miss_now = np.ascontiguousarray(whole_words).view(np.uint64)
        return cls(miss_now, np.bitwise_and.accumulate(miss_now[::-1])[::-1].copy())


def merit(route: Route, searches: Searches) -> float:
    """From 0 to 1: the share of seekers that never meet a route, and a little for lasting."""
    steps = np.arange(len(searches.miss_now))
    unmet = _unmet_by_step(route[np.minimum(steps, len(route) - 1)], searches)
    counts = np.array([_in_both(each, each) for each in unmet[::10]]) / _in_both(unmet[0], unmet[0])
    return float(counts[-1] + LASTING * counts.mean()) / (1 + LASTING)


def continued_evasively(beginning: Route, walks: Cells, searches: Searches) -> Route:
    """Carries a route on, against the seekers that have not met it yet."""
    step, cell = len(beginning) - 1, int(beginning[-1])
    unmet = _unmet_by_step(beginning, searches)[-1]
    # The search takes its seekers from the first step's entry. A copy of it all would be slow.
    later = Searches(searches.miss_now[step:], searches.miss_from_now[step:])
    missing, later.miss_now[0, cell] = later.miss_now[0, cell].copy(), unmet
    onward = evasive_route(cell, walks, later, 0.0005)
    later.miss_now[0, cell] = missing
    return np.concatenate([beginning[:-1], onward])


def _unmet_by_step(route: Route, searches: Searches) -> Bits:
    return np.bitwise_and.accumulate(searches.miss_now[np.arange(len(route)), route])


@kernel
def evasive_route(start: int, walks: Cells, searches: Searches, effort: float) -> Route:
    """A beam search: for each step and cell it keeps the most promising way there.

    Its promise looks ahead to staying on that cell, which is how the Ghost comes to wait in one
    nook until another has been searched. A seeker that starts in sight is left out, as that makes
    a sighting.
    """
    steps, size, words = searches.miss_now.shape
    unmet, next_unmet = np.zeros((size, words), np.uint64), np.zeros((size, words), np.uint64)
    unmet[start] = searches.miss_now[0, start]
    count = max(_in_both(unmet[start], unmet[start]), 1)
    banked, promise = np.full(size, -np.inf), np.full(size, -np.inf)
    banked[start] = 0.0
    came_from = np.zeros((steps, size), dtype=np.int16)
    for step in range(1, steps):
        next_banked, promise[:] = np.full(size, -np.inf), -np.inf
        for cell in range(size):
            miss_now = searches.miss_now[step, cell]
            miss_from_now = searches.miss_from_now[step, cell]
            for index, source in enumerate(walks[cell]):
                if banked[source] == -np.inf or (index and source == cell):
                    continue
                lasting = _in_both(unmet[source], miss_now) / count
                safe = _in_both(unmet[source], miss_from_now) / count
                gain = banked[source] + LASTING * lasting / steps - effort * (source != cell)
                hoped = gain + safe + DODGING * (lasting - safe)
                if hoped > promise[cell]:
                    promise[cell], next_banked[cell], came_from[step, cell] = hoped, gain, source
            np.bitwise_and(unmet[came_from[step, cell]], miss_now, next_unmet[cell])
        banked, unmet, next_unmet = next_banked, next_unmet, unmet
    return trace_back(came_from, int(promise.argmax()))


@kernel
def _in_both(first: Bits, second: Bits) -> int:
    count = 0
    for index in range(len(first)):
        # The compiler knows this loop, and counts the bits in one instruction.
        word = first[index] & second[index]
        while word:
            word &= word - np.uint64(1)
            count += 1
    return count
