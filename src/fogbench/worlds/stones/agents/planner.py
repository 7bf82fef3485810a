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


class Choice(NamedTuple):
    cycles: float
    """Expected from now to the horizon."""
    site: Site
    stone: Cell | None = None


class PlannerAgent:
    def __init__(self, rules: Rules) -> None:
        self._planner = Planner(rules)
        self._beliefs = Beliefs(rules.land)
        self._idle_with: frozenset[Cell] | None = None

    def act(self, view: View) -> Action:
        self._beliefs.perceive(view)
        stones, stay = frozenset(self._beliefs.stones), Action("move", view.at)
        # Once it has settled down to wait, only a new stone can change its mind.
        if stones == self._idle_with:
            return stay
        self._choice, action = self._planner.decide(self._beliefs)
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


class Planner:
    """Chooses from beliefs, and remembers nothing of a trial."""

    def __init__(self, rules: Rules) -> None:
        self.survey = survey_of(rules)
        affordable = int(log(_SEARCH_BUDGET / len(rules.land.cells), MOST_SITES)) - 1
        self.horizon = max(0, min(affordable, _FURTHEST_HORIZON))

    def decide(self, beliefs: Beliefs) -> tuple[Choice, Action]:
        return self._carry(beliefs) if beliefs.holding else self._fetch_or_wait(beliefs)

    def with_the_rest(
        self, beliefs: Beliefs, errand: float, site: Site, used: Cell | None = None
    ) -> float:
        """The cycles of an errand that ends at a site, and of the drops after it."""
        stones = frozenset(beliefs.stones) - {used}
        rest = self.survey.forecast(beliefs.dropped, site, stones, round(errand), self.horizon)
        return errand + rest

    def _carry(self, beliefs: Beliefs) -> tuple[Choice, Action]:
        length = beliefs.path_lengths(beliefs.at)
        choice = min(
            Choice(self.with_the_rest(beliefs, length[site.stand] + 1, site), site)
            for site in self.survey.sites(beliefs.dropped)
        )
        drop, stand = choice.site
        return choice, Action("drop", drop) if beliefs.at == stand else _towards(beliefs, stand)

    def _fetch_or_wait(self, beliefs: Beliefs) -> tuple[Choice, Action]:
        wait = Waiting(self, beliefs)
        choices = [*self._fetches(beliefs), Choice(wait.cycles_at(beliefs.at), wait.site)]
        choice = min(choices, key=lambda choice: choice.cycles)
        if choice.stone is not None:
            return choice, _fetch(beliefs, choice.stone, choice.site)
        return choice, Action("move", wait.best_step(beliefs.at))

    def _fetches(self, beliefs: Beliefs) -> Iterator[Choice]:
        stones = frozenset(beliefs.stones)
        for site in self.survey.sites(beliefs.dropped):
            errands = self.survey.errands(beliefs.dropped, beliefs.at, site)
            for stone in islice(errands.quickest(stones), _STONES_TRIED):
                cycles = self.with_the_rest(beliefs, errands.cycles[stone], site, used=stone)
                yield Choice(cycles, site, stone)


class Waiting:
    """What it is worth to wait for a new stone, at each cell."""

    def __init__(self, planner: Planner, beliefs: Beliefs) -> None:
        self._survey, self._dropped = planner.survey, beliefs.dropped
        self._ground, stones = beliefs.path_lengths(beliefs.at), frozenset(beliefs.stones)
        # A wait ends with the first good stone, so it leaves no others behind.
        rests = {
            site: self._survey.forecast(self._dropped, site, stones, 0, planner.horizon)
            for site in self._survey.sites(self._dropped)
        }
        self.site = min(rests, key=rests.__getitem__)
        self._rest = rests[self.site]
        # To half a cycle, so that the survey is often asked what it already knows.
        self._handicaps = tuple(round(2 * (rest - self._rest)) / 2 for rest in rests.values())

    def cycles_at(self, cell: Cell) -> float:
        return self._survey.waiting(self._dropped, cell, self._handicaps) + self._rest

    def best_step(self, at: Cell) -> Cell:
        steps = [at, *(cell for cell in neighbours(at) if cell in self._ground)]
        return min(steps, key=self.cycles_at)

    def gain_at(self, cell: Cell, otherwise: float) -> float:
        """What one cycle at a cell saves on average, if the best plan now takes `otherwise`."""
        offers = self._survey.offers(self._dropped, cell, self._handicaps)
        return offers.gain_of_waiting(otherwise - self._rest)


def _fetch(beliefs: Beliefs, stone: Cell, site: Site) -> Action:
    """Makes for the side of the stone that is best for the walk there and on to the site."""
    there, back = beliefs.path_lengths(beliefs.at), beliefs.path_lengths(site.stand)
    beside = [cell for cell in neighbours(stone) if cell in there]
    best = min(beside, key=lambda cell: (there[cell] + back[cell], there[cell]))
    return Action("pick", stone) if best == beliefs.at else _towards(beliefs, best)


def _towards(beliefs: Beliefs, cell: Cell) -> Action:
    length = beliefs.path_lengths(cell)
    return Action("move", min(neighbours(beliefs.at), key=lambda step: length.get(step, inf)))
