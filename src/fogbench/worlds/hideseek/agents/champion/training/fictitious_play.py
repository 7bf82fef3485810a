"""Fictitious play over routes: each round, both sides answer all that the other has played.

What a sighting turns out to be worth feeds back into every stage that can lead to it.
"""

from collections import defaultdict
from collections.abc import Iterator

import numpy as np

from fogbench.worlds.hideseek.agents.champion.book import (
    ANYWHERE,
    HIDER,
    SEEKER,
    Book,
    Route,
    Situation,
)
from fogbench.worlds.hideseek.agents.champion.training.atlas import seed_compiled_code
from fogbench.worlds.hideseek.agents.champion.training.evasion import Searches, evasive_route
from fogbench.worlds.hideseek.agents.champion.training.simulator import (
    DISCOUNT,
    Routes,
    SideTables,
    best_route,
    mean_worth,
)
from fogbench.worlds.hideseek.agents.champion.training.stages import (
    Schedule,
    Stage,
    StagedGame,
    TrainingPlan,
)

TRAINED_SHARES = (0.15, 0.35)
"""The share of trained seekers among those that the Ghost answers, and the same for hiders.

The rest are ordinary. A cautious seeker loses only a few steps against them, and a hider many.
"""
LEFT_OVER = 0.03
"""A seeker's route ends when no more than this share of the hiders is still to be met."""


def train(game: StagedGame, plan: TrainingPlan, seed: int = 0) -> Book:
    """The bold book: against the ordinary population and against itself."""
    return _Training(game, seed).book(plan)


class _Pool:
    """The routes of one side in one stage, as the other side meets them."""

    def __init__(self, given: Routes, trained_share: float) -> None:
        self._given, self._trained_share = given, trained_share
        self.trained: list[Route] = []

    def sample(self, count: int, rng: np.random.Generator) -> Routes:
        sample: Routes = rng.choice(self._given, count, replace=False)
        if self.trained:
            trained = round(count * self._trained_share)
            sample[:trained] = rng.choice(np.array(self.trained), trained)
        return sample


class _Training:
    def __init__(self, game: StagedGame, seed: int) -> None:
        self._game, self._seed = game, seed
        # Until a sighting has been played out, it is taken to end as under full sight.
        worth = DISCOUNT ** game.atlas.capture.astype(float)
        self._worth = (worth, worth.T.copy())
        self._answers: dict[Situation, list[Route]] = defaultdict(list)

    def book(self, plan: TrainingPlan) -> Book:
        for stages in self._game.stages(plan):
            self._play_rounds(stages)
        routes = {
            situation: list(map(_without_last_stays, kept))
            for situation, kept in self._answers.items()
        }
        pacmen, ghosts = self._game.fixed
        return Book(self._game.board, (int(pacmen[0]), int(ghosts[0])), routes)

    def _play_rounds(self, stages: list[Stage]) -> None:
        # Seeded afresh, so that one group's schedule does not change the draws of the next.
        self._rng = np.random.default_rng(self._seed)
        seed_compiled_code(self._seed)
        pools = [(self._pool(stage, SEEKER), self._pool(stage, HIDER)) for stage in stages]
        for _ in range(stages[0].schedule.rounds):
            for stage, (seekers, hiders) in zip(stages, pools, strict=True):
                self._answer(stage, HIDER, hiders, seekers)
                self._answer(stage, SEEKER, seekers, hiders)

    def _pool(self, stage: Stage, side: int) -> _Pool:
        return _Pool(self._game.ordinary_routes(stage, side), TRAINED_SHARES[side])

    def _answer(self, stage: Stage, side: int, own: _Pool, enemy: _Pool) -> None:
        schedule, rules = stage.schedule, self._side(side, stage.schedule)
        enemies = enemy.sample(schedule.sample, self._rng)
        for situation, route in _best_routes(stage, side, enemies, rules):
            _, here, there = situation
            own.trained.append(self._game.in_full(stage, side, _without_last_stays(route)))
            kept = self._answers[situation] = [*self._answers[situation], route][-schedule.kept :]
            if stage.is_sighting:
                others = enemy.sample(schedule.sample, self._rng)
                rules.worth[here, there] = mean_worth(np.array(kept), others, rules)

    def _side(self, side: int, schedule: Schedule) -> SideTables:
        atlas, meets = self._game.atlas, self._game.meets
        if side == SEEKER:
            # A Ghost that has not been met yet is some 30 steps from capture.
            outlook = np.full(schedule.lengths[SEEKER] + 1, DISCOUNT**30)
            return SideTables(atlas.dashes, meets, self._worth[side], 1.0, outlook, 0.0)
        # The danger from such a Pacman falls to nothing as time runs out.
        outlook = np.minimum(0.6, np.arange(schedule.horizon, -1, -1) / 150)
        return SideTables(atlas.walks, meets, self._worth[side], -1.0, outlook, schedule.effort)


def _best_routes(
    stage: Stage, side: int, enemies: Routes, rules: SideTables
) -> Iterator[tuple[Situation, Route]]:
    if side == HIDER and not stage.is_sighting:
        searches = Searches.of(enemies, rules.meets)
        for situation in stage.situations(side):
            yield situation, evasive_route(situation[1], rules.moves, searches, rules.effort)
        return
    for situation in stage.situations(side):
        _, here, there = situation
        # An enemy that starts in sight makes a sighting, which is another situation.
        unseen = enemies[~rules.meets[here, enemies[:, 0]] | (there != ANYWHERE)]
        route = best_route(here, stage.schedule.lengths[side], unseen, rules)
        if side == SEEKER:
            _stop_when_done(route, unseen, rules)
        yield situation, route


def _stop_when_done(route: Route, hiders: Routes, rules: SideTables) -> None:
    """The last few hiders of a sample are a poor guide, so they are left to the seeker's map."""
    unmet = ~np.logical_or.accumulate(rules.meets[route[1:], hiders[:, 1:]], axis=1)
    last = min(1 + int(np.count_nonzero(unmet.mean(axis=0) > LEFT_OVER)), len(route) - 1)
    route[last:] = route[last]


def _without_last_stays(route: Route) -> Route:
    return route[: np.flatnonzero(np.diff(route)).max(initial=0) + 2]
