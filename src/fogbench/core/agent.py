"""An agent, and what it is told before it starts."""

import pkgutil
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, Protocol, TypeAlias, TypeVar

from fogbench.core.seeds import Rng
from fogbench.core.world import AnyWorld, Role

Observation_contra = TypeVar("Observation_contra", contravariant=True)
Action_co = TypeVar("Action_co", covariant=True)


class Agent(Protocol[Observation_contra, Action_co]):
    """Made afresh for each episode. It needs no base class.

    Its constructor is given whichever of `rng`, `rules` and `role` it names, and the user's
    options. In a run that names a model, it may name `llm` too. Four more methods are optional:
    `explain()` gives JSON that is stored with the step, `tell_result(outcome, total)` hears how the
    episode ended, `counters()` gives named numbers that join its metrics, and `close()` ends it.
    """

    def act(self, observation: Observation_contra, /) -> Action_co: ...


AgentClass: TypeAlias = Callable[..., Agent[Any, Any]]


@dataclass(frozen=True)
class Simulator:
    """What a planner's constructor gets as `simulator`: the episode itself, to try things on."""

    world: AnyWorld
    start: Any
    rng: Rng
    """A copy of the world's stream, as it stood after the start."""


class Briefing(NamedTuple):
    """All that an agent is given at the start of an episode."""

    role: Role
    rules: object
    seed: int
    move_seconds: float
    simulator: Simulator | None = None
    llm: Callable[[Any], Any] | None = None
    """Takes a request for the run's language model and returns the reply, both as JSON."""


@dataclass(frozen=True)
class BuiltinAgent:
    """An agent that comes with a world, as `WorldSpec.agents` lists it.

    >>> target = "fogbench.worlds.wumpus.agents.simple:SimpleAgent"
    >>> fogbench.BuiltinAgent(target, "Wanders.", version=1).load().__name__
    'SimpleAgent'
    """

    target: str
    """`module:Class`, imported when the agent is first used."""
    about: str
    planner: bool = False
    """A planner is handed a `Simulator`, is not timed, and is marked in every table."""
    check: Callable[[Any], None] | None = None
    """Takes the world's options and raises `InputError` if the agent cannot play under them."""
    version: int | None = None
    """Raise it whenever the agent's play changes, so that stored episodes are played again.

    With None, any change to the world's package counts as a change to the agent.
    """
    file_option: str | None = None
    """An option that names a file, such as weights, or a folder with one named for each role.

    The files are part of the agent's identity.
    """
    state_option: str | None = None
    """A switch under which the agent is given each observation with its state, and is marked."""
    uses_model: bool = False
    """It takes a language model's options, such as `base_url`, and its constructor gets `llm`."""
    unaided_option: str | None = None
    """A switch under which it takes none of the aids that `WorldSpec.aids` names."""

    def load(self) -> AgentClass:
        """Imports the agent's class and returns it."""
        agent_class: AgentClass = pkgutil.resolve_name(self.target)
        return agent_class
