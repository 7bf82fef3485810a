"""`judge.py`: finding an episode's mistakes afterwards, from what the agent could know."""

from abc import ABC, abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from fogbench.core.capability import Capability
from fogbench.core.episode import Frame
from fogbench.core.progress import Progress
from fogbench.core.world import Role

FAULT = "fault"
"""The kind of mistake that every judge has: the agent failed to make a move."""


class Mistake(NamedTuple):
    """A move that was worse than another, given what the agent knew.

    >>> fogbench.Mistake(1, "rash", "Opened a door without listening.", loss=50.2).loss
    50.2
    """

    frame: int
    """The index of the frame that the move led to."""
    kind: str
    words: str
    """Whole sentences, which leave out the size of the loss."""
    loss: float | None = None
    """How much less it was expected to earn than the best move. None if the judge only counts."""
    better: Any = None
    """A better action, if one is known."""
    target: Any = None
    """The place on the world's board for which the better action makes, if there is one."""
    moves: int = 1
    """A mistake such as a detour may be spread over several moves, of which this is the first."""
    other_losses: Mapping[str, float] = {}
    """What it lost in each of the judge's `other_metrics`."""


class Judge(ABC):
    """Judges episodes of one world, under one set of options.

    A judge must not use hindsight. It weighs each move only by what the agent had observed
    before it, and reads nothing hidden from a frame's state.

    >>> class Impatient(fogbench.Judge):
    ...     basis, kinds = "the rule that nobody should wait", {"wait": "Stood still."}
    ...     def mistakes(self, frames, role):
    ...         for index, frame in enumerate(frames):
    ...             if frame.actions.get(role) == 0:
    ...                 yield fogbench.Mistake(index, "wait", "Stood still.", loss=1)
    >>> list(Impatient().mistakes(fogbench.play("cliff", "fastest").frames, "agent"))
    []
    """

    basis: str
    """Completes "Moves are judged against ..."."""
    kinds: Mapping[str, str]
    """Each kind of mistake, with a sentence that explains it, the gravest first."""
    unit: str | None = "points"
    """What losses are measured in, in the plural. None if mistakes are only counted."""
    exact: bool = False
    """Whether the losses are those against the best policy there is, and not estimates."""
    other_metrics: tuple[str, ...] = ()
    """The metrics in which losses are measured too, such as a cost."""

    @abstractmethod
    def mistakes(self, frames: Sequence[Frame], role: Role) -> Iterable[Mistake]:
        """Returns the mistakes of one role in an episode.

        A last frame with no actions is this role's own fault. To give it a loss, return a mistake
        of the kind "fault". If only another role had a fault, that frame is left out.
        """

    def prepare(self, progress: Progress) -> None:  # noqa: B027
        """Does any long work that judging needs, and reports the work done and its total."""

    def without_waiting(self) -> "Judge":
        """Returns this judge, or a rougher one if `prepare` would now take long."""
        return self


class Judging(Protocol):
    def judge_for(self, world: Any, options: Any) -> Judge: ...


JUDGE: Capability[Judging] = Capability("judge", "judge of moves", Judging)
