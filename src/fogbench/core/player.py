"""A player is the referee's handle on an agent, wherever that agent runs."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from fogbench.core.agent import Briefing
from fogbench.core.options import Json
from fogbench.core.world import AnyWorld, Role

LOAD_SECONDS = 60.0
"""The limit for importing an agent, and again for its constructor."""


@dataclass(frozen=True)
class Usage:
    """What an agent printed and used in one episode. Only isolation can measure the first three."""

    output: str = ""
    slowest_move: float | None = None
    """In seconds."""
    peak_memory: int | None = None
    """In bytes."""
    counters: Mapping[str, float] = field(default_factory=dict)
    missing_files: tuple[str, ...] = ()
    """The files that an isolated Python agent tried to read and did not find. Not stored."""


NOTHING_MEASURED = Usage()


@dataclass(frozen=True)
class Footprint:
    """What an agent outside isolation was seen to use, besides its own code."""

    read: Mapping[str, frozenset[str]]
    """Each file or folder by its path, with the digests that it had when it was read."""
    written: frozenset[str]
    shared: tuple[str, ...]
    """The variables in which it carried something from one episode to the next."""
    used_network: bool


class Player(ABC):
    """Plays one episode after another. `begin` and `act` raise `AgentFailure` for a fault."""

    name = "player"
    planner = False
    sees_state = False
    episodes_per_process = 1
    """Above 1, it may remember earlier episodes, so it must start at a multiple of this."""

    @abstractmethod
    def begin(self, briefing: Briefing) -> None: ...

    @abstractmethod
    def act(self, observation: Any) -> Any: ...

    def view(self, world: AnyWorld, state: Any, role: Role) -> Any:
        """What `act` is to be given: the observation, with the state if the player sees that."""
        observation = world.observe(state, role)
        return (observation, state) if self.sees_state else observation

    def explain(self) -> Json:
        """The agent's account of its last action. Asking never causes a fault."""
        return None

    def ask(self, question: Callable[[Any, Any], Json], argument: Any) -> Json:
        """`question(agent, argument)`, run where the agent runs. It is timed, and fails, as a move.

        This is how a checker tests an agent's parts. `question` is a module-level function.
        """
        raise NotImplementedError

    def tell_result(self, outcome: str, total: float) -> None:  # noqa: B027
        """Called before `end` if the episode was finished, with the return of the player's role."""

    def end(self) -> Usage:
        """Called after every `begin`, however the episode went."""
        return NOTHING_MEASURED

    def footprint(self) -> Footprint | None:
        """Asked for after some episodes, and before they are stored."""
        return None

    def close(self) -> None:  # noqa: B027
        """Called after the last episode."""


def load_seconds(briefing: Briefing) -> float:
    return max(LOAD_SECONDS, briefing.move_seconds) if briefing.move_seconds else 0
