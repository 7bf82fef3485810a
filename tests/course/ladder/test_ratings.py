import numpy as np
import pytest
from scipy.stats import spearmanr

from benchmarks.simulated_class import SimulatedClass
from fogbench.course.ladder.pairing import PairChooser
from fogbench.course.ladder.ratings import Outcome, expected_score, fit_strengths


def coin_tosses(strengths, rng):
    players = range(len(strengths))
    return [
        Outcome(s, h, float(rng.random() < expected_score(strengths[s] - strengths[h])))
        for s in players
        for h in players
        if s != h
    ]


def test_intervals_hold_the_truth_on_the_anchors_scale_however_strong_the_class_is():
    rng, held = np.random.default_rng(0), []
    for level in [-0.5, 0, 1, 1.5] * 8:
        strengths = np.concatenate([[-1, 0, 1], rng.normal(level, 0.8, 20)])
        pins = {player: [strengths[player]] * 2 for player in range(3)}
        ratings = fit_strengths(23, coin_tosses(strengths, rng), pins).ratings(range(23))
        truths = 1000 + 400 / np.log(10) * strengths
        assert ratings[1] == (1000, 1000, 1000)
        held += [r.low <= truth <= r.high for r, truth in zip(ratings, truths, strict=True)][3:]
    assert 0.92 < np.mean(held) < 0.99


@pytest.mark.parametrize("score", [0, 1])
def test_ratings_stay_finite_when_one_role_always_wins(score):
    outcomes = [Outcome(s, h, score) for s in range(4) for h in range(4) if s != h]
    assert {each.rating for each in fit_strengths(4, outcomes, {}).ratings(range(4))} == {1000}


@pytest.mark.slow
def test_a_fifth_of_the_games_ranks_a_hundred_teams_nearly_as_the_round_robin_does():
    simulated = SimulatedClass(100, seed=0)
    ratings, games = simulated.ratings_within(1980)
    assert games <= 1980
    assert -spearmanr(ratings, simulated.round_robin_ranks()).statistic > 0.95


def test_a_new_team_meets_those_nearest_to_it_and_others_stay_idle():
    strengths = np.linspace(-6, 6, 40)
    pins = {team: [strengths[team]] * 2 for team in range(40)}
    old = [(team, (team + 1) % 40) for team in range(40)]
    chooser, outcomes = PairChooser(41, old, changed=[40], anchors=(), budget=330, seed=0), []
    strengths = np.append(strengths, 3)
    while chosen := chooser.next_round(fit_strengths(41, outcomes, pins)):
        outcomes += [Outcome(s, h, expected_score(strengths[s] - strengths[h])) for s, h in chosen]
    assert [sum(outcome[role] == 40 for outcome in outcomes) for role in (0, 1)] == [8, 8]
    assert len(outcomes) == 16
    assert all(abs(strengths[s] - strengths[h]) < 1.5 for s, h, _ in outcomes[-8:])
