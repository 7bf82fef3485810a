"""A stronger agent from the same percepts: it looks a few drops ahead, and knows where to wait.

Each cycle it weighs pairs of a remembered stone and a next drop on a minimal bridge, by the
cycles of that errand and those expected for the drops after it. Waiting is weighed alike.
"""

from collections.abc import Iterator
from itertools import islice
from math import inf, log
from typing import NamedTuple

from fogbench.core.errors import InputError
from fogbench.core.options import Json
from fogbench.worlds.stones.actions import Action
from fogbench.worlds.stones.agents.errands import MOST_SITES, Site, survey_of
from fogbench.worlds.stones.explanation import explain_beliefs
from fogbench.worlds.stones.intentions import Beliefs
from fogbench.worlds.stones.land import Cell, neighbours
from fogbench.worlds.stones.options import StonesOptions
from fogbench.worlds.stones.rules import Rules, View

LARGEST_LAND = 10_000
_STONES_TRIED = 3
_FURTHEST_HORIZON = 3
_SEARCH_BUDGET = 100_000
"""In cells of land times errands, so that a larger land gets a nearer horizon."""


def check_land(options: StonesOptions) -> None:
    if (cells := len(options.chosen_land().cells)) > LARGEST_LAND:
        raise InputError(
            f"planner searches the land several times a move, so it takes at most "
            f"{LARGEST_LAND:,} cells of land, and this has {cells:,}. Use bdi, or a smaller land."
        )


class _Choice(NamedTuple):
    cycles: float
    """Expected from now to the horizon."""
    site: Site
    stone: Cell | None = None


class PlannerAgent:
    def __init__(self, rules: Rules) -> None:
        self._survey = survey_of(rules)
        self._beliefs = Beliefs(rules.land)
        affordable = int(log(_SEARCH_BUDGET / len(rules.land.cells), MOST_SITES)) - 1
        self._horizon = max(0, min(affordable, _FURTHEST_HORIZON))
        self._idle_with: frozenset[Cell] | None = None

    def act(self, view: View) -> Action:
        self._beliefs.perceive(view)
        stones, stay = frozenset(self._beliefs.stones), Action("move", view.at)
        # Once it has settled down to wait, only a new stone can change its mind.
        if stones == self._idle_with:
            return stay
        action = self._carry(stones) if view.holding else self._fetch_or_wait(stones)
        self._idle_with = stones if action == stay else None
        self._beliefs.execute(action)
        return action

    def explain(self) -> Json:
        cycles, site, stone = self._choice
        picks = [{"goal": stone, "plan": []}] if stone else []
        return {
            "beliefs": explain_beliefs(self._beliefs),
            "intentions": {"drop": [{"goal": site.drop, "plan": []}], "pick": picks},
            "expected_cycles": round(cycles, 1) if cycles < inf else None,
        }

    def _carry(self, stones: frozenset[Cell]) -> Action:
        at = self._beliefs.at
        length = self._beliefs.path_lengths(at)
        self._choice = min(
            _Choice(self._with_the_rest(length[site.stand] + 1, site, stones), site)
            for site in self._sites()
        )
        site = self._choice.site
        return Action("drop", site.drop) if at == site.stand else self._towards(site.stand)

    def _fetch_or_wait(self, stones: frozenset[Cell]) -> Action:
        at, dropped = self._beliefs.at, self._beliefs.dropped
        # A wait ends with the first good stone, so it leaves no others behind.
        rests = {site: self._rest(site, stones, growth=0) for site in self._sites()}
        site = min(rests, key=rests.__getitem__)
        # To half a cycle, so that the survey is often asked what it already knows.
        handicaps = tuple(round(2 * (rest - rests[site])) / 2 for rest in rests.values())

        def waiting_at(cell: Cell) -> float:
            return self._survey.waiting(dropped, cell, handicaps) + rests[site]

        choices = [*self._fetches(stones), _Choice(waiting_at(at), site)]
        self._choice = min(choices, key=lambda choice: choice.cycles)
        if self._choice.stone is not None:
            return self._fetch(self._choice.stone, self._choice.site)
        ground = self._beliefs.path_lengths(at)
        steps = [at, *(cell for cell in neighbours(at) if cell in ground)]
        return Action("move", min(steps, key=waiting_at))

    def _fetches(self, stones: frozenset[Cell]) -> Iterator[_Choice]:
        for site in self._sites():
            errands = self._survey.errands(self._beliefs.dropped, self._beliefs.at, site)
            for stone in islice(errands.quickest(stones), _STONES_TRIED):
                cycles = self._with_the_rest(errands.cycles[stone], site, stones - {stone})
                yield _Choice(cycles, site, stone)

    def _fetch(self, stone: Cell, site: Site) -> Action:
        """Makes for the side of the stone that is best for the walk there and on to the site."""
        at = self._beliefs.at
        there, back = self._beliefs.path_lengths(at), self._beliefs.path_lengths(site.stand)
        beside = [cell for cell in neighbours(stone) if cell in there]
        best = min(beside, key=lambda cell: (there[cell] + back[cell], there[cell]))
        return Action("pick", stone) if best == at else self._towards(best)

    def _towards(self, cell: Cell) -> Action:
        length = self._beliefs.path_lengths(cell)
        nearer = min(neighbours(self._beliefs.at), key=lambda step: length.get(step, inf))
        return Action("move", nearer)

    def _sites(self) -> list[Site]:
        return self._survey.sites(self._beliefs.dropped)

    def _with_the_rest(self, errand: float, site: Site, stones: frozenset[Cell]) -> float:
        return errand + self._rest(site, stones, round(errand))

    def _rest(self, site: Site, stones: frozenset[Cell], growth: int) -> float:
        return self._survey.forecast(self._beliefs.dropped, site, stones, growth, self._horizon)
