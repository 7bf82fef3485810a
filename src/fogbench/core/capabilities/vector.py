"""`vector.py`: many worlds stepped at once by compiled kernels, for `gymnasium.make_vec`.

The module names a subclass of `Batch` as `BATCH`. The world has one role, and `Discrete` actions
from 0 to 255. The adapter checks the actions, and sees to seeds, autoreset modes and threads.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from typing import Any, ClassVar, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogbench.core.capability import Capability

Array: TypeAlias = NDArray[Any]


class Batch(ABC):
    """Many copies of a world in arrays. A world's `vector.py` has a subclass of it.

    `advance` and `observe` touch only the worlds in `part`, and release the GIL.

    >>> import gymnasium
    >>> caves = gymnasium.make_vec("fogbench/Wumpus-v0", num_envs=8)  # Uses Wumpus's subclass.
    >>> caves.reset(seed=0)[0].shape
    (8, 5)
    """

    info_types: ClassVar[Mapping[str, type]] = {}
    """The arrays of `info` that `observe` fills."""

    def __init__(self, options: Any, size: int) -> None:
        self.size = size
        self.streams = np.zeros(size, np.uint64)
        """Each world's own random state (see `core.kernels`), so threads change no result."""
        self.ended = np.zeros(size, np.bool_)

    @abstractmethod
    def restart(self, which: Array, options: Mapping[str, Any]) -> None:
        """Starts an episode in each world of the Boolean mask, under the options of `reset`."""

    @abstractmethod
    def advance(
        self, part: range, actions: Array, rewards: Array, terminations: Array, truncations: Array
    ) -> None:
        """One step. A world that had ended restarts instead, with no reward and neither flag."""

    @abstractmethod
    def observe(self, part: range, observations: Array, info: Mapping[str, Array]) -> None:
        """Writes what the agents of the worlds in `part` see into `observations` and `info`."""

    @abstractmethod
    def state(self, index: int) -> Any:
        """One world's state under the plain rules, as far as it bears on what follows."""

    def whole_info(self, info: dict[str, Array]) -> dict[str, Array]:
        """The filled arrays, and the keys that repeat them or never change."""
        return info


class HasBatch(Protocol):
    BATCH: type[Batch]


VECTOR: Capability[HasBatch] = Capability("vector", "vector kernel", HasBatch)
