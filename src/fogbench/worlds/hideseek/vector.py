"""Many games in arrays, and the tables that the kernel needs for given options."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np

from fogbench.core.capabilities.vector import Array, TwoSidedBatch
from fogbench.core.world import Role
from fogbench.worlds.hideseek import kernel
from fogbench.worlds.hideseek.actions import all_actions
from fogbench.worlds.hideseek.maze import UNSEEN, WALL
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.rules import GHOST, PACMAN, Rules, State

_SIDES = (PACMAN, GHOST)


class HideSeekBatch(TwoSidedBatch):
    def __init__(
        self, options: HideSeekOptions, size: int, roles: Sequence[Role], step_limit: int | None
    ) -> None:
        super().__init__(options, size, roles, step_limit)
        count = size // self.seats
        self._tables = _tables(options, step_limit)
        self._games = kernel.Games(
            cells=np.zeros((count, len(_SIDES), 2), np.int64),
            steps=np.zeros(count, np.int64),
            winners=np.zeros(count, np.int8),
            streams=self.streams,
            ended=self.ended,
            sides=np.array([_SIDES.index(role) for role in roles]),
        )

    def restart(self, which: Array, options: Mapping[str, Any]) -> None:
        kernel.restart(np.flatnonzero(which[:: self.seats]), self._games, self._tables)

    def advance(
        self, part: range, actions: Array, rewards: Array, terminations: Array, truncations: Array
    ) -> None:
        kernel.advance(*self._for_kernel(part), actions, rewards, terminations, truncations)

    def observe(self, part: range, observations: Any, info: Mapping[str, Array]) -> None:
        grids = observations["grid"].reshape(self.size, -1)
        others = (observations[key] for key in ("position", "enemy", "step"))
        kernel.observe(*self._for_kernel(part), grids, *others)

    def state(self, index: int) -> State:
        games, game = self._games, index // self.seats
        pacman, ghost = map(tuple, games.cells[game].tolist())
        winner = None if games.winners[game] == kernel.NOBODY else _SIDES[games.winners[game]]
        return State(pacman, ghost, int(games.steps[game]), winner)

    def _for_kernel(self, part: range) -> tuple[int, int, kernel.Games, kernel.Tables]:
        return part.start // self.seats, part.stop // self.seats, self._games, self._tables


def _tables(options: HideSeekOptions, step_limit: int | None) -> kernel.Tables:
    rules, grid, starts = Rules.of(options), options.maze.grid, options.start_cells
    dark = np.where((grid == WALL) & (options.walls == "visible"), WALL, UNSEEN)
    actions = [all_actions(rules.speed[role]) for role in _SIDES]
    return kernel.Tables(
        walls=np.pad(grid, 1, constant_values=WALL),
        unlit=np.array([(dark if rules.sight[role] else grid).ravel() for role in _SIDES], np.int8),
        sights=np.array([rules.sight[role] for role in _SIDES]),
        actions=np.array([(*move.value, cells) for move, cells in actions[0]]),
        action_counts=np.array([len(each) for each in actions]),
        pacman_starts=np.array(starts.pacman),
        ghost_starts=np.array(starts.ghost),
        apart=starts.apart,
        capture_distance=options.capture_distance,
        max_steps=options.max_steps,
        step_limit=step_limit or options.max_steps + 1,
    )


BATCH = HideSeekBatch
