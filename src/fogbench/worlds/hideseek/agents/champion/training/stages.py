"""The game falls into stages, each from a start or a sighting to the next meeting."""

from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fogbench.worlds.hideseek.agents.champion.agent import terms_of
from fogbench.worlds.hideseek.agents.champion.board import Cells, board_of
from fogbench.worlds.hideseek.agents.champion.book import (
    ANYWHERE,
    HIDER,
    SEEKER,
    Route,
    Situation,
)
from fogbench.worlds.hideseek.agents.champion.training import ordinary_hiders, ordinary_seekers
from fogbench.worlds.hideseek.agents.champion.training.atlas import Atlas
from fogbench.worlds.hideseek.agents.champion.training.simulator import Routes
from fogbench.worlds.hideseek.maze import FLOOR
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.rules import Rules


class Schedule(NamedTuple):
    """How much work goes into one kind of stage."""

    rounds: int
    kept: int
    """The answers of this many last rounds go into the book."""
    population: int
    """The enemies that are drawn for each side."""
    sample: int
    """How many of them it answers in one round."""
    lengths: tuple[int, int]
    """The steps in each side's routes."""
    horizon: int
    """The steps that the Ghost must last."""
    effort: float = 0.001
    """What a move costs the Ghost. The larger the sample, the less it needs to be."""


class TrainingPlan(NamedTuple):
    sightings: Schedule = Schedule(6, 4, 256, 192, (16, 20), 120)
    fixed_start: Schedule = Schedule(48, 40, 24_000, 6_000, (40, 200), 200, 0.0002)
    random_starts: Schedule = Schedule(5, 4, 18_000, 6_000, (40, 200), 200, 0.0002)


class Stage(NamedTuple):
    cells: tuple[Cells, Cells]
    """Where each side may be when it begins."""
    schedule: Schedule
    is_sighting: bool = False

    def situations(self, side: int) -> Iterator[Situation]:
        enemy = self.cells[1 - side]
        for cell in self.cells[side].tolist():
            yield side, cell, int(enemy[0]) if len(enemy) == 1 else ANYWHERE


class StagedGame:
    """One maze under one set of rules."""

    def __init__(self, options: HideSeekOptions) -> None:
        board = self.board = board_of(options.maze.grid == FLOOR, terms_of(Rules.of(options)))
        self.atlas = Atlas.of(board)
        self.fixed = self._starts(replace(options, starts="fixed"))
        self.random = self._starts(replace(options, starts="random"))
        self._caught = board.caught(board.cells[:, None], board.cells)
        self.meets = board.sees(board.cells[:, None], board.cells) | self._caught
        self.max_steps = options.max_steps
        unsealed = self.atlas.distance[self.fixed[SEEKER][0]] < board.size
        self._sightings = np.argwhere(self.meets & ~self._caught & unsealed)

    @property
    def sightings(self) -> list[tuple[int, int]]:
        """Pacman's cell and the Ghost's, with those that are nearest to a capture first."""
        pairs = [(pacman, ghost) for pacman, ghost in self._sightings.tolist()]
        return sorted(pairs, key=lambda pair: int(self.atlas.capture[pair]))

    def stages(self, plan: TrainingPlan) -> list[list[Stage]]:
        """In groups to train together. No stage leads to one of a later group."""
        return [
            [Stage((pair[:1], pair[1:]), plan.sightings, True) for pair in self._sightings],
            [Stage(self.fixed, plan.fixed_start)],
            [Stage(self.random, plan.random_starts)],
        ]

    def ordinary_routes(self, stage: Stage, side: int) -> Routes:
        pacmen, ghosts = stage.cells
        count, steps = stage.schedule.population, stage.schedule.horizon
        if side == HIDER:
            steps = stage.schedule.lengths[SEEKER]
            return ordinary_hiders.hiding_routes(self.atlas, ghosts, pacmen, count, steps)
        if stage.is_sighting:
            return ordinary_seekers.chase_routes(
                self.atlas, *self.random, pacmen[0], ghosts[0], count, steps
            )
        return ordinary_seekers.opening_routes(
            self.atlas, pacmen, self.fixed[HIDER], self.random[HIDER], count, steps
        )

    def in_full(self, stage: Stage, side: int, route: Route) -> Route:
        """A trained route as the enemy faces it, with as many steps as the enemy plans for."""
        if side == SEEKER:
            ghosts = stage.cells[HIDER]
            return ordinary_seekers.continued(self.atlas, route, ghosts, stage.schedule.horizon)
        return route[np.minimum(np.arange(stage.schedule.lengths[SEEKER] + 1), len(route) - 1)]

    def _starts(self, options: HideSeekOptions) -> tuple[Cells, Cells]:
        pacman, ghost, _ = options.start_cells
        numbers = self.board.numbers
        return np.array([numbers[at] for at in pacman]), np.array([numbers[at] for at in ghost])
