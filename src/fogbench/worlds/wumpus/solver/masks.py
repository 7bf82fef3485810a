"""The standard board as bits: a set of rooms is a mask, and a pose is 4 × room + direction."""

from collections.abc import Iterable

import numpy as np

from fogbench.worlds.wumpus.board import DIRECTIONS, Board, Direction, Room, ahead, turned
from fogbench.worlds.wumpus.options import WumpusOptions
from fogbench.worlds.wumpus.rules import Rules

RULES = Rules.of(WumpusOptions())
BOARD = Board(4, 4)
ROOMS, POSES, EVERY_ROOM = 16, 64, 0xFFFF
PIT = RULES.pit_probability
POSE_LIST: list[tuple[Room, Direction]] = [(r, d) for r in BOARD.rooms for d in DIRECTIONS]
POSE_NUMBERS = {pose: number for number, pose in enumerate(POSE_LIST)}
_BITS = {room: 1 << place for place, room in enumerate(BOARD.rooms)}


def mask_of(rooms: Iterable[Room]) -> int:
    return sum(map(_BITS.__getitem__, rooms))


BESIDE = np.array([mask_of(BOARD.neighbours[room]) for room in BOARD.rooms])
LINE = np.array([mask_of(BOARD.line(*pose)) for pose in POSE_LIST])
FORWARD = np.array([POSE_NUMBERS.get((ahead(r, d), d), -1) for r, d in POSE_LIST])
"""It is -1 at a wall."""
TURNS = np.array(
    [[POSE_NUMBERS[r, turned(d, left=left)] for left in (True, False)] for r, d in POSE_LIST]
)
MIRRORED_POSE = np.array([POSE_NUMBERS[room[::-1], facing[::-1]] for room, facing in POSE_LIST])
