"""The options of hide and seek."""

import re
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from fogbench.core.errors import InputError
from fogbench.core.options import (
    ABOUT_MOVE_SECONDS,
    MOVE_SECONDS,
    Kind,
    Options,
    one_of,
    option,
    whole_number,
)
from fogbench.worlds.hideseek.maze import MAX_CELLS, Cell, Maze
from fogbench.worlds.hideseek.maze_files import COURSE, MAZE
from fogbench.worlds.hideseek.starts import Starts, find_starts


def _read_cell(value: Any) -> Cell:
    parts = re.split(r"[,\s]+", value.strip("()[] ")) if isinstance(value, str) else value
    row, column = map(whole_number(0, MAX_CELLS).read, parts)
    return row, column


_CELL = Kind("ROW,COL, counted from 0", _read_cell, list)
_SIGHT = whole_number(0, MAX_CELLS)
_CELLS = whole_number(1, MAX_CELLS)


@dataclass(frozen=True, kw_only=True)
class HideSeekOptions(Options):
    maze: Maze = option(COURSE, MAZE, "The maze.")
    walls: str = option(
        "visible", one_of("visible", "hidden"), "Whether walls out of sight are shown."
    )
    pacman_speed: int = option(2, _CELLS, "The most cells that Pacman goes in one straight line.")
    capture_distance: int = option(2, _CELLS, "Pacman wins at a Manhattan distance under this.")
    pacman_sight: int = option(5, _SIGHT, "The length of Pacman's rays; 0 shows everything.")
    ghost_sight: int = option(5, _SIGHT, "The length of the Ghost's rays; 0 shows everything.")
    max_steps: int = option(200, whole_number(1, 1_000_000), "The step at which the Ghost wins.")
    starts: str = option("fixed", one_of("fixed", "random"), "The maze's P and G, or by chance.")
    pacman_start: Cell | None = option(None, _CELL, "Pacman's start, on any floor cell.")
    ghost_start: Cell | None = option(None, _CELL, "The Ghost's start, on any floor cell.")
    move_seconds: float = option(1.0, MOVE_SECONDS, ABOUT_MOVE_SECONDS)

    def __post_init__(self) -> None:
        for name, cell in (("pacman_start", self.pacman_start), ("ghost_start", self.ghost_start)):
            if cell is not None and cell not in self.maze.floor:
                raise InputError(
                    f"{name} cannot be {cell[0]},{cell[1]}, which is "
                    f"{'a wall' if self.maze.contains(cell) else 'outside the maze'}. "
                    "Choose a floor cell, as ROW,COL counted from 0."
                )
        if not (self.start_cells.pacman and self.start_cells.ghost):
            raise InputError(
                "starts=random finds no two open cells, one past 60% of the maze's height and one "
                "before 40%, where the Ghost is not caught already. Use starts=fixed."
            )

    @cached_property
    def start_cells(self) -> Starts:
        if self.starts == "random":
            return find_starts(
                self.maze, self.pacman_start, self.ghost_start, self.capture_distance
            )
        pacman = self.pacman_start or self.maze.pacman_start
        return Starts((pacman,), (self.ghost_start or self.maze.ghost_start,))
