"""The Ghost, where the book has no route."""

import numpy as np

from fogbench.worlds.hideseek.agents.champion.book import HIDER
from fogbench.worlds.hideseek.agents.champion.capture import steps_to_capture
from fogbench.worlds.hideseek.agents.champion.player import RouteFollower

STEALTH = 2.0
"""How many times longer the Ghost expects to last where Pacman cannot see it."""
WALKING = 0.05
"""What one step towards a hiding place costs, in cells of exposure."""
MEETING = 10.0
"""The same for a hiding place that Pacman can reach first."""


class Hider(RouteFollower):
    side = HIDER

    def _choose(self, here: int) -> int:
        # The book's routes end in their hiding places.
        if self._mode == "book" and not self._route and self._steps_unseen:
            return here
        return super()._choose(here)

    def _chase(self, here: int) -> int:
        """The move after which capture is farthest, if Pacman answers as well as it can."""
        board = self._board
        suspects, chances = self._suspects()
        options = board.walks[here]
        pacman, ghost = board.dashes[suspects], options[:, None, None]
        steps = steps_to_capture(board, here, pacman, ghost).astype(float)
        steps *= np.where(board.sees(pacman, ghost), 1, STEALTH)
        # The other two terms choose among equals, and lead on where the table forces nothing.
        safety = np.log1p(steps.min(axis=2) + steps.mean(axis=2) / 100) @ chances
        return self._best(options, -safety - board.distances(int(suspects[0]))[options] / 1e6)

    def _roam(self, here: int) -> int:
        """Walks to a cell that is seen from few others, and stays there."""
        board = self._board
        steps = board.distances(here)
        costs = self._exposure() + WALKING * steps + self._whim[board.floor]
        if self._last_sighting is not None:
            pacman = int(board.numbers[self._last_sighting])
            costs += MEETING * (board.distances(pacman) < steps)
        hiding_place = int(np.where(steps < board.size, costs, np.inf).argmin())
        options = board.walks[here]
        return self._best(options, board.distances(hiding_place)[options])
