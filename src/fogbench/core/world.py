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
    state: State
    rewards: Mapping[Role, float]
    outcome: str | None = None
    """How the episode ended, in a word; None while it goes on."""
    terminated: bool = False
    """The rules ended the episode."""
    truncated: bool = False
    """The step limit ended it. Both can be true."""


class World(ABC, Generic[State, Observation, Action]):
    """The rules under one set of options. States are values: never changed, equal by content."""

    rules: object = None
    """What agents may know before they start. It holds nothing hidden, and it pickles."""

    @abstractmethod
    def start(self, rng: Rng) -> State: ...

    @abstractmethod
    def observe(self, state: State, role: Role) -> Observation: ...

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
        return str(getattr(action, "name", action)).lower()

    def for_run(self, rng: Rng) -> Self:
        """This world, with whatever stays fixed through a run drawn from `rng`."""
        return self

    def close(self) -> None:
        """Frees what the world holds behind its functions, such as an emulator."""


AnyWorld: TypeAlias = World[Any, Any, Any]
