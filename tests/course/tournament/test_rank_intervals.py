from itertools import permutations
from random import Random

from hypothesis import given, settings
from hypothesis import strategies as st

from fogbench.course.tournament.games import Game
from fogbench.course.tournament.rank_intervals import rank_intervals
from fogbench.course.tournament.standings import rank_teams

results = st.tuples(st.sampled_from(["pacman", "ghost"]), st.integers(1, 4))


@settings(max_examples=50)
@given(st.lists(results, min_size=12, max_size=12))
def test_pairs_that_always_play_alike_give_the_official_rank_and_no_spread(outcomes):
    pairs = zip(permutations("abcd", 2), outcomes, strict=True)
    games = [Game(0, *pair, *outcome) for pair, outcome in pairs for _ in range(3)]
    official = {row.team: (row.rank, row.rank) for row in rank_teams("abcd", games)}
    assert rank_intervals("abcd", games, seed=0) == official


def test_a_clear_lead_is_told_from_a_close_one():
    rng, slowness = Random(1), {"quick": 0, "even": 50, "level": 50, "slow": 100}
    games = [
        Game(0, seeker, hider, "pacman", slowness[seeker] + rng.randint(1, 20))
        for seeker, hider in permutations(slowness, 2)
        for _ in range(30)
    ]
    intervals = rank_intervals(list(slowness), games, seed=5)
    assert intervals == {"quick": (1, 1), "even": (2, 3), "level": (2, 3), "slow": (4, 4)}


def test_the_interval_leaves_out_ranks_rarer_than_one_in_forty():
    def interval(captures):
        games = [Game(0, "a", "b", "pacman" if n < captures else "ghost", 9) for n in range(101)]
        return rank_intervals("ab", games, seed=0)["a"]

    # By the binomial law, `a` comes second in 6.5% of resamples with 58 wins, and 0.5% with 63.
    assert (interval(58), interval(63)) == ((1, 2), (1, 1))
