"""What the seeker and the hider share: the walls, a map of the enemy, and following a route."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from random import Random
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogbench.worlds.hideseek.agents.champion.board import (
    Board,
    Cells,
    Mask,
    Terms,
    Values,
    board_of,
)
from fogbench.worlds.hideseek.agents.champion.book import ANYWHERE, SEEKER, Book, shipped_book
from fogbench.worlds.hideseek.maze import DIRECTIONS, FLOOR, WALL, Cell, Move

CHASE_STEPS = 4
"""For how long a sighting says enough about the enemy's cell to use the capture table."""
SUSPECTS = 24
"""How many of the enemy's likeliest cells are looked up in it."""
RESTLESSNESS = 0.9
"""The chance that an enemy on the move does move in a step."""
SETTLING = 0.4
"""Over the square of a cell's exposure, the chance that a moving Ghost stops there for good."""
DOUBT = 0.003
"""The share of the map that is spread evenly at each step, for enemies that do neither."""


class RouteFollower(ABC):
    """Plays one game. `enemy_starts` are the cells where the enemy may start, if that is known."""

    side: int

    def __init__(
        self,
        terms: Terms,
        rng: Random,
        enemy_starts: Sequence[Cell] = (),
        find_book: Callable[[Board, bool], Book | None] = shipped_book,
        safe: bool = True,
    ) -> None:
        self.terms = terms
        self._rng = rng
        self._noise = np.random.default_rng(rng.getrandbits(64))
        self._enemy_starts = enemy_starts
        self._find_book = find_book
        # The safe book's mixes are made for a known start.
        self._safe = safe and len(enemy_starts) <= 1
        self._steps = 0
        self._route: list[int] = []
        self._mode = ""
        self._last_sighting: Cell | None = None
        self._steps_unseen = CHASE_STEPS

    def step(self, grid: NDArray[Any], position: Cell, enemy: Cell | None) -> tuple[Move, int]:
        if self._steps == 0:
            self._begin(grid)
        self._learn_walls(grid)
        here = int(self._board.numbers[position])
        book = self._find_book(self._board, self._safe)
        if enemy is not None:
            self._sight(book, here, enemy)
        elif self._steps == 0:
            self._open(book, here)
        else:
            self._steps_unseen += 1
            self._belief = self._after_enemy_move()
        if enemy is None:
            self._rule_out((grid == FLOOR)[self._board.floor])
        self._steps += 1
        return self._board.move(here, self._choose(here))

    def explain(self) -> dict[str, Any]:
        suspects, chances = self._suspects()
        return {
            "mode": self._mode,
            "route": [self._board.place(cell) for cell in self._route[:SUSPECTS]],
            "enemy": [
                [*self._board.place(cell), round(float(chance), 3)]
                for cell, chance in zip(suspects, chances, strict=True)
            ],
        }

    @abstractmethod
    def _chase(self, here: int) -> int:
        """The next cell, while the enemy is in sight or has just been."""

    @abstractmethod
    def _roam(self, here: int) -> int:
        """The next cell at any other time."""

    def _choose(self, here: int) -> int:
        if self._route:
            self._mode = "book"
            return self._route.pop(0)
        if self._steps_unseen < CHASE_STEPS:
            self._mode = "chase"
            return self._chase(here)
        self._mode = "search" if self.side == SEEKER else "hide"
        return self._roam(here)

    def _begin(self, grid: NDArray[Any]) -> None:
        self._board = board_of(grid != WALL, self.terms)
        # Where walls are hidden, no more show at once than there are rays.
        walls_shown = np.count_nonzero(grid == WALL) > len(DIRECTIONS)
        self._surely_floor = self._board.floor & walls_shown
        self._whim = self._noise.random(grid.shape)
        """A liking for each place, which varies play from game to game."""
        self._suspect(self._board.cells)

    def _learn_walls(self, grid: NDArray[Any]) -> None:
        """A place counts as floor until it is seen to be a wall."""
        before = self._board
        self._board = board_of(before.floor & (grid != WALL), self.terms)
        self._belief = self._belief[:, self._board.floor[before.floor]]
        self._surely_floor |= grid == FLOOR

    def _open(self, book: Book | None, here: int) -> None:
        # Where walls are hidden, the cells that the rules offer include walls.
        board = self._board
        starts = [int(board.numbers[start]) for start in self._enemy_starts if board.floor[start]]
        if not starts and book is not None and here == book.starts[self.side]:
            starts = [book.starts[1 - self.side]]
        if starts:
            self._suspect(np.array(starts))
        if len(starts) == 1:
            self._last_sighting = board.place(starts[0])
        self._safe &= len(starts) == 1
        self._take_route(book, here, starts[0] if len(starts) == 1 else ANYWHERE)

    def _sight(self, book: Book | None, here: int, enemy: Cell) -> None:
        there = int(self._board.numbers[enemy])
        self._suspect(np.array([there]))
        self._last_sighting, self._steps_unseen = enemy, 0
        self._take_route(book, here, there)

    def _suspect(self, cells: Cells) -> None:
        self._belief = np.zeros((2, self._board.size))
        """The chance of each cell: for an enemy on the move, and for one that has settled."""
        self._belief[0, cells] = 1 / len(cells)

    def _take_route(self, book: Book | None, here: int, there: int) -> None:
        routes = book.routes.get((self.side, here, there)) if book else None
        self._route = self._rng.choice(routes)[1:].tolist() if routes else []

    def _after_enemy_move(self) -> Values:
        board = self._board
        moves = (board.walks if self.side == SEEKER else board.dashes)[:, 1:]
        possible = moves != board.cells[:, None]
        moving, settled = self._belief
        share = RESTLESSNESS * moving / np.maximum(possible.sum(axis=1), 1)
        # Every move can be made backwards, so a cell's destinations are its sources too.
        moving = (1 - RESTLESSNESS) * moving + (share[moves] * possible).sum(axis=1)
        settling = moving * SETTLING / (1 + self._exposure()) ** 2 if self.side == SEEKER else 0
        return np.array([moving - settling, settled + settling])

    def _rule_out(self, in_sight: Mask) -> None:
        belief = (self._belief + DOUBT / self._belief.size) * ~in_sight
        self._belief = belief / (belief.sum() or 1)

    def _suspects(self) -> tuple[Cells, Values]:
        chances = self._belief.sum(axis=0)
        likeliest = np.argsort(-chances, kind="stable")[:SUSPECTS]
        likeliest = likeliest[chances[likeliest] >= chances.max() / 100]
        return likeliest, chances[likeliest]

    def _exposure(self) -> Values:
        """From how many cells each cell can be seen."""
        return self._in_view(np.ones(self._board.size))

    def _in_view(self, amounts: Values) -> Values:
        """For each cell, how much of `amounts` Pacman can expect to see from it."""
        board = self._board
        is_floor = np.append(np.where(self._surely_floor[board.floor], 1, 0.5), 0)
        clear = is_floor[board.rays].cumprod(axis=2)
        along_rays = (np.append(amounts, 0)[board.rays] * clear).sum(axis=(1, 2))
        return np.asarray(amounts * is_floor[:-1] + along_rays)

    def _best(self, options: Cells, costs: NDArray[Any]) -> int:
        """The cheapest option. Chance breaks ties."""
        return int(self._rng.choice(options[costs <= costs.min() + 1e-9].tolist()))
