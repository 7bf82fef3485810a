"""The heuristic: orders the valid actions by what the memories say. It knows no game."""

from typing import NamedTuple

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.action_memory import ActionMemory
from fogbench.worlds.fiction.agents.map_memory import MapMemory
from fogbench.worlds.fiction.observation import Observation
from fogbench.worlds.fiction.zmachine.commands import COMPASS

_PROMISE_BY_OPENING = (
    (-2.0, ("wait", "drop all")),
    (0.0, ("drop", "close", "turn off", "take off", "throw", "lock", "eat", "drink", "pour")),
    (0.0, ("break", "burn", "cut", "tear", "empty", "give", "remove", "blow out", "extinguish")),
    (0.5, ("put",)),
    (2.0, ("examine", "read")),
    (6.5, ("take all",)),
    (6.0, ("take",)),
    (5.0, ("open", "unlock", "turn on")),
)
"""What any player knows: gathering and opening lead on, and undoing or spoiling seldom does."""
_LITTLE_PROMISE = 0.5
_UNTRIED_EXIT = 3.0
_ANYTHING_ELSE = 3.5
_PER_TRY = 3.0
_PER_STEP = 0.1
_NO_EFFECT = 2.0
_DIRECTIONS = {*COMPASS, *COMPASS.values()}


class Option(NamedTuple):
    action: str
    value: float
    note: str = ""


def is_direction(action: str) -> bool:
    return action in _DIRECTIONS


def promise(action: str) -> float:
    if is_direction(action):
        return _UNTRIED_EXIT
    for value, openings in _PROMISE_BY_OPENING:
        if any(f"{action} ".startswith(f"{opening} ") for opening in openings):
            return value
    return _ANYTHING_ELSE


def undoes(action: str) -> bool:
    """Whether it is of the kind that any room offers for each thing carried, such as dropping."""
    return promise(action) <= _LITTLE_PROMISE


def rank(
    seen: Observation, actions: ActionMemory | None, places: MapMemory | None, rng: Rng
) -> list[Option]:
    """The best first. An exit is worth as much as the best thing left to do beyond it."""

    def worth(room: int, action: str) -> float:
        if actions is None:
            return promise(action)
        useless = action in actions.no_effect(room)
        return promise(action) - _PER_TRY * actions.tries(room, action) - _NO_EFFECT * useless

    def worth_on_map(room: int, action: str) -> float:
        # The map alone can tell an exit that has been taken.
        taken = places is not None and action in places.rooms[room].exits
        return min(worth(room, action), _UNTRIED_EXIT - _PER_TRY) if taken else worth(room, action)

    values = {action: worth_on_map(seen.room_id, action) for action in seen.valid_actions}
    if places is not None:
        for room, route in places.routes(seen.room_id).items():
            there = (worth_on_map(room, action) for action in places.rooms[room].actions)
            beyond = max(there, default=-_PER_TRY) - _PER_STEP * len(route)
            values[route[0]] = max(values[route[0]], beyond)
    options = [Option(action, round(value, 2)) for action, value in values.items()]
    rng.shuffle(options)
    return sorted(options, key=lambda option: -option.value)
