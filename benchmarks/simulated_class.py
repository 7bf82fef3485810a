"""A class whose teams have hidden strengths, to try a ladder on without playing games."""

import math
from itertools import permutations

import numpy as np

from fogbench.course.ladder.pairing import PairChooser
from fogbench.course.ladder.ratings import Outcome, fit_strengths, seeker_score
from fogbench.course.tournament.games import GHOST, PACMAN, Game
from fogbench.course.tournament.standings import rank_teams

MAX_STEPS = 200


class SimulatedClass:
    """Each step has a chance of capture, which grows with the seeker's lead in strength."""

    def __init__(self, teams, seed):
        self.rng = rng = np.random.default_rng(seed)
        self.seeking, self.hiding = rng.normal(size=teams) + rng.normal(0, 0.5, (2, teams))
        self.teams, self.games = teams, {}

    def steps_to_capture(self, lead):
        return math.ceil(self.rng.exponential(MAX_STEPS / math.exp(lead)))

    def game(self, seeker, hider):
        if (seeker, hider) not in self.games:
            steps = self.steps_to_capture(self.seeking[seeker] - self.hiding[hider])
            winner = PACMAN if steps <= MAX_STEPS else GHOST
            self.games[seeker, hider] = Game(0, seeker, hider, winner, min(steps, MAX_STEPS))
        return self.games[seeker, hider]

    def outcome(self, pair):
        game = self.game(*pair)
        return Outcome(*pair, seeker_score(game.winner == PACMAN, game.steps, MAX_STEPS))

    def round_robin_ranks(self):
        games = [self.game(*pair) for pair in permutations(range(self.teams), 2)]
        ranks = {row.team: row.rank for row in rank_teams(range(self.teams), games)}
        return [ranks[team] for team in range(self.teams)]

    def ratings_within(self, budget):
        """Returns the ratings, and the number of games that they took."""
        everyone, outcomes = range(self.teams), []
        chooser = PairChooser(self.teams, [], changed=everyone, anchors=(), budget=budget, seed=0)
        while chosen := chooser.next_round(fit := fit_strengths(self.teams, outcomes, {})):
            outcomes += map(self.outcome, chosen)
        return [each.rating for each in fit.ratings(everyone)], len(outcomes)


class CoinTossClass(SimulatedClass):
    """The hardest case: a win is as likely as Elo's formula says, and its length tells nothing."""

    def steps_to_capture(self, lead):
        caught = self.rng.random() < 1 / (1 + math.exp(-lead))
        return int(self.rng.integers(1, MAX_STEPS)) if caught else MAX_STEPS + 1
