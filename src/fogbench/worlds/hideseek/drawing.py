"""A maze as a picture, with both lines of sight."""

import math
from functools import cache, lru_cache

from fogbench.core.capabilities.drawing import BetterMove
from fogbench.core.capabilities.judge import Mistake
from fogbench.core.scene import Bounds, Box, Disc, Icon, Ink, Path, Piece, Scene, Shape, Tiles
from fogbench.core.world import Role
from fogbench.worlds.hideseek.maze import Cell
from fogbench.worlds.hideseek.rules import ENEMY, GHOST, PACMAN, HideSeekWorld, State
from fogbench.worlds.hideseek.whereabouts import Viewpoint, Whereabouts


def _arc(radius: float, degrees: range, y: float = 0) -> list[tuple[float, float]]:
    turns = map(math.radians, degrees)
    return [(round(radius * math.cos(t), 2), round(y + radius * math.sin(t), 2)) for t in turns]


_HEM = [(0.42, 0.46), (0.21, 0.28), (0, 0.46), (-0.21, 0.28), (-0.42, 0.46)]
_EYES = [Disc(x, -0.08, 0.13, Ink.WHITE) for x in (-0.17, 0.17)]
_PUPILS = [Disc(x, -0.08, 0.06, Ink.BLACK) for x in (-0.14, 0.2)]
_BODY = {
    PACMAN: Icon(
        "Pacman", (Path(((-0.08, 0), *_arc(0.48, range(36, 325, 18))), Ink.GOLD, Ink.BLACK, 0.05),)
    ),
    GHOST: Icon(
        "Ghost",
        (
            Path((*_arc(0.42, range(180, 361, 18), -0.05), *_HEM), Ink.BLUE, Ink.BLACK, 0.05),
            *_EYES,
            *_PUPILS,
        ),
    ),
}
# The two differ in shape as well as in colour, and both show where they overlap.
_SIGHT = {
    PACMAN: Icon("Pacman sees", (Box(0, 0, 1, 1, Ink.GOLD, opacity=0.45),)),
    GHOST: Icon("Ghost sees", (Box(0, 0, 0.62, 0.62, None, Ink.BLUE, 0.1, rounding=0.12),)),
}
_SUSPECT = {
    PACMAN: Icon("Pacman could be here", (Disc(0, 0, 0.22, Ink.GOLD, Ink.BLACK),)),
    GHOST: Icon("Ghost could be here", (Disc(0, 0, 0.22, Ink.BLUE),)),
}
_WALL = Icon("", (Box(0, 0, 1, 1, Ink.WALL),))
_LIT = Icon("", (Box(0, 0, 1, 1, Ink.FLOOR),))


class Painter:
    """Keeps what the scenes of one world share."""

    def __init__(self, world: HideSeekWorld) -> None:
        height, width = world.rules.shape
        self.viewpoints = {role: Viewpoint(world, role) for role in (PACMAN, GHOST)}
        self._width = width
        self._sight = world.rules.sight
        self._bounds = Bounds.of_grid(width, height)
        self._floor = Box((width - 1) / 2, (height - 1) / 2, width, height, Ink.FLOOR)
        self._fog = self._floor._replace(fill=Ink.FOG)
        self._walls = Tiles(_WALL, width, self.viewpoints[PACMAN].walls)
        self._at = cache(self._shapes_at)

    def truth(self, state: State) -> Scene:
        _, pacman_sight, pacman = self._at(PACMAN, state.pacman)
        _, ghost_sight, ghost = self._at(GHOST, state.ghost)
        shapes = (self._floor, self._walls, pacman_sight, ghost_sight, ghost, pacman)
        return Scene(self._bounds, shapes)

    def view(self, state: State, role: Role, known: Whereabouts) -> Scene:
        enemy, walls = ENEMY[role], self._walls
        if known.walls != walls.cells:
            walls = Tiles(_WALL, self._width, known.walls)
        lit, sight, own = self._at(role, state.position(role))
        if known.sees_enemy:
            other = self._at(enemy, state.position(enemy))[2]
        else:
            other = Tiles(_SUSPECT[enemy], self._width, known.suspects)
        return Scene(self._bounds, (self._fog, walls, lit, sight, other, own))

    def _shapes_at(self, role: Role, cell: Cell) -> tuple[Shape, Shape, Shape]:
        """The floor that a role sees, its lines of sight, and its body."""
        seen = self.viewpoints[role].floor_seen(cell)
        # Full sight has no lines to draw.
        lines = seen if self._sight[role] else 0
        body = Piece(_BODY[role], cell[1], cell[0], scale=1.2, moves=role)
        return Tiles(_LIT, self._width, seen), Tiles(_SIGHT[role], self._width, lines), body


painter = lru_cache(maxsize=4)(Painter)


def draw(world: HideSeekWorld, state: State) -> Scene:
    return painter(world).truth(state)


def better_move(world: HideSeekWorld, state: State, role: Role, mistake: Mistake) -> BetterMove:
    (row, column), (down, right) = state.position(role), mistake.better.move.value
    goal = mistake.target and mistake.target[::-1]
    return BetterMove((column, row), (column + 2 * right, row + 2 * down), goal, size=1.6)
