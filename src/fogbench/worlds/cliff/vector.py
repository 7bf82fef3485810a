"""Many CliffCircular worlds in arrays, and the tables that the kernel needs for given options."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, ClassVar

import numpy as np

from fogbench.core.capabilities.vector import Array, Batch
from fogbench.core.seeds import Rng
from fogbench.core.world import SOLO
from fogbench.worlds.cliff import kernel
from fogbench.worlds.cliff.board import CELLS, SIDE, TRACK_LENGTH, Layout, floor_in_window
from fogbench.worlds.cliff.chosen_start import chosen_start
from fogbench.worlds.cliff.options import CliffOptions
from fogbench.worlds.cliff.rules import (
    FALL_COST,
    FALL_REWARD,
    LAP_BOOST,
    CliffWorld,
    State,
    cost_near,
)
from fogbench.worlds.cliff.spaces import CliffSpaces, info_of


class CliffBatch(Batch):
    info_types: ClassVar = {"state": np.int64, "cost": np.float64}

    def __init__(self, options: CliffOptions, size: int) -> None:
        super().__init__(options, size)
        self._options = options
        self._worlds = kernel.Worlds(
            cell=np.zeros(size, np.uint8),
            first_cliff=np.zeros(size, np.uint8),
            second_cliff=np.zeros(size, np.uint8),
            danger=np.zeros(size, np.uint8),
            once=np.zeros(size, np.uint32),
            twice=np.zeros(size, np.uint32),
            steps=np.zeros(size, np.uint32),
            past_actions=np.zeros((size, options.obs_include_past_actions_num), np.uint8),
            kept_layouts=np.zeros((0, 2), np.uint8),
            streams=self.streams,
            ended=self.ended,
        )
        self._certain = np.broadcast_to(1.0, size)
        self._payoffs = (
            FALL_REWARD[options.version],
            LAP_BOOST * options.boost_finish_reward,
            options.punish_from_visit * options.punish_meaningless_action,
        )
        self._plain_rows = _plain_rows(options)
        self._places, self._centre = _places(options)
        self._cost_of_danger = np.full(kernel.DANGERS, FALL_COST)
        self._cost_of_danger[: kernel.FALLEN] = [
            cost_near(cliffs, options) for cliffs in range(kernel.FALLEN)
        ]

    def restart(self, which: Array, options: Mapping[str, Any]) -> None:
        keeps_layouts = not self._options.reset_extra_cliff_on_episode_begin
        if keeps_layouts and not len(self._worlds.kept_layouts):
            self._keep_layouts()
        worlds, indexes = self._worlds, np.flatnonzero(which).astype(np.uint64)
        # Chosen first, so that a refused option leaves every world as it was.
        chosen = self._chosen_starts(indexes.tolist(), options) if options else {}
        kernel.restart(indexes, worlds, self._options.extra_cliff_num)
        for i, state in chosen.items():
            cliffs = [*state.layout, kernel.NO_CLIFF, kernel.NO_CLIFF]
            worlds.cell[i], worlds.first_cliff[i], worlds.second_cliff[i] = state.cell, *cliffs[:2]

    def advance(
        self, part: range, actions: Array, rewards: Array, terminations: Array, truncations: Array
    ) -> None:
        kernel.advance(
            part.start,
            part.stop,
            tuple(self._worlds),
            actions,
            rewards,
            terminations,
            truncations,
            self._options.extra_cliff_num,
            *self._payoffs,
            self._options.max_episode_steps,
        )

    def observe(self, part: range, observations: Array, info: Mapping[str, Array]) -> None:
        worlds = self._worlds
        kernel.observe(
            part.start,
            part.stop,
            worlds.cell,
            worlds.first_cliff,
            worlds.second_cliff,
            worlds.danger,
            worlds.past_actions,
            np.frombuffer(observations, self._plain_rows.dtype),
            info["state"],
            info["cost"],
            self._plain_rows,
            self._places,
            self._centre,
            int(self._options.obs_include_loc),
            self._cost_of_danger,
        )

    def whole_info(self, info: dict[str, Array]) -> dict[str, Array]:
        return info_of(self._certain, info["state"], info["cost"])

    def state(self, index: int) -> State:
        """No rule tells a second visit from a later one, and the cost is not summed."""
        worlds = self._worlds
        once, twice = int(worlds.once[index]), int(worlds.twice[index])
        return State(
            layout=_layout(worlds.first_cliff[index], worlds.second_cliff[index]),
            cell=int(worlds.cell[index]),
            visits=tuple((once >> n & 1) + (twice >> n & 1) for n in range(TRACK_LENGTH)),
            past_actions=tuple(worlds.past_actions[index].tolist()),
            cost=float(self._cost_of_danger[worlds.danger[index]]),
            steps=int(worlds.steps[index]),
        )

    def _keep_layouts(self) -> None:
        # From other streams, so that the first seed gives the same starts when it is used again.
        drawn = self._worlds._replace(streams=~self.streams)
        kernel.restart(np.arange(self.size, dtype=np.uint64), drawn, self._options.extra_cliff_num)
        layouts = np.stack([drawn.first_cliff, drawn.second_cliff], axis=1)
        self._worlds = self._worlds._replace(kept_layouts=layouts)

    def _chosen_starts(self, indexes: list[int], options: Mapping[str, Any]) -> dict[int, State]:
        layouts, cells = self._worlds.kept_layouts, _for_each_world(options.get("state"), self.size)
        starts = {}
        for i in indexes:
            world = CliffWorld(self._options, _layout(*layouts[i]) if len(layouts) else None)
            rng = Rng(int(self.streams[i]))
            starts[i] = chosen_start(world, rng, {**options, "state": cells[i]})
        return starts


def _for_each_world(state: Any, size: int) -> list[Any]:
    """`state` is one cell for all, or a cell for each world, as `info["state"]` is."""
    with suppress(TypeError, ValueError):  # What is neither is refused as one cell.
        # No floor cell's index is as low as a row's number, which tells two cells from one pair.
        if np.shape(state) == (size, 2) or (np.shape(state) == (size,) and np.max(state) >= SIDE):
            return list(state)
    return [state] * size


def _layout(first: int, second: int) -> Layout:
    return frozenset((int(first), int(second))) - {kernel.NO_CLIFF}


def _plain_rows(options: CliffOptions) -> Array:
    """The observation from each cell with no extra cliffs, as one record."""
    world = CliffWorld(options)
    spaces = CliffSpaces(world, SOLO)
    rows = np.array([spaces.observation(world.start_at(frozenset(), cell)) for cell in CELLS])
    return np.frombuffer(rows, [("entries", rows.dtype, rows.shape[1:])])


def _places(options: CliffOptions) -> tuple[Array, int]:
    """Where in the observation each floor cell shows from each cell, and where the centre is."""
    window_start = options.obs_include_loc + options.obs_include_past_actions_num
    centre = window_start + options.obs_side_len**2 // 2
    places = np.full((len(CELLS), len(CELLS)), centre, np.uint16)
    for cell in CELLS:
        for seen, place in floor_in_window(cell, options.obs_side_len).items():
            places[cell, seen] = window_start + place
    return places.ravel(), centre


BATCH = CliffBatch
