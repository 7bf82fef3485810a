import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

import fogbench
from fogbench.runs.results.statistics import Estimate, Tally, rate_estimate

PAGES = st.lists(st.lists(st.integers(-1000, 1000).map(float), max_size=20), max_size=5)


@given(PAGES)
def test_a_tally_gives_students_interval_however_it_is_paged(pages):
    pages = [[0.0, 1.0, np.nan], *pages]
    tally = Tally()
    for page in pages:
        tally.add(np.array(page))
    values = [value for page in pages for value in page if not np.isnan(value)]
    estimate = tally.mean()
    assert estimate.mean == pytest.approx(np.mean(values))
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected))


def test_one_value_has_no_interval():
    tally = Tally()
    tally.add(np.array([3.0]))
    assert tally.mean() == Estimate(3, None, None)


@given(st.integers(0, 50), st.integers(1, 50))
def test_a_rate_has_wilsons_interval(successes, failures):
    estimate = rate_estimate(successes, successes + failures)
    expected = stats.binomtest(successes, successes + failures).proportion_ci(method="wilson")
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected))


def test_differences_are_paired_by_episode(tmp_path):
    out = tmp_path / "run.fog"
    evaluation = fogbench.evaluate("wumpus", ["logical", "optimal"], n=300, out=out, jobs=1)
    with fogbench.open_run(out) as run:
        first, second = (
            [result.metrics["return"] for result in run.results(lineup)] for lineup in run.lineups()
        )
    (pair,) = (pair for pair in evaluation.comparisons if pair.metric == "return")
    assert (pair.a, pair.b) == ("logical", "optimal")
    assert pair.difference == pytest.approx(np.mean(first) - np.mean(second))
    expected = stats.ttest_rel(first, second).confidence_interval()
    assert (pair.low, pair.high) == pytest.approx(tuple(expected))


def test_a_difference_of_shares_stays_within_what_is_possible():
    result = fogbench.evaluate("wumpus", ["simple", "optimal"], n=3, seed=1, jobs=1)
    pairs = {pair.metric: pair for pair in result.comparisons}
    assert pairs["gold"].difference == pytest.approx(-1 / 3)
    assert (pairs["gold"].low, pairs["gold"].high) == (-1, 1)
    assert pairs["return"].low < -1
