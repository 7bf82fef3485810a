"""The compiled rules of Wumpus World. Tests hold them equal to `rules.py`, step for step.

Rooms are numbered row by row on a board with a ring of wall around it, so that every room has
four neighbours. A step has few branches, since random actions would mispredict them all.
"""

from typing import Any

import numpy as np

from fogbench.core.kernels import kernel, next_fraction, pick
from fogbench.worlds.wumpus.board import MAX_SIDE
from fogbench.worlds.wumpus.rules import (
    DEATH_PAYOFF,
    GOLD_PAYOFF,
    SHOT_PAYOFF,
    STEP_PAYOFF,
    Action,
)

WORLD = np.dtype(
    [
        ("steps", np.uint32),
        ("room", np.uint16),
        ("wumpus", np.uint16),
        ("gold", np.uint16),
        ("facing", np.uint8),  # An index into `board.DIRECTIONS`, which turn left.
        ("wumpus_alive", np.bool_),
        ("bump", np.bool_),
        ("scream", np.bool_),
    ],
    align=True,
)
WALL, PIT = 1, 2
"""What a cell of `caves[world]` holds, if it is not 0."""

_FORWARD, _GRAB, _SHOOT = int(Action.FORWARD), int(Action.GRAB), int(Action.SHOOT)
_TURNS = np.array([{Action.LEFT: 1, Action.RIGHT: 3}.get(a, 0) for a in Action], np.uint8)
_PAYOFFS = np.array([SHOT_PAYOFF if a is Action.SHOOT else STEP_PAYOFF for a in Action])

_index = np.uint64


@kernel
def advance(
    low: int,
    high: int,
    actions: Any,
    rewards: Any,
    terminations: Any,
    truncations: Any,
    strides: Any,
    lines: Any,
    max_steps: int,
    worlds: Any,
    caves: Any,
    ended: Any,
    streams: Any,
    rooms: Any,
    fixed: bool,
    gold_at_start: bool,
    pit_threshold: int,
) -> None:
    """Steps every world, ended or not, and then restarts the few that had ended.

    `strides[facing]` leads to the room ahead. `lines[facing, room]` numbers the rooms so that an
    arrow crosses those whose number is greater by less than `MAX_SIDE`.
    """
    had_ended = np.empty(high - low + 1, np.uint64)
    count = _index(0)
    for i in range(_index(low), _index(high)):
        world, action = worlds[i], actions[i]
        room, facing, wumpus, alive = world.room, world.facing, world.wumpus, world.wumpus_alive

        forward = action == _FORWARD
        bump = forward & (caves[i, _index(room + strides[facing])] == WALL)
        room += strides[facing] * (forward & (not bump))
        died = (caves[i, _index(room)] == PIT) | ((room == wumpus) & alive)
        won = (action == _GRAB) & (room == world.gold)
        flight = _index(lines[facing, wumpus] - lines[facing, _index(room)])
        scream = (action == _SHOOT) & alive & (flight < _index(MAX_SIDE))
        steps = world.steps + 1

        world.room, world.facing, world.steps = room, (facing + _TURNS[action]) & 3, steps
        world.wumpus_alive, world.bump, world.scream = alive & (not scream), bump, scream
        over = died | won
        rewards[i] = _PAYOFFS[action] * (not over) + DEATH_PAYOFF * died + GOLD_PAYOFF * won
        terminations[i], truncations[i] = over, (not over) & (steps >= max_steps)
        had_ended[count] = i
        count += _index(ended[i])
        ended[i] = over | (steps >= max_steps)

    for i in had_ended[:count]:
        rewards[i], terminations[i], truncations[i] = 0, False, False
    restart(
        had_ended[:count], worlds, caves, ended, streams, rooms, fixed, gold_at_start, pit_threshold
    )


@kernel
def restart(
    indexes: Any,
    worlds: Any,
    caves: Any,
    ended: Any,
    streams: Any,
    rooms: Any,
    fixed: bool,
    gold_at_start: bool,
    pit_threshold: int,
) -> None:
    """`rooms` begins with the start. A fixed cave stays as it is."""
    for i in indexes:
        world = worlds[i]
        world.room, world.facing, world.steps = rooms[0], 0, 0
        world.wumpus_alive, world.bump, world.scream = True, False, False
        ended[i] = False
        if fixed:
            continue

        stream, fraction = next_fraction(streams[i])
        wumpus, fraction = pick(fraction, len(rooms) - 1)
        wumpus += 1
        first_for_gold = 0 if gold_at_start else 1
        gold, _ = pick(fraction, len(rooms) - first_for_gold - 1)
        gold += first_for_gold
        gold += gold >= wumpus
        world.wumpus, world.gold = rooms[wumpus], rooms[gold]
        for n in range(_index(1), _index(len(rooms))):
            stream, fraction = next_fraction(stream)
            caves[i, rooms[n]] = PIT * (fraction < pit_threshold)
        caves[i, rooms[gold]] = 0
        streams[i] = stream


@kernel
def observe(low: int, high: int, worlds: Any, caves: Any, row: int, percepts: Any) -> None:
    """`row` is the stride from a room to the one north of it."""
    for i in range(_index(low), _index(high)):
        world = worlds[i]
        room = np.int64(world.room)
        beside = caves[i, _index(room - 1)] | caves[i, _index(room + 1)]
        beside |= caves[i, _index(room - row)] | caves[i, _index(room + row)]
        apart = abs(room - np.int64(world.wumpus))
        stench = world.wumpus_alive & ((apart == 1) | (apart == row))
        glitter, bump, scream = room == world.gold, world.bump, world.scream
        percepts[i, 0], percepts[i, 1] = (beside & PIT) != 0, stench
        percepts[i, 2], percepts[i, 3], percepts[i, 4] = glitter, bump, scream
