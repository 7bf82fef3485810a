"""The cycles that it takes to fetch a stone to the next place on a bridge, or to wait for one."""

from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import lru_cache
from itertools import islice
from math import exp, inf
from typing import NamedTuple, TypeAlias

from fogbench.worlds.stones.bridges import Bridges
from fogbench.worlds.stones.land import START, Cell, distance, neighbours
from fogbench.worlds.stones.rules import Rules

Dropped: TypeAlias = tuple[Cell, ...]

MOST_SITES = 6
_NEAREST = 200
"""Stones count on this many cells of land around the agent, and as many around the site."""
_CELLS_KEPT = 300_000
_FORECASTS_KEPT = 50_000
_LEAST_PROBABILITY = 0.001
"""A schedule may bring stones even where chance brings none."""


class Site(NamedTuple):
    """A next drop, and the cell from which to make it."""

    drop: Cell
    stand: Cell


class Errands:
    """For each cell, the cycles that it would take to fetch a stone from there and drop it."""

    def __init__(self, cycles: Mapping[Cell, float], spawn_rate: float) -> None:
        self.cycles = dict(sorted(cycles.items(), key=lambda errand: errand[1]))
        self._spawn_rate = spawn_rate
        self.waiting = self._cost_of_waiting()

    def quickest(self, stones: Collection[Cell]) -> Iterator[Cell]:
        return filter(stones.__contains__, self.cycles)

    def cycles_between_stones(self) -> float:
        return 1 / (self._spawn_rate * len(self.cycles))

    def expected(self, fallback: float, growth: float) -> float:
        """The mean of the quickest errand, once stones have had `growth` cycles to appear."""
        appeared = 1 - exp(-self._spawn_rate * growth)
        mean, none_quicker = 0.0, 1.0
        for cycles in self.cycles.values():
            if cycles >= fallback:
                break
            mean += none_quicker * appeared * cycles
            none_quicker *= 1 - appeared
        return mean + none_quicker * fallback

    def gain_of_waiting(self, fallback: float) -> float:
        """The cycles saved on average by a stone that may appear in the next cycle."""
        return self._spawn_rate * sum(max(0, fallback - cycles) for cycles in self.cycles.values())

    def _cost_of_waiting(self) -> float:
        """The mean wait and errand, for an agent that takes only a stone which beats waiting on."""
        best, total = inf, 0.0
        for count, cycles in enumerate(self.cycles.values(), start=1):
            if cycles >= best:
                break
            total += cycles
            best = (1 / self._spawn_rate + total) / count
        return best


class Survey:
    """All that follows from the public rules alone, so that trials can share it.

    Each answer is worked out when first needed. What is remembered changes only the speed.
    """

    def __init__(self, rules: Rules) -> None:
        self._land = rules.land
        self._view_distance = rules.view_distance
        self._bridges = Bridges(rules.land)
        columns, rows = rules.spawn_area()
        attempts = 2 * max(rules.spawn_probability, _LEAST_PROBABILITY)
        self._spawn_rate = attempts / (len(columns) * len(rows))
        remember = lru_cache(_CELLS_KEPT // min(len(rules.land.cells), 2 * _NEAREST))
        self.sites = remember(self._sites)
        self.errands = remember(self._errands)
        self.waiting = remember(self._waiting)
        self.forecast = lru_cache(_FORECASTS_KEPT)(self._forecast)

    def next_drops(self, dropped: Dropped) -> list[Cell]:
        """Every way to go on with a minimal bridge."""
        return self._bridges.next_drops(dropped[-1] if dropped else START)

    def _sites(self, dropped: Dropped) -> list[Site]:
        """The most direct ways to go on with a minimal bridge."""
        last = dropped[-1] if dropped else START
        length = self._land.path_lengths(last, dropped)
        sites = [
            Site(drop, stand)
            for drop in self.next_drops(dropped)
            for stand in neighbours(drop)
            if stand in length
        ]
        sites.sort(key=lambda site: length[site.stand] + distance(site.drop, self._land.monster))
        return sites[:MOST_SITES]

    def _errands(self, dropped: Dropped, at: Cell, site: Site) -> Errands:
        there = self._land.path_lengths(at, dropped)
        back = self._land.path_lengths(site.stand, dropped)
        cycles = {}
        for stone in dict.fromkeys([*self._nearest_land(there), *self._nearest_land(back)]):
            if walks := [there[cell] + back[cell] for cell in neighbours(stone) if cell in back]:
                cycles[stone] = min(walks) + 2  # The pick and the drop.
        return Errands(cycles, self._spawn_rate)

    def _nearest_land(self, nearest_first: Iterable[Cell]) -> Iterator[Cell]:
        return islice(filter(self._land.dry.__contains__, nearest_first), _NEAREST)

    def _waiting(self, dropped: Dropped, at: Cell, handicaps: tuple[float, ...]) -> float:
        return self.offers(dropped, at, handicaps).waiting

    def offers(self, dropped: Dropped, at: Cell, handicaps: tuple[float, ...]) -> Errands:
        """The errands for new stones in view, free to choose the site, which adds its handicap."""
        cycles: dict[Cell, float] = {}
        for site, handicap in zip(self.sites(dropped), handicaps, strict=True):
            for stone, errand in self.errands(dropped, at, site).cycles.items():
                # No stone appears under the agent, and one out of view would go unnoticed.
                if 0 < distance(at, stone) < self._view_distance:
                    cycles[stone] = min(errand + handicap, cycles.get(stone, inf))
        return Errands(cycles, self._spawn_rate)

    def _forecast(
        self, dropped: Dropped, site: Site, stones: frozenset[Cell], growth: int, horizon: int
    ) -> float:
        """The cycles expected for the `horizon` drops after that at `site`.

        `stones` are those known to be left. Others will have had `growth` cycles to appear.
        """
        if site.drop == self._land.monster or horizon == 0:
            return distance(site.drop, self._land.monster)
        dropped, best = (*dropped, site.drop), inf
        for following in self.sites(dropped):
            errands = self.errands(dropped, site.stand, following)
            stone = next(errands.quickest(stones), None)
            if stone is not None and errands.cycles[stone] < errands.waiting:
                cycles = errands.expected(errands.cycles[stone], growth)
                left, grown = stones - {stone}, growth + cycles
            else:
                # This errand uses up one of the stones that have yet to appear.
                cycles = errands.expected(errands.waiting, growth)
                left, grown = stones, max(0, growth + cycles - errands.cycles_between_stones())
            rest = self.forecast(dropped, following, left, round(grown), horizon - 1)
            best = min(best, cycles + rest)
        return best


survey_of = lru_cache(maxsize=2)(Survey)
