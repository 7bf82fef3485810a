"""`spaces.py`: a world in the terms of Gymnasium and PettingZoo, which is all their adapters need.

The module names a subclass of `Spaces` as `SPACES`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Protocol

from gymnasium import Space

from fogbench.core.capability import Capability
from fogbench.core.seeds import Rng
from fogbench.core.world import Role


class Spaces(ABC):
    """One role's view of a world, for Gymnasium. A subclass's constructor sets the two spaces.

    >>> from gymnasium.spaces import Discrete
    >>> class CoinSpaces(fogbench.Spaces):
    ...     observation_space, action_space = Discrete(1), Discrete(2)
    ...     def observation(self, state):
    ...         return 0
    ...     def action(self, state, chosen):
    ...         return ("heads", "tails")[chosen]
    >>> CoinSpaces(world=None, role=fogbench.SOLO).action(None, 1)
    'tails'
    """

    observation_space: Space[Any]
    action_space: Space[Any]

    step_limit: ClassVar[str | None] = None
    """The option that truncates an episode, which `max_episode_steps` sets, up to 1,000,000."""
    reset_options: ClassVar[tuple[str, ...]] = ()
    """The keys that `reset(options=...)` may have."""
    attributes: ClassVar[Mapping[str, Callable[[Any], Any]]] = {}
    """More attributes of the environment, each from the state, which is None before a reset."""

    def __init__(self, world: Any, role: Role) -> None:
        self.world = world
        self.role = role

    @abstractmethod
    def observation(self, state: Any) -> Any:
        """What the role observes, as a new member of `observation_space`."""

    @abstractmethod
    def action(self, state: Any, chosen: Any) -> Any:
        """The world's action for any member of `action_space`. A `Discrete` gives an `int`."""

    def info(self, state: Any) -> dict[str, Any]:
        """A new `info`. A mask goes under `action_mask`, as an int8 array; a cost under `cost`."""
        return {}

    def start(self, rng: Rng, options: Mapping[str, Any]) -> Any:
        """The first state, when `reset` is given some of `reset_options`."""
        return self.world.start(rng)


class HasSpaces(Protocol):
    SPACES: type[Spaces]


SPACES: Capability[HasSpaces] = Capability(
    "spaces", "Gymnasium spaces (a module spaces.py)", HasSpaces
)
