"""`exact.py`: the chances of a one-role world, laid out so that `eval --exact` can sum them."""

from collections.abc import Iterable, Mapping
from typing import Any, NamedTuple, Protocol

from fogbench.core.capability import Capability


class Branch(NamedTuple):
    """One thing that may happen next, as the agent would see it.

    >>> ending = fogbench.Branch(0.5, reward=10, observation=None, node=None, metrics={"steps": 1})
    >>> ending.probability * ending.reward
    5.0
    """

    probability: float
    """Of the whole history up to and including this branch."""
    reward: float
    observation: Any
    node: Any
    """Stands for every state that fits the history. None when the episode is over."""
    metrics: Mapping[str, float] = {}
    """The world's metrics and `steps`, when the episode is over."""


class ObservationTree(Protocol):
    def starts(self) -> Iterable[Branch]: ...

    def after(self, node: Any, action: Any) -> Iterable[Branch]:
        """Raises `InvalidAction` for an action that the rules forbid."""

    def forfeit(self, node: Any) -> Branch:
        """The end of the episode when the agent fails at this node."""


class Exact(Protocol):
    def observation_tree(self, options: Any) -> ObservationTree: ...


EXACT: Capability[Exact] = Capability("exact", "exact evaluation", Exact)
