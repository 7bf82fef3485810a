"""Mixes of routes that no reply does well against.

Each side has a pool of routes. Each pool is mixed so as to do well against the other, each side
adds its best reply to the other's mix, and so on until no reply gains much.
"""

from collections.abc import Iterable, Sequence
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.optimize import linprog

from fogbench.worlds.hideseek.agents.champion.board import Values
from fogbench.worlds.hideseek.agents.champion.book import HIDER, SEEKER, Route
from fogbench.worlds.hideseek.agents.champion.training.replies import (
    Outlook,
    best_reply,
    steps_against,
)
from fogbench.worlds.hideseek.agents.champion.training.simulator import Routes
from fogbench.worlds.hideseek.agents.champion.training.stages import StagedGame

POOL = 500
"""The most routes that a side keeps."""
_UPDATES, _RATE, _FIRST_CHANCE = 200, 0.035, 1e-3
_SPREAD = 0.03
"""The share of a mix that a reply takes to be spread over the whole pool.

It makes a route go on sensibly after it has met all of the mix.
"""


class Mix(NamedTuple):
    routes: Sequence[Route]
    chances: Values

    @classmethod
    def of(cls, listed: Sequence[Route]) -> "Mix":
        """From a book's list, in which a route that is listed twice is twice as likely."""
        alike: dict[bytes, list[Route]] = {}
        for route in listed:
            alike.setdefault(route.tobytes(), []).append(route)
        counts = np.array([len(routes) for routes in alike.values()])
        return cls([routes[0] for routes in alike.values()], counts / len(listed))

    def listed(self, about: int) -> list[Route]:
        """As a book's list of about this length."""
        counts = np.rint(self.chances * about).astype(int).tolist()
        return [route for route, n in zip(self.routes, counts, strict=True) for _ in range(n)]


class Meetings:
    """The steps that remain after each meeting, as both sides look them up."""

    def __init__(self, game: StagedGame, after_book: float) -> None:
        """Until a sighting has been played out, it is taken to end as under full sight."""
        self._gone = game.board.size
        meets = np.pad(game.meets, ((0, 1), (0, 0)), constant_values=True)
        steps = np.pad(game.atlas.capture * 1.0, ((0, 1), (0, 0)), constant_values=after_book)
        self.sides = (
            Outlook(game.atlas.dashes, meets.T.copy(), steps.T.copy(), 1.0, after_book),
            Outlook(game.atlas.walks, meets, steps, -1.0, after_book),
        )

    def set(self, pacman: int, ghost: int, steps: float) -> None:
        self.sides[SEEKER].remaining[ghost, pacman] = steps
        self.sides[HIDER].remaining[pacman, ghost] = steps

    def in_rows(self, side: int, routes: Sequence[Route], steps: int) -> Routes:
        """Cut or filled to one length: a hider stays where it is, and a seeker leaves the book."""
        rows = np.empty((len(routes), steps + 1), np.int16)
        for row, route in zip(rows, routes, strict=True):
            row[len(route) :] = self._gone if side == SEEKER else route[-1]
            row[: len(route)] = route[: steps + 1]
        return rows

    def reply(
        self,
        side: int,
        mix: Mix,
        start: int,
        steps: int,
        guesses: Iterable[float],
        width: int,
        kept_steps: Iterable[int] = (0,),
    ) -> tuple[Route, float]:
        """The best route of a search with each guess, and the game's mean length with it.

        For each of `kept_steps` it searches again, from that far along the best route yet.
        """
        enemies, outlook = self.in_rows(1 - side, mix.routes, steps), self.sides[side]
        chances = _all_different(mix.chances)
        best, cost = np.array([start], np.int16), np.inf
        for kept, guess in product(kept_steps, guesses):
            route = best_reply(best[: kept + 1], enemies, chances, outlook, guess, width)
            (row,) = self.in_rows(side, [route], steps)
            found = outlook.sign * float(steps_against(row, enemies, outlook) @ mix.chances)
            if found < cost:
                best, cost = route, found
        return best, abs(cost)


