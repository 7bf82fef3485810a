"""The rules of hide and seek."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np

from fogbench.core.faults import InvalidAction
from fogbench.core.seeds import Rng
from fogbench.core.world import Role, Transition, World
from fogbench.worlds.hideseek.actions import Action, action_words
from fogbench.worlds.hideseek.maze import FLOOR, UNSEEN, WALL, Cell, Grid, Maze, manhattan
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.starts import Starts
from fogbench.worlds.hideseek.text import maze_picture

PACMAN: Role = "pacman"
GHOST: Role = "ghost"
NAMES = {PACMAN: "Pacman", GHOST: "the Ghost"}
ENEMY = {PACMAN: GHOST, GHOST: PACMAN}


class Observation(NamedTuple):
    """What one side sees before a step. Cells are (row, column).

    >>> class Agent:
    ...     def act(self, seen):
    ...         print(seen.step, seen.enemy, seen.grid[seen.position])
    ...         return "stay"
    >>> _ = fogbench.play("hideseek", Agent, "random", options={"max_steps": 1})
    1 None 0
    """

    grid: Grid
    """The agent's own copy: 1 for a wall, 0 for floor in sight, −1 for what is out of sight."""
    position: Cell
    enemy: Cell | None
    """None unless the enemy is in sight."""
    step: int
    """The step about to be taken, from 1."""


@dataclass(frozen=True)
class Rules:
    """What an agent may know before it starts. Its constructor gets this as `rules`.

    >>> Rules.of(HideSeekOptions()).speed
    {'pacman': 2, 'ghost': 1}
    """

    maze: Maze | None
    """None under `walls=hidden`."""
    shape: tuple[int, int]
    starts: Starts
    speed: Mapping[Role, int]
    sight: Mapping[Role, int]
    capture_distance: int
    max_steps: int

    @classmethod
    def of(cls, options: HideSeekOptions) -> "Rules":
        """Makes the rules that follow from the world's options."""
        maze, hidden = options.maze, options.walls == "hidden"
        if hidden:
            # A list of the floor cells where a side may start would give the walls away.
            options = replace(options, maze=Maze(tuple(row.replace("#", ".") for row in maze.rows)))
        return cls(
            None if hidden else maze,
            (maze.height, maze.width),
            options.start_cells,
            {PACMAN: options.pacman_speed, GHOST: 1},
            {PACMAN: options.pacman_sight, GHOST: options.ghost_sight},
            options.capture_distance,
            options.max_steps,
        )

    def caught(self, pacman: Cell, ghost: Cell) -> bool:
        """Whether Pacman on one cell catches the Ghost on the other."""
        return manhattan(pacman, ghost) < self.capture_distance


def enemy_starts(rules: Rules, role: Role) -> tuple[Cell, ...]:
    return rules.starts.ghost if role == PACMAN else rules.starts.pacman


class State(NamedTuple):
    pacman: Cell
    ghost: Cell
    steps: int = 0
    winner: Role | None = None

    def position(self, role: Role) -> Cell:
        return self.pacman if role == PACMAN else self.ghost


class HideSeekWorld(World[State, Observation, Action]):
    rules: Rules

    def __init__(self, options: HideSeekOptions) -> None:
        self.rules = Rules.of(options)
        self.maze = options.maze
        self._starts = options.start_cells
        self._view = lru_cache(maxsize=1024)(self._look)
        self._options = options

    def __reduce__(self) -> tuple[Any, ...]:
        return type(self), (self._options,)

    def start(self, rng: Rng) -> State:
        return State(*self._starts.draw(rng))

    def observe(self, state: State, role: Role) -> Observation:
        position, enemy = state.position(role), state.position(ENEMY[role])
        grid = self._view(position, self.rules.sight[role]).copy()
        return Observation(grid, position, enemy if grid[enemy] == FLOOR else None, state.steps + 1)

    def check_action(self, state: State, role: Role, action: Action) -> None:
        speed = self.rules.speed[role]
        if not 1 <= action.cells <= speed:
            allowed = f"from 1 to {speed} cells" if speed > 1 else "1 cell"
            raise InvalidAction(f"{role.title()} may go {allowed} in a step, not {action.cells}.")

    def step(self, state: State, actions: Mapping[Role, Action], rng: Rng) -> Transition[State]:
        pacman = self.maze.walk(state.pacman, *actions[PACMAN])
        ghost = self.maze.walk(state.ghost, *actions[GHOST])
        state = State(pacman, ghost, state.steps + 1)
        if self.rules.caught(pacman, ghost):
            return _won(state, PACMAN)
        if state.steps >= self.rules.max_steps:
            return _won(state, GHOST, truncated=True)
        return Transition(state, {PACMAN: 0, GHOST: 0})

    def forfeit(self, state: State, roles: Collection[Role]) -> Transition[State]:
        return _won(state._replace(steps=state.steps + 1), GHOST if PACMAN in roles else PACMAN)

    def steps(self, state: State) -> int:
        return state.steps

    def metrics(self, state: State, role: Role) -> dict[str, float]:
        return {"won": int(state.winner == role)}

    def picture(self, state: State, role: Role | None = None) -> str:
        if role is None:
            return maze_picture(self.maze.grid, state.pacman, state.ghost)
        grid, position, enemy, _ = self.observe(state, role)
        return maze_picture(grid, *((position, enemy) if role == PACMAN else (enemy, position)))

    def describe_action(self, action: Action) -> str:
        return action_words(action)

    def _look(self, cell: Cell, sight: int) -> Grid:
        if sight == 0:
            return self.maze.grid
        grid = np.full(self.rules.shape, UNSEEN, dtype=np.int8)
        if self.rules.maze is not None:
            grid[self.maze.grid == WALL] = WALL
        for wall in self.maze.walls_in_sight(cell, sight):
            grid[wall] = WALL
        for seen in self.maze.in_sight(cell, sight):
            grid[seen] = FLOOR
        return grid


def _won(state: State, winner: Role, truncated: bool = False) -> Transition[State]:
    # The Ghost's win at the last step is a rule of the game, so that ending is `terminated` too.
    rewards = {winner: 1, ENEMY[winner]: -1}
    return Transition(state._replace(winner=winner), rewards, winner, True, truncated)
