"""Mazes like the course's, made from a seed: of its size, symmetric, and with no dead end."""

from collections.abc import Iterator

from fogbench.core.seeds import Rng, derive_seed
from fogbench.worlds.hideseek.maze import DIRECTIONS, Cell, Maze, ahead

_SIDE = 21
_MIDDLE = _SIDE // 2
_STARTS = {(15, _MIDDLE): "P", (9, _MIDDLE): "G"}
_MORE_CROSSINGS = 2


def generate_maze(seed: int) -> Maze:
    """Carves the left half by a random depth-first search, and mirrors it."""
    rng = Rng(derive_seed(seed, "maze"))
    # Junctions have odd coordinates, and the cell between two of them is a passage or a wall.
    junctions = [(row, column) for row in range(1, _SIDE, 2) for column in range(1, _MIDDLE, 2)]
    path = [rng.choice(junctions)]
    floor = {path[0], *_STARTS}
    while path:
        if onward := [(way, near) for way, near in _ways(path[-1]) if near not in floor]:
            way, near = rng.choice(onward)
            floor |= {way, near}
            path.append(near)
        else:
            path.pop()
    crossings = [(row, _MIDDLE) for row in range(1, _SIDE, 2) if (row, _MIDDLE) not in floor]
    floor.update(rng.sample(crossings, _MORE_CROSSINGS))
    for junction in junctions:
        if sum(ahead(junction, move) in floor for move in DIRECTIONS) == 1:
            floor.add(rng.choice([way for way, _ in _ways(junction) if way not in floor]))

    def mark(row: int, column: int) -> str:
        cell = row, min(column, _SIDE - 1 - column)
        return _STARTS.get(cell, "." if cell in floor else "#")

    return Maze(tuple("".join(mark(row, c) for c in range(_SIDE)) for row in range(_SIDE)))


def _ways(junction: Cell) -> Iterator[tuple[Cell, Cell]]:
    """Yields each neighbouring junction of the left half, after the cell that leads to it."""
    for move in DIRECTIONS:
        way = ahead(junction, move)
        row, column = near = ahead(way, move)
        if 0 < row < _SIDE and 0 < column < _MIDDLE:
            yield way, near
