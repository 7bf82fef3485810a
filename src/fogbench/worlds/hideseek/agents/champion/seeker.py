"""Pacman, where the book has no route."""

import numpy as np

from fogbench.worlds.hideseek.agents.champion.book import SEEKER
from fogbench.worlds.hideseek.agents.champion.capture import steps_to_capture
from fogbench.worlds.hideseek.agents.champion.player import RouteFollower


class Seeker(RouteFollower):
    side = SEEKER

    def _chase(self, here: int) -> int:
        """The move after which capture is nearest, if the Ghost answers as well as it can."""
        board = self._board
        suspects, chances = self._suspects()
        options = board.dashes[here]
        steps = steps_to_capture(board, here, options[:, None, None], board.walks[suspects])
        # The other two terms choose among equals, and lead on where the table forces nothing.
        costs = (steps.max(axis=2) + steps.mean(axis=2) / 100) @ chances
        return self._best(options, costs + board.distances(int(suspects[0]))[options] / 10_000)

    def _roam(self, here: int) -> int:
        """Heads for the view that is likeliest to show the Ghost, for the steps that it takes."""
        board = self._board
        whim = 1 + self._whim[board.floor] / 5
        steps = board.distances(here, dashing=True)
        chances = self._in_view(self._belief.sum(axis=0))
        worth = chances * whim / np.maximum(steps, 1) * (steps < board.size)
        worth[here] = 0
        options = board.dashes[here]
        remaining = board.distances(int(worth.argmax()), dashing=True)
        return self._best(options, remaining[options] - worth[options] / 2)
