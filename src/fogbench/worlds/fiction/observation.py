"""What an agent sees of a story."""

from collections.abc import Callable
from dataclasses import dataclass, field, fields
from functools import cached_property, partial
from typing import Any, NamedTuple


class Check(NamedTuple):
    """The Guardian's report on a command that was tried and taken back.

    >>> Check("jump", "You fall.", fatal=True, ends=True, reward=0).wins
    False
    """

    command: str
    text: str
    fatal: bool
    """It kills the player."""
    ends: bool
    """It ends the story, in any way."""
    reward: int
    wins: bool = False


@dataclass(frozen=True)
class Observation:
    """What the player knows after a command.

    >>> class Agent:
    ...     def act(self, observation):
    ...         print(observation.steps, "wait" in observation.valid_actions)
    ...         return "wait"
    >>> _ = fogbench.play("fiction", Agent, options={"max_steps": 1})
    0 True
    """

    text: str
    """The story's reply to the last command. After a check, it is the Guardian's report."""
    description: str
    """What `look` would say."""
    room: str
    room_id: int
    """Tells apart rooms of the same name."""
    objects: tuple[str, ...]
    inventory: tuple[str, ...]
    score: int
    steps: int
    checks_left: int
    check: Check | None
    """Set when the last action was a check."""
    _find_actions: Callable[[], tuple[str, ...]] = field(repr=False, compare=False)

    @cached_property
    def valid_actions(self) -> tuple[str, ...]:
        """Commands that change something. They are worked out when first asked for."""
        return self._find_actions()

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process cannot ask the emulator, and must not get its snapshot.
        *seen, _ = (getattr(self, part.name) for part in fields(self))
        return _with_actions, (*seen, self.valid_actions)


def _with_actions(*parts: Any) -> Observation:
    *seen, actions = parts
    return Observation(*seen, _find_actions=partial(tuple, actions))  # type: ignore[misc]
