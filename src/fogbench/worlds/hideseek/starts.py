"""Where the two sides may start."""

from typing import NamedTuple

from fogbench.core.seeds import Rng
from fogbench.worlds.hideseek.maze import Cell, Maze, manhattan


class Starts(NamedTuple):
    """The cells on which each side may start: one each, unless starts are random."""

    pacman: tuple[Cell, ...]
    ghost: tuple[Cell, ...]
    apart: int = 0
    """The least Manhattan distance between the two."""

    def draw(self, rng: Rng) -> tuple[Cell, Cell]:
        pacman = rng.choice(self.pacman)
        return pacman, rng.choice([g for g in self.ghost if manhattan(pacman, g) >= self.apart])


def find_starts(
    maze: Maze, pacman: Cell | None, ghost: Cell | None, capture_distance: int
) -> Starts:
    """Random starts for whichever side has no cell set: Pacman low down, the Ghost high up."""
    if pacman and ghost:
        return Starts((pacman,), (ghost,))
    unsealed = sorted(maze.distances(maze.pacman_start))
    pacmen = [pacman] if pacman else [cell for cell in unsealed if 5 * cell[0] > 3 * maze.height]
    ghosts = [ghost] if ghost else [cell for cell in unsealed if 5 * cell[0] < 2 * maze.height]
    corners = _corners(ghosts)
    pacmen = [p for p in pacmen if any(manhattan(p, g) >= capture_distance for g in corners)]
    return Starts(tuple(pacmen), tuple(ghosts), capture_distance)


def _corners(cells: list[Cell]) -> list[Cell]:
    """The outermost cells along both diagonals. One of them is the farthest from any cell."""
    falling = sorted(cells, key=lambda cell: cell[0] + cell[1])
    rising = sorted(cells, key=lambda cell: cell[0] - cell[1])
    return falling[:1] + falling[-1:] + rising[:1] + rising[-1:]
