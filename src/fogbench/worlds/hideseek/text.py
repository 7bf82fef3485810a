"""A maze as text."""

from fogbench.worlds.hideseek.maze import FLOOR, UNSEEN, WALL, Cell, Grid

_MARKS = {WALL: "#", FLOOR: ".", UNSEEN: "?"}


def maze_picture(grid: Grid, pacman: Cell | None, ghost: Cell | None) -> str:
    """P is Pacman, G the Ghost, X both, and ? what is out of sight."""
    marks = [[_MARKS[value] for value in row] for row in grid.tolist()]
    for cell, mark in ((pacman, "P"), (ghost, "X" if ghost == pacman else "G")):
        if cell is not None:
            marks[cell[0]][cell[1]] = mark
    return "\n".join(" ".join(row) for row in marks)
