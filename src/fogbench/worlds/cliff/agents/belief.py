"""What an agent can know: every start and layout that fits what it has seen."""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from fogbench.worlds.cliff.agents.laps import FALLEN, LapProgress, Numbers
from fogbench.worlds.cliff.board import FLOOR, Cell, all_layouts, floor_in_window
from fogbench.worlds.cliff.options import CliffOptions
from fogbench.worlds.cliff.rules import Action, Observation

_BITS = {cell: 1 << place for place, cell in enumerate(FLOOR)}


class Belief:
    def __init__(self, rules: CliffOptions) -> None:
        self._rules = rules
        self._layout_bits = _layout_bits(rules.extra_cliff_num)
        every_layout = np.arange(len(self._layout_bits))
        self.cases: dict[LapProgress, Numbers] = {LapProgress(cell): every_layout for cell in FLOOR}
        """For each place where the agent may be, the layouts that fit. All are equally likely."""

    def see(self, observation: Observation) -> None:
        fitting = {
            progress: self._fitting(layouts, progress.cell, observation)
            for progress, layouts in self.cases.items()
        }
        self.cases = {progress: layouts for progress, layouts in fitting.items() if len(layouts)}

    def move(self, action: Action) -> None:
        """Updates the belief after a move that ended in neither a fall nor a lap."""
        moved = {progress.after(action): layouts for progress, layouts in self.cases.items()}
        self.cases = {new: fit for new, fit in moved.items() if new != FALLEN and not new.is_lap}

    def _fitting(self, layouts: Numbers, cell: Cell, observation: Observation) -> Numbers:
        side = self._rules.obs_side_len
        window, floor = observation[-side * side :], floor_in_window(cell, side)
        extra_cliffs = [other for other, place in floor.items() if window[place]]
        fixed_cliffs_fit = sum(window) - len(extra_cliffs) == side * side - len(floor)
        if not fixed_cliffs_fit or (self._rules.obs_include_loc and observation[0] != cell):
            return layouts[:0]
        in_sight, seen = sum(map(_BITS.__getitem__, floor)), sum(_BITS[c] for c in extra_cliffs)
        fitting: Numbers = layouts[self._layout_bits[layouts] & in_sight == seen]
        return fitting


@cache
def _layout_bits(extra_cliffs: int) -> NDArray[np.int64]:
    return np.array([sum(_BITS[cell] for cell in layout) for layout in all_layouts(extra_cliffs)])
