"""Bootstrap 95% intervals for each team's rank."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import groupby

import numpy as np

from fogbench.core.seeds import derive_seed
from fogbench.course.tournament.games import PACMAN, Game

RESAMPLES = 1_000


def rank_intervals(
    teams: Sequence[str], games: Iterable[Game], seed: int
) -> dict[str, tuple[int, int]]:
    """Each team's 95% bootstrap interval. A pair's games must come one after another."""
    rng = np.random.default_rng(derive_seed(seed, "bootstrap"))
    place = {team: index for index, team in enumerate(teams)}
    wins, seek_steps, hide_steps = np.zeros((3, len(teams), RESAMPLES), dtype=np.int64)
    seek_games, hide_games = np.zeros((2, len(teams), 1), dtype=np.int64)

    for (pacman, ghost), played in groupby(games, key=lambda game: (game.pacman, game.ghost)):
        # Drawing how often each distinct result comes up costs the same for any number of games.
        results = Counter((game.winner == PACMAN, game.steps) for game in played)
        count = results.total()
        drawn = rng.multinomial(count, np.array(list(results.values())) / count, RESAMPLES)
        captures, steps = (drawn @ np.array(list(results))).T
        seeker, hider = place[pacman], place[ghost]
        wins[seeker] += captures
        wins[hider] += count - captures
        seek_steps[seeker] += steps
        hide_steps[hider] += steps
        seek_games[seeker] += count
        hide_games[hider] += count

    # One division of whole numbers, so that equal fractions give equal floats.
    seek_games, hide_games = np.maximum(seek_games, 1), np.maximum(hide_games, 1)
    difference = (seek_steps * hide_games - hide_steps * seek_games) / (seek_games * hide_games)
    intervals = {}
    for team, own in place.items():
        ahead = (wins > wins[own]) | ((wins == wins[own]) & (difference < difference[own]))
        low, high = np.quantile(1 + ahead.sum(axis=0), [0.025, 0.975], method="inverted_cdf")
        intervals[team] = int(low), int(high)
    return intervals
