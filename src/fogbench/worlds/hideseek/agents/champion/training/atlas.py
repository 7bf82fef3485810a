"""All-pairs tables of a board, in the form that compiled code takes."""

from typing import NamedTuple

import numpy as np

from fogbench.core.kernels import kernel
from fogbench.worlds.hideseek.agents.champion.board import Board, Cells, Values
from fogbench.worlds.hideseek.agents.champion.capture import capture_table


class Atlas(NamedTuple):
    walks: Cells
    """Staying, then the four directions in `Move`'s order."""
    dashes: Cells
    views: Cells
    """The cells seen from each cell, in the first `exposure` columns."""
    exposure: Cells
    distance: Cells
    manhattan: Cells
    capture: Cells
    row: Values
    """Each cell's row, from 0 at the top to 1 at the bottom."""
    speed: int

    @classmethod
    def of(cls, board: Board) -> "Atlas":
        rows = board.cells[:, None]
        views = np.sort(np.hstack([rows, board.rays.reshape(board.size, -1)]), axis=1)
        return cls(
            board.walks,
            board.dashes,
            views,
            (views < board.size).sum(axis=1),
            np.array([board.distances(cell) for cell in range(board.size)]),
            board.manhattan(rows, board.cells),
            capture_table(board).astype(np.intp),
            board.places[:, 0] / len(board.floor),
            board.terms.speed,
        )


@kernel
def seed_compiled_code(seed: int) -> None:
    np.random.seed(seed)


@kernel
def chance(probability: float) -> bool:
    return np.random.random() < probability


@kernel
def habit() -> Cells:
    """The order in which an agent tries the directions: often `Move`'s own, otherwise any."""
    return np.arange(1, 5) if chance(0.5) else np.random.permutation(4) + 1


@kernel
def towards(
    atlas: Atlas, cell: int, target: int, directions: Cells, speed: int, headlong: bool = False
) -> int:
    """One step along a shortest path: as far as that goes straight, or `headlong` past its turn."""
    distance = atlas.distance[target]
    for direction in directions:
        end = cell
        for _ in range(speed):
            ahead = atlas.walks[end, direction]
            if distance[ahead] < distance[end] or (headlong and end != cell):
                end = ahead
        if end != cell:
            return end
    return cell


@kernel
def wander(atlas: Atlas, cell: int, previous: int, speed: int) -> int:
    """A move by chance that turns back only at a dead end."""
    for direction in np.random.permutation(4) + 1:
        end = atlas.walks[cell, direction]
        if atlas.distance[previous, end] > atlas.distance[previous, cell]:
            for _ in range(speed - 1):
                end = atlas.walks[end, direction]
            return int(end)
    return previous
