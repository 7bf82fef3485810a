"""Stepping Stones for Gymnasium: planes of the map in, and one of 13 relative actions out."""

from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Discrete, MultiBinary
from numpy.typing import NDArray

from fogbench.core.capabilities.spaces import Spaces
from fogbench.core.world import Role
from fogbench.worlds.stones.actions import AnyAction, RelativeAction
from fogbench.worlds.stones.land import Cell, bounds
from fogbench.worlds.stones.rules import State, StonesWorld, View, objection

LAND, MONSTER, DROPPED, STONES, AGENT, HOLDING = PLANES = range(6)


class StonesSpaces(Spaces):
    """A plane is indexed [y, x], and covers the land and the monster with a margin of one cell."""

    step_limit = "max_cycles"
    has_mask = True

    def __init__(self, world: StonesWorld, role: Role) -> None:
        super().__init__(world, role)
        self._land = land = world.rules.land
        self._columns, self._rows = (
            range(side.start - 1, side.stop + 1) for side in bounds([*land.cells, land.monster])
        )
        self._map = np.zeros((len(PLANES), len(self._rows), len(self._columns)), np.int8)
        self._mark(self._map[LAND], *land.cells)
        self._mark(self._map[MONSTER], land.monster)
        self.observation_space = MultiBinary(self._map.shape)
        self.action_space = Discrete(len(RelativeAction))

    def observation(self, state: State) -> NDArray[np.int8]:
        return self.encode(self.world.observe(state))

    def encode(self, view: State | View) -> NDArray[np.int8]:
        planes = self._map.copy()
        self._mark(planes[DROPPED], *view.dropped)
        self._mark(planes[STONES], *view.stones)
        self._mark(planes[AGENT], view.at)
        planes[HOLDING] = view.holding
        return planes

    def action(self, state: State | View, chosen: int) -> RelativeAction:
        """Many learners ignore the mask, so what it forbids becomes a wasted cycle."""
        action = RelativeAction(chosen)
        return action if self._applicable(state, action) else RelativeAction.STAY

    def decode(self, observation: View, chosen: int) -> RelativeAction:
        return self.action(observation, chosen)

    def choice(self, state: State, action: AnyAction) -> int:
        if isinstance(action, RelativeAction):
            return int(action)
        return next(int(each) for each in RelativeAction if each.taken_at(state.at) == action)

    def info(self, state: State) -> dict[str, Any]:
        return {"action_mask": self.mask(state)}

    def mask(self, observation: State | View) -> NDArray[np.int8]:
        return np.array([self._applicable(observation, each) for each in RelativeAction], np.int8)

    def state_space(self) -> Space[Any]:
        """The same planes, with the stones that are out of view too."""
        return self.observation_space

    def full_state(self, state: State) -> NDArray[np.int8]:
        return self.encode(state)

    def _applicable(self, state: State | View, action: RelativeAction) -> bool:
        return objection(self._land, state, action.taken_at(state.at)) is None

    def _mark(self, plane: NDArray[np.int8], *cells: Cell) -> None:
        for x, y in cells:
            if x in self._columns and y in self._rows:
                plane[y - self._rows.start, x - self._columns.start] = 1


SPACES = StonesSpaces
