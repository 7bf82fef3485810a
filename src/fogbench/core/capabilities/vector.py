"""`vector.py`: many worlds stepped at once by compiled kernels, for `gymnasium.make_vec`.

The module names a subclass of `Batch` as `BATCH`. With two roles, it is a `TwoSidedBatch`. Actions
are `Discrete`, from 0 to 255. The adapter checks them, and sees to seeds, autoreset modes and
threads.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from typing import Any, ClassVar, Protocol, TypeAlias

import numpy as np
from numpy.typing import NDArray

from fogbench.core.capability import Capability
from fogbench.core.world import Role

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
    seats = 1
    """How many rows of each array belong to one episode."""

    def __init__(self, options: Any, size: int) -> None:
        self.size = size
        self.streams = np.zeros(size, np.uint64)
        """Each world's own random state (see `core.kernels`), so threads change no result."""
        self.ended = np.zeros(size, np.bool_)

    @classmethod
    def supports(cls, options: Any) -> bool:
        """Whether the kernel has the rules of these options. If not, the plain rules are used."""
        return True

    @abstractmethod
    def restart(self, which: Array, options: Mapping[str, Any]) -> None:
        """Starts an episode in each world of the Boolean mask, under the options of `reset`."""

    @abstractmethod
    def advance(
        self, part: range, actions: Array, rewards: Array, terminations: Array, truncations: Array
    ) -> None:
        """One step. A world that had ended restarts instead, with no reward and neither flag."""

    @abstractmethod
    def observe(self, part: range, observations: Any, info: Mapping[str, Array]) -> None:
        """Writes what the agents in `part` see. A `Dict` space has an array for each key."""

    @abstractmethod
    def state(self, index: int) -> Any:
        """One world's state under the plain rules, as far as it bears on what follows."""

    def whole_info(self, info: dict[str, Array]) -> dict[str, Array]:
        """The filled arrays, and the keys that repeat them or never change."""
        return info


class TwoSidedBatch(Batch):
    """Many games between two roles, which have the same observation space.

    Args:
        options: The world's options.
        size: The number of rows. A game has one for each of `roles`, next to each other.
        roles: The learner's: both, or one while the kernel plays the other as `random` does.
            A role with fewer actions than the number that it is given takes the remainder.
        step_limit: Truncates an episode, where the world has no option for that.

    >>> import gymnasium
    >>> games = gymnasium.make_vec("fogbench/HideSeek-v0", num_envs=4, role="both")
    >>> games.reset(seed=0)[0]["role"].tolist()
    [[1, 0], [0, 1], [1, 0], [0, 1]]
    """

    def __init__(
        self, options: Any, size: int, roles: Sequence[Role], step_limit: int | None
    ) -> None:
        super().__init__(options, size)
        self.seats = len(roles)


class HasBatch(Protocol):
    BATCH: type[Batch]


VECTOR: Capability[HasBatch] = Capability("vector", "vector kernel", HasBatch)
