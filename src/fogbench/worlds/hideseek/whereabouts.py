"""The cells on which the enemy could be, computed fast enough to draw a whole tournament."""

from collections.abc import Iterable
from functools import cache

from fogbench.core.world import Role
from fogbench.worlds.hideseek.maze import Cell
from fogbench.worlds.hideseek.rules import ENEMY, HideSeekWorld, enemy_starts


class Viewpoint:
    """What one role sees and can work out in one world. A set of cells is the bits of an int."""

    def __init__(self, world: HideSeekWorld, role: Role) -> None:
        maze, rules = world.maze, world.rules
        height, width = rules.shape
        self._width = width
        self._enemy_speed = rules.speed[ENEMY[role]]
        self._all = (1 << height * width) - 1
        self._not_first_column = ~self.cells((row, 0) for row in range(height))
        self.walls = self._all & ~self.cells(maze.floor)
        self.walls_at_start = self.walls if rules.maze or not rules.sight[role] else 0
        self.enemy_starts = self.cells(enemy_starts(rules, role))
        sight = rules.sight[role]
        self.floor_seen = cache(lambda cell: self.cells(maze.in_sight(cell, sight)))
        self.walls_seen = cache(lambda cell: self.cells(maze.walls_in_sight(cell, sight)))

    def cells(self, cells: Iterable[Cell]) -> int:
        return sum(set(map(self.cell, cells)))

    def cell(self, cell: Cell) -> int:
        return 1 << cell[0] * self._width + cell[1]

    def after_enemy_move(self, suspects: int, walls: int) -> int:
        """Where an enemy on any of these cells may be a step later, given the walls known."""
        width, free = self._width, self._all & ~walls
        # A step sideways must not wrap round to another row.
        inner = self._not_first_column
        up = down = left = right = suspects
        for _ in range(self._enemy_speed):
            up, down = up >> width & free, down << width & free
            left, right = (left & inner) >> 1 & free, right << 1 & inner & free
            suspects |= up | down | left | right
        return suspects


class Whereabouts:
    """One role's knowledge through one game."""

    def __init__(self, viewpoint: Viewpoint) -> None:
        self._viewpoint = viewpoint
        self.walls = viewpoint.walls_at_start
        self.suspects = viewpoint.enemy_starts
        self.sees_enemy = False

    def update(self, position: Cell, enemy: Cell, moved: bool) -> None:
        """`enemy` is the truth, of which it uses only what is in sight."""
        viewpoint = self._viewpoint
        self.walls |= viewpoint.walls_seen(position)
        seen, enemy_cell = viewpoint.floor_seen(position), viewpoint.cell(enemy)
        self.sees_enemy = bool(seen & enemy_cell)
        if self.sees_enemy:
            self.suspects = enemy_cell
            return
        if moved:
            self.suspects = viewpoint.after_enemy_move(self.suspects, self.walls)
        self.suspects &= ~(seen | self.walls)
