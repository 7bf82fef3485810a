"""The opt-in parts of an observation, and the spaces that follow from them."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, cast

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary

from fogbench.core.capabilities.spaces import PLAIN, Spaces
from fogbench.core.errors import InputError
from fogbench.learning.history import History, Parts

ROLE = "role"
"""The part that says which role a row is for, where one learner plays them all."""


class Extras(NamedTuple):
    """Which parts join the plain observation. Each has its field's name as its key."""

    last_action: bool = False
    belief: bool = False
    full_state: bool = False

    def space(self, spaces: Spaces, actions: Space[Any], roles: int = 1) -> Space[Any]:
        """The space of a learner that has these `actions`, and plays this many `roles`.

        Raises `InputError` for a part that the world does not offer.
        """
        more: dict[str, Space[Any]] = {}
        if self.last_action:
            more["last_action"] = Box(0, 1, (count_actions(actions, "last_action"),), np.float32)
        if self.belief:
            more["belief"] = Box(0, 1, spaces.belief(1).maps.shape[1:], np.float32)
        if self.full_state:
            more["full_state"] = spaces.state_space()
        if roles > 1:
            more[ROLE] = MultiBinary(roles)
        plain = spaces.observation_space
        return Dict([*parts_of(plain).items(), *more.items()]) if more else plain

    def history(self, spaces: Spaces, actions: Space[Any], size: int) -> History:
        count = count_actions(actions, "last_action") if self.last_action else 0
        return History(size, count, spaces.belief(size) if self.belief else None)


class Observer:
    """One role's observations through one episode after another, with the extras."""

    def __init__(self, extras: Extras, spaces: Spaces) -> None:
        self.space = extras.space(spaces, spaces.action_space)
        self._extras = extras
        self._first_action = int(getattr(spaces.action_space, "start", 0))
        self._history = extras.history(spaces, spaces.action_space, 1)

    def observe(
        self, spaces: Spaces, state: Any, chosen: Any = None, terminated: bool = False
    ) -> Any:
        """The observation after the action `chosen`, or with None the first of an episode."""
        plain = spaces.observation(state)
        if not any(self._extras):
            return plain
        only, seen = np.zeros(1, np.intp), as_row(plain)
        if chosen is None:
            self._history.start(only, seen)
        elif self._extras.last_action or self._extras.belief:
            actions = np.asarray(chosen).reshape(1) - self._first_action
            self._history.update(only, actions, seen, np.array([terminated]))
        more = {key: rows[0].copy() for key, rows in self._history.parts().items()}
        if self._extras.full_state:
            more["full_state"] = spaces.full_state(state)
        return parts_of(plain) | more


def parts_of(whole: Any) -> dict[str, Any]:
    """An observation or its space as named parts. One that has no parts is called `PLAIN`."""
    return dict(whole) if isinstance(whole, Mapping) else {PLAIN: whole}


def as_row(observation: Any) -> Parts:
    """One observation as a batch of one."""
    return {key: np.asarray(part)[None] for key, part in parts_of(observation).items()}


def count_actions(actions: Space[Any], needed_for: str) -> int:
    if not isinstance(actions, Discrete):
        raise InputError(f"{needed_for} needs a world whose actions are numbered (Discrete).")
    return int(actions.n)


def widest_actions(every_role: Sequence[Spaces]) -> "Discrete[Any]":
    """The actions of a learner that plays every role. A role with fewer takes the remainder."""
    spaces = (each.action_space for each in every_role)
    widest = max(spaces, key=lambda space: count_actions(space, "A native environment"))
    return cast("Discrete[Any]", widest)
