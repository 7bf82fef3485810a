"""Many caves in arrays, and the tables that the kernel needs for given options."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from fogbench.core.capabilities.vector import Array, Batch
from fogbench.core.kernels import FRACTION_BITS
from fogbench.worlds.wumpus import kernel
from fogbench.worlds.wumpus.board import DIRECTIONS, MAX_SIDE, Cave, Room
from fogbench.worlds.wumpus.options import STANDARD, WumpusOptions
from fogbench.worlds.wumpus.rules import State


class WumpusBatch(Batch):
    def __init__(self, options: WumpusOptions, size: int) -> None:
        super().__init__(options, size)
        self._options = options
        self._board = board = next(iter(options.boards))
        self._row = board.width + 2
        self._rooms = np.array([self._number(room) for room in board.rooms], np.uint16)
        self._strides = np.array([self._number(direction) for direction in DIRECTIONS])
        self._worlds = np.zeros(size, kernel.WORLD)
        self._caves = np.full((size, self._row * (board.height + 2)), kernel.WALL, np.uint8)
        self._caves[:, self._rooms] = 0
        if cave := options.cave:
            self._caves[:, [self._number(pit) for pit in cave.pits]] = kernel.PIT
            self._worlds["wumpus"] = self._number(cave.wumpus)
            self._worlds["gold"] = self._number(cave.gold)

        y, x = np.divmod(np.arange(self._caves.shape[1]), self._row)
        between_lines = 2 * MAX_SIDE
        self._lines = np.array(
            [x * dx + y * dy + between_lines * (y if dx else x) for dx, dy in DIRECTIONS]
        )

    @classmethod
    def supports(cls, options: WumpusOptions) -> bool:
        return options.variant == STANDARD

    def restart(self, which: Array, options: Mapping[str, Any]) -> None:
        kernel.restart(np.flatnonzero(which).astype(np.uint64), *self._for_restart())

    def advance(
        self, part: range, actions: Array, rewards: Array, terminations: Array, truncations: Array
    ) -> None:
        kernel.advance(
            part.start,
            part.stop,
            actions,
            rewards,
            terminations,
            truncations,
            self._strides,
            self._lines,
            self._options.max_steps,
            *self._for_restart(),
        )

    def observe(self, part: range, observations: Array, info: Mapping[str, Array]) -> None:
        kernel.observe(part.start, part.stop, self._worlds, self._caves, self._row, observations)

    def state(self, index: int) -> State:
        steps, room, wumpus, gold, facing, alive, bump, scream = self._worlds[index].item()
        pits = frozenset(map(self._room, np.flatnonzero(self._caves[index] == kernel.PIT).tolist()))
        cave = Cave(self._board, self._room(wumpus), self._room(gold), pits)
        return State(cave, self._room(room), DIRECTIONS[facing], alive, bump, scream, steps)

    def _for_restart(self) -> tuple[Array, Array, Array, Array, Array, bool, bool, int]:
        options = self._options
        return (
            self._worlds,
            self._caves,
            self.ended,
            self.streams,
            self._rooms,
            options.cave is not None,
            options.gold_at_start,
            int(options.pit_probability * 2**FRACTION_BITS),
        )

    def _number(self, room: Room) -> int:
        return room[1] * self._row + room[0]

    def _room(self, number: int) -> Room:
        return number % self._row, number // self._row


BATCH = WumpusBatch
