"""The capture table: in how many steps Pacman forces a capture if it never loses sight."""

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

from fogbench.worlds.hideseek.agents.champion.board import Board, Cells, board_of

UNFORCED = 64
"""Stands for this many steps or more, and for never."""
WINDOW = 400
"""The most cells in one table. On a larger board it covers the nearest."""


@lru_cache(maxsize=2)
def capture_table(board: Board) -> NDArray[np.uint8]:
    """Steps by Pacman's cell and the Ghost's, after both have moved. 0 is a capture."""
    caught = board.caught(board.cells[:, None], board.cells)
    table = np.where(caught, 0, UNFORCED).astype(np.uint8)
    lost = caught
    for steps in range(1, UNFORCED):
        # Pacman needs one move after which every move of the Ghost's is lost.
        cornered = np.ascontiguousarray(lost.T)[board.walks].all(axis=1)
        newly_lost = np.ascontiguousarray(cornered.T)[board.dashes].any(axis=1) & ~lost
        if not newly_lost.any():
            break
        table[newly_lost] = steps
        lost = lost | newly_lost
    return table


def steps_to_capture(board: Board, around: int, pacman: Cells, ghost: Cells) -> NDArray[np.uint8]:
    """Looks pairs of cells up, in a table of the `WINDOW` cells nearest to `around`."""
    if board.size <= WINDOW:
        return capture_table(board)[pacman, ghost]
    nearest = np.argsort(board.distances(around), kind="stable")[:WINDOW]
    window = board_of(np.isin(board.numbers, nearest), board.terms)
    table = np.pad(capture_table(window), (0, 1), constant_values=UNFORCED)
    renumbered = window.numbers[board.floor]
    return np.asarray(table[renumbered[pacman], renumbered[ghost]])
