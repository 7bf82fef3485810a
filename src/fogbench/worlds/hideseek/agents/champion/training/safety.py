"""The safe book: mixes for the fixed start and for every sighting that no reply exploits."""

from itertools import product
from typing import NamedTuple

import numpy as np

from fogbench.worlds.hideseek.agents.champion.book import HIDER, SEEKER, Book, Route, Situation
from fogbench.worlds.hideseek.agents.champion.training.atlas import seed_compiled_code
from fogbench.worlds.hideseek.agents.champion.training.double_oracle import (
    Meetings,
    Mix,
    Pools,
)
from fogbench.worlds.hideseek.agents.champion.training.evasion import (
    Searches,
    continued_evasively,
    merit,
)
from fogbench.worlds.hideseek.agents.champion.training.ordinary_seekers import opening_routes
from fogbench.worlds.hideseek.agents.champion.training.stages import StagedGame

AFTER_BOOK = 80.0
"""The steps that Pacman fears a hider will last, once it has outlasted the route."""
HOPED_AFTER_BOOK = 25.0
"""The steps that the Ghost counts on for the same."""
SIGHTING_STEPS, SEEKING_STEPS, HIDING_STEPS = 40, 80, 50
"""How far ahead routes are planned against a reply."""
CLOSE_ENOUGH = 0.2
"""In steps, between the best replies of the two sides at a sighting."""


class SafetyPlan(NamedTuple):
    sighting_rounds: tuple[int, ...] = (6, 10, 40)
    """The most rounds at one sighting, in each pass over them all."""
    seeking_rounds: int = 500
    hiding_rounds: int = 800
    """At the fixed start."""
    merit_steps: float = 6.0
    """How many steps against a reply the Ghost would give for beating every ordinary seeker."""
    ordinary_seekers: int = 3_072


def make_safe(game: StagedGame, bold: Book, plan: SafetyPlan, seed: int = 0) -> Book:
    """The bold book, with other routes from the fixed start, and for Pacman from sightings.

    The Ghost keeps its routes from sightings, where no mix lasts much longer against a reply.
    """
    book = Book(bold.board, bold.starts, bold.routes | chase_routes(game, plan, seed))
    for side, opening in ((SEEKER, seeking_mix), (HIDER, hiding_mix)):
        book.routes[situation(side, book.starts)] = opening(game, book, plan, seed).listed(4_000)
    return book


def situation(side: int, cells: tuple[int, int]) -> Situation:
    return side, cells[side], cells[1 - side]


def worst_meetings(game: StagedGame, book: Book, side: int) -> Meetings:
    """The steps from each sighting, if this side follows the book and the other replies."""
    meetings = Meetings(game, AFTER_BOOK if side == SEEKER else HOPED_AFTER_BOOK)
    mixes = {cells: Mix.of(book.routes[situation(side, cells)]) for cells in game.sightings}
    for cells in game.sightings * 3:
        _, steps = meetings.reply(1 - side, mixes[cells], cells[1 - side], SIGHTING_STEPS, [8.0], 3)
        meetings.set(*cells, steps)
    return meetings


def chase_routes(game: StagedGame, plan: SafetyPlan, seed: int) -> dict[Situation, list[Route]]:
    """Pacman's routes from sightings. What one is worth feeds back into all that lead to it."""
    meetings, rng = Meetings(game, AFTER_BOOK), np.random.default_rng(seed)
    every_pool = [Pools(meetings, cells, SIGHTING_STEPS) for cells in game.sightings]
    routes = {}
    for rounds, pools in product(plan.sighting_rounds, every_pool):
        pools.refresh()
        most = np.inf
        for _ in range(rounds):
            steps, mix = pools.solve(), pools.mix(SEEKER)
            longest = max(steps, pools.add(HIDER, pools.reply(HIDER, rng.uniform(10, 30), 4)))
            if longest < most:
                most, routes[situation(SEEKER, pools.cells)] = longest, mix.listed(200)
            shortest = pools.add(SEEKER, pools.reply(SEEKER, rng.uniform(3, 15), 2))
            if most - shortest < CLOSE_ENOUGH:
                break
        meetings.set(*pools.cells, most)
    return routes


def seeking_mix(game: StagedGame, book: Book, plan: SafetyPlan, seed: int) -> Mix:
    """Pacman's routes from the fixed start."""
    pools = Pools(worst_meetings(game, book, SEEKER), book.starts, SEEKING_STEPS)
    rng = np.random.default_rng(seed)
    for progress in np.linspace(0, 1, plan.seeking_rounds):
        pools.add(HIDER, pools.reply(HIDER, rng.uniform(15, 60), 6))
        pools.add(SEEKER, pools.reply(SEEKER, rng.uniform(5, 20), 2))
        pools.solve_softly(tolerance=2 - progress)
    return pools.mix(SEEKER)


def hiding_mix(game: StagedGame, book: Book, plan: SafetyPlan, seed: int) -> Mix:
    """The Ghost's: a mix that lasts against any reply, and that ordinary seekers often miss."""
    rng = np.random.default_rng(seed)
    seed_compiled_code(seed)
    starts = game.fixed[SEEKER], game.fixed[HIDER], game.random[HIDER]
    ordinary = opening_routes(game.atlas, *starts, plan.ordinary_seekers, game.max_steps)
    searches = Searches.of(ordinary, game.meets)
    steps = min(HIDING_STEPS, game.max_steps)
    pools = Pools(worst_meetings(game, book, HIDER), book.starts, steps)
    for route in Mix.of(book.routes[situation(HIDER, book.starts)]).routes:
        pools.add(HIDER, route, merit(route, searches))
    for progress in np.linspace(0, 1, plan.hiding_rounds):
        # In the last rounds only seekers are added, to close the gaps in the mix.
        if progress < 0.7:
            sample = Mix(list(rng.choice(ordinary, 64)), np.full(64, rng.uniform(1e-3, 0.2) / 64))
            beginning = pools.reply(HIDER, rng.uniform(5, 25), 2, sample)[: rng.integers(20, 50)]
            route = continued_evasively(beginning, game.atlas.walks, searches)
            pools.add(HIDER, route, merit(route, searches))
        _add_replies(pools, SEEKER, rng)
        pools.solve_softly(0.4 - 0.25 * progress, plan.merit_steps)
    return pools.mix(HIDER)


def _add_replies(pools: Pools, side: int, rng: np.random.Generator) -> None:
    """Adds one from the start, and one that goes on from the first steps of a route of the mix.

    A search from the start loses many good routes early, to others that only begin better.
    """
    routes, chances = pools.mix(side)
    beginning = routes[rng.choice(len(routes), p=chances)][: rng.integers(4, 13)]
    pools.add(side, pools.reply(side, rng.uniform(5, 25), 12))
    pools.add(side, pools.reply(side, rng.uniform(5, 25), 6, beginning=beginning))