class Pools:
    """Both sides' routes from one pair of cells, and each side's mix of them."""

    def __init__(self, meetings: Meetings, cells: tuple[int, int], steps: int) -> None:
        self.meetings, self.cells, self.steps = meetings, cells, steps
        self.routes: tuple[list[Route], list[Route]] = ([], [])
        self.chances = [np.zeros(0), np.zeros(0)]
        self.merits = np.zeros(0)
        """What each hider is worth besides its steps against the seekers."""
        self._rows = [meetings.in_rows(side, [], steps) for side in (SEEKER, HIDER)]
        self._lengths = np.zeros((0, 0))
        """Of the game between each seeker and each hider."""
        for side in (SEEKER, HIDER):
            self.add(side, np.full(steps + 1, cells[side], np.int16))
            self.chances[side][:] = 1

    def add(self, side: int, route: Route, merit: float = 0.0) -> float:
        """Adds a route with no chance yet. Returns its mean length against the other's mix."""
        if len(self.routes[side]) == POOL:
            # The newest have had no turn yet.
            self._drop(side, int(self.chances[side][:-2].argmin()))
        row = self.meetings.in_rows(side, [route], self.steps)
        lengths = steps_against(row[0], self._rows[1 - side], self.meetings.sides[side])
        self.routes[side].append(route)
        self.chances[side] = np.append(self.chances[side], 0)
        self.merits = np.append(self.merits, [merit] * (side == HIDER))
        self._rows[side] = np.vstack([self._rows[side], row])
        self._lengths = np.concatenate([self._lengths, np.expand_dims(lengths, side)], axis=side)
        return float(lengths @ self.chances[1 - side])

    def reply(
        self,
        side: int,
        guess: float,
        width: int,
        others: Mix | None = None,
        beginning: Route | None = None,
    ) -> Route:
        """A good route against the other side's mix, and against `others` too."""
        enemies, chances = self._rows[1 - side], self.chances[1 - side]
        chances = chances + _SPREAD / len(chances)
        if others is not None:
            enemies = np.vstack(
                [enemies, self.meetings.in_rows(1 - side, others.routes, self.steps)]
            )
            chances = np.append(chances, others.chances)
        outlook = self.meetings.sides[side]
        beginning = self.routes[side][0][:1] if beginning is None else beginning
        return best_reply(beginning, enemies, _all_different(chances), outlook, guess, width)

    def mix(self, side: int) -> Mix:
        return Mix(list(self.routes[side]), self.chances[side] / self.chances[side].sum())

    def refresh(self) -> None:
        """Plays the pools again, after the steps that remain from meetings have changed."""
        seeking = self.meetings.sides[SEEKER]
        seekers, hiders = self._rows
        self._lengths = np.array([steps_against(row, hiders, seeking) for row in seekers])

    def solve(self) -> float:
        """Makes each mix the best against the other pool. Returns the game's mean length."""
        lengths = self._lengths
        seekers, hiders = lengths.shape
        seeker, hider = lengths.max(axis=1).argmin(), lengths.min(axis=0).argmax()
        if lengths[seeker].max() == lengths[:, hider].min():
            self.chances = [np.eye(seekers)[seeker], np.eye(hiders)[hider]]
            return float(lengths[seeker, hider])
        # The hiders' mix is the dual solution. Both are scaled by the game's length.
        solution = linprog(-np.ones(seekers), A_ub=lengths.T, b_ub=np.ones(hiders))
        scaled = solution.x, -solution.ineqlin.marginals
        self.chances = [np.maximum(chances, 0) / -solution.fun for chances in scaled]
        return float(-1 / solution.fun)

    def solve_softly(self, tolerance: float, merit_steps: float = 0.0) -> None:
        """Spreads each mix over the routes that are within about `tolerance` steps of the best.

        An exact solution uses few routes, and so has gaps that only many more replies would find.
        This is optimistic multiplicative weights, which goes on from the mixes as they are.
        `merit_steps` is how many steps a merit of 1 is worth.
        """
        lengths, seekers = self._lengths.astype(np.float32), len(self._lengths)
        bonus = merit_steps * self.merits
        logits = np.log(
            np.concatenate(self.chances) + _FIRST_CHANCE * (np.concatenate(self.chances) == 0)
        )
        gains = np.zeros_like(logits)
        for _ in range(_UPDATES):
            logits *= 1 - _RATE * tolerance
            seeking, hiding = map(_softmax, np.split(logits + _RATE * gains, [seekers]))
            gains = np.concatenate([-(lengths @ hiding), seeking @ lengths + bonus])
            logits += _RATE * gains
        self.chances = [_softmax(part).astype(float) for part in np.split(logits, [seekers])]

    def _drop(self, side: int, index: int) -> None:
        del self.routes[side][index]
        self.chances[side] = np.delete(self.chances[side], index)
        self.merits = np.delete(self.merits, [index] * (side == HIDER))
        self._rows[side] = np.delete(self._rows[side], index, axis=0)
        self._lengths = np.delete(self._lengths, index, axis=side)


def _softmax(logits: Values) -> NDArray[np.float32]:
    """No chance is 0, so that every route can come back."""
    weights = np.exp(np.maximum(logits - logits.max(), -20), dtype=np.float32)
    return np.asarray(weights / weights.sum())


def _all_different(chances: Values) -> Values:
    """The search tells sets of enemies apart by their total chance."""
    return np.asarray(chances * (1 + 1e-4 * np.sqrt(np.arange(2, len(chances) + 2) * np.pi) % 1e-4))
