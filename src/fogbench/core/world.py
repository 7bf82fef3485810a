"""A world: pure functions over an explicit, immutable state."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Mapping
from dataclasses import dataclass
from typing import Any, Generic, Self, TypeAlias, TypeVar

from fogbench.core.seeds import Rng

Role: TypeAlias = str
SOLO: Role = "agent"
"""The role in a world that has only one."""

State = TypeVar("State")
Observation = TypeVar("Observation")
Action = TypeVar("Action")


@dataclass(slots=True)
class Transition(Generic[State]):
    """What one step leads to: the next state, each role's reward, and any ending.

    >>> fogbench.Transition("home", {fogbench.SOLO: 1.0}, "won", terminated=True).outcome
    'won'
    """

    state: State
    rewards: Mapping[Role, float]
    outcome: str | None = None
    """How the episode ended, in a word; None while it goes on."""
    terminated: bool = False
    """The rules ended the episode."""
    truncated: bool = False
    """The step limit ended it. Both can be true."""


class World(ABC, Generic[State, Observation, Action]):
    """The rules under one set of options, as pure functions.

    States are values: they are never changed, and are equal if their content is. All chance comes
    from the `rng` that a method is given, so a seed and the actions replay an episode.

    >>> class Coin(fogbench.World):
    ...     def start(self, rng):
    ...         return rng.choice(["heads", "tails"]), 0
    ...     def observe(self, state, role):
    ...         return None
    ...     def step(self, state, actions, rng):
    ...         reward = int(actions[fogbench.SOLO] == state[0])
    ...         return fogbench.Transition((state[0], 1), {fogbench.SOLO: reward}, "called", True)
    ...     def forfeit(self, state, roles):
    ...         return fogbench.Transition((state[0], 1), {fogbench.SOLO: 0}, "fault", True)
    ...     def steps(self, state):
    ...         return state[1]
    ...     def picture(self, state, role=None):
    ...         return "?" if role else state[0]
    >>> coin, rng = Coin(), fogbench.Rng(1)
    >>> coin.step(coin.start(rng), {fogbench.SOLO: "heads"}, rng).rewards
    {'agent': 1}
    """

    rules: object = None
    """What agents may know before they start. It holds nothing hidden, and it pickles."""

    @abstractmethod
    def start(self, rng: Rng) -> State:
        """Returns the first state of an episode, with all that is hidden drawn from `rng`."""

    @abstractmethod
    def observe(self, state: State, role: Role) -> Observation:
        """Returns what `role` perceives. It must hold nothing hidden, and must pickle."""

    @abstractmethod
    def step(self, state: State, actions: Mapping[Role, Action], rng: Rng) -> Transition[State]:
        """What follows when every role acts at once. The actions have passed `check_action`."""

    @abstractmethod
    def forfeit(self, state: State, roles: Collection[Role]) -> Transition[State]:
        """The loss that ends the episode when these roles fail to act."""

    @abstractmethod
    def steps(self, state: State) -> int:
        """The steps taken so far."""

    @abstractmethod
    def picture(self, state: State, role: Role | None = None) -> str:
        """The state as text: the truth, or only what `role` observes."""

    def check_action(self, state: State, role: Role, action: Action) -> None:
        """Raises `InvalidAction` where the rules forbid the action. By default none is."""

    def metrics(self, state: State, role: Role) -> dict[str, float]:
        """The world's own measures of a finished episode, beside `return` and `steps`."""
        return {}

    def describe_action(self, action: Action) -> str:
        """Returns the action as a person would write it."""
        return str(getattr(action, "name", action)).lower()

    def for_run(self, rng: Rng) -> Self:
        """This world, with whatever stays fixed through a run drawn from `rng`."""
        return self

    def close(self) -> None:
        """Frees what the world holds behind its functions, such as an emulator."""


AnyWorld: TypeAlias = World[Any, Any, Any]
