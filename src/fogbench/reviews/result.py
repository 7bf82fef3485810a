"""What a review finds."""

from collections.abc import Mapping, Sequence
from dataclasses import asdict, dataclass

from fogbench.core.options import Json
from fogbench.core.world import Role
from fogbench.runs.results.statistics import Estimate


@dataclass(frozen=True)
class KindTotal:
    """An agent's mistakes of one kind."""

    kind: str
    count: int
    """In all its episodes."""
    loss: float | None
    """Per episode. None if the judge only counts."""
    other_losses: Mapping[str, float]


@dataclass(frozen=True)
class WorstMove:
    """One of an agent's worst mistakes, and where to find it."""

    episode: int
    step: int
    """Counted from 1."""
    frame: int
    """Its place in the replay. It is past the step where some actions, such as checks, are free."""
    action: str | None
    """None for a fault."""
    better: str | None
    loss: float | None
    other_losses: Mapping[str, float]
    kind: str
    words: str
    """Whole sentences, which end with the loss."""
    lineup: int
    """The `id` of the run's line-up."""
    agents: Mapping[Role, str]


@dataclass(frozen=True)
class AgentReview:
    """One agent's losses in one role."""

    name: str
    role: Role
    episodes: int
    loss: Estimate | None
    """The mean of an episode's summed losses. None if the judge only counts."""
    other_losses: Mapping[str, Estimate]
    """The same in other metrics, such as a cost."""
    mistakes: Sequence[KindTotal]
    """The costliest kind first or, if the judge only counts, the commonest."""
    worst: Sequence[WorstMove]


@dataclass(frozen=True)
class Review:
    """What each agent of a run lost, and by which mistakes, as `review` returns it.

    >>> _ = fogbench.evaluate("cliff", "random", n=5, out="cliff.fog")
    >>> (agent,) = fogbench.review("cliff.fog").agents
    >>> round(sum(kind.loss for kind in agent.mistakes) - agent.loss.mean, 6)
    0.0
    """

    world: str
    exact: bool
    """Whether losses are those against the best policy there is, and not estimates."""
    basis: str
    """Completes "Moves are judged against ..."."""
    unit: str | None
    """What losses are measured in. None if mistakes are only counted."""
    kinds: Mapping[str, str]
    """A sentence that explains each kind of mistake."""
    agents: Sequence[AgentReview]

    def to_json(self) -> dict[str, Json]:
        """Returns the object that `fogbench review --json` prints."""
        return asdict(self)
