"""`spaces.py`: a world in the terms of Gymnasium and PettingZoo, which is all their adapters need.

The module names a subclass of `Spaces` as `SPACES`.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import Any, ClassVar, Protocol

from gymnasium import Space
from gymnasium.spaces import Discrete
from numpy.typing import NDArray

from fogbench.core.capability import Capability
from fogbench.core.errors import InputError
from fogbench.core.seeds import Rng
from fogbench.core.world import Role

PLAIN = "observation"
"""The name of an observation that has no named parts of its own, when it needs one."""


class Belief(Protocol):
    """What a role can work out from all that it has seen, in many episodes at once.

    `worlds` are the indexes of the episodes to change. `seen` has the parts of the encoded
    observations by name, and like `actions` it has a row for every episode.
    """

    @property
    def maps(self) -> NDArray[Any]:
        """For each episode, an array of float32 from 0 to 1."""

    def start(self, worlds: NDArray[Any], seen: Mapping[str, NDArray[Any]]) -> None: ...

    def update(
        self, worlds: NDArray[Any], actions: NDArray[Any], seen: Mapping[str, NDArray[Any]]
    ) -> None: ...


class Spaces(ABC):
    """One role's view of a world, for Gymnasium. A subclass's constructor sets the two spaces.

    Only `observation` and `action` are needed. With `encode`, a trained policy can play as an
    agent. A policy's `world` has nothing but `rules`, so only `observation`, `info` and `start`
    may use more of it.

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
    has_mask: ClassVar[bool] = False
    """Whether `mask` says which actions are legal."""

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

    def encode(self, observation: Any) -> Any:
        """What `observation` gives, made from the world's own observation and not the state."""
        raise self._lacks("way to show a policy its observations", "encode")

    def decode(self, observation: Any, chosen: Any) -> Any:
        """What `action` gives, without the state. Override it if `action` reads the state."""
        return self.action(None, chosen)

    def mask(self, observation: Any) -> NDArray[Any]:
        """For each action, 1 if it is legal and 0 if not."""
        raise self._lacks("mask of legal actions", "mask")

    def choice(self, state: Any, action: Any) -> Any:
        """The member of `action_space` that stands for one of the world's actions."""
        space = self.action_space
        if not isinstance(space, Discrete):
            return action
        for chosen in range(int(space.start), int(space.start + space.n)):
            if self.action(state, chosen) == action:
                return chosen
        raise InputError(f"The action {action!r} is not among those of {space}.")

    def belief(self, size: int) -> Belief:
        """Makes the beliefs of `size` episodes, for `belief=True`."""
        raise self._lacks("belief to observe", "belief")

    def state_space(self) -> Space[Any]:
        """The space of `full_state`, which is the same for every role."""
        raise self._lacks("full state to observe", "state_space")

    def full_state(self, state: Any) -> Any:
        """The state with all that is hidden, for `full_state=True` and PettingZoo's `state()`."""
        raise self._lacks("full state to observe", "full_state")

    def _lacks(self, what: str, method: str) -> InputError:
        return InputError(f"This world has no {what}: {type(self).__name__} lacks {method}().")


class HasSpaces(Protocol):
    SPACES: type[Spaces]


SPACES: Capability[HasSpaces] = Capability(
    "spaces", "Gymnasium spaces (a module spaces.py)", HasSpaces
)
