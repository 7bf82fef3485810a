"""Checking an action against its space, with a message that says what is allowed."""

import reprlib
from collections.abc import Callable
from contextlib import suppress
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Discrete

from fogbench.core.errors import InputError


def action_reader(space: Space[Any]) -> Callable[[Any], Any]:
    """A function that returns an action of the space as it is, or as an `int` for `Discrete`."""
    if not isinstance(space, Discrete):

        def read_member(action: Any) -> Any:
            if action not in space:
                raise refused("action", action, space)
            return action

        return read_member

    allowed = allowed_numbers(space)

    def read_number(action: Any) -> int:
        number = action if type(action) is int else _whole_number(action)
        if number is None or number not in allowed:
            raise refused("action", action, space)
        return number

    return read_number


def allowed_numbers(space: "Discrete[Any]") -> range:
    return range(int(space.start), int(space.start + space.n))


def refused(name: str, action: Any, space: Space[Any]) -> InputError:
    allowed = f"a member of {space}"
    if isinstance(space, Discrete):
        allowed = f"a whole number from {space.start} to {allowed_numbers(space)[-1]}"
    return InputError(f"{name} cannot be {reprlib.repr(action)}. It must be {allowed}.")


def _whole_number(action: Any) -> int | None:
    if isinstance(action, np.integer):
        return int(action)
    # Policies also give arrays and tensors of one element.
    with suppress(TypeError, ValueError):
        array = np.asarray(action)
        if array.dtype.kind in "iu":
            return int(array.item())
    return None
