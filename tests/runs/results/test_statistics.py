import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st
from scipy import stats

import fogbench
from fogbench.core.registry import world_spec
from fogbench.runs.results.ranges import metric_ranges
from fogbench.runs.results.statistics import Estimate, Range, Tally

PAGES = st.lists(st.lists(st.integers(-1000, 1000).map(float), max_size=20), max_size=5)


@given(PAGES)
def test_with_no_range_a_tally_gives_students_interval_however_it_is_paged(pages):
    pages = [[0.0, 1.0, np.nan], *pages]
    tally = Tally()
    for page in pages:
        tally.add(np.array(page))
    values = [value for page in pages for value in page if not np.isnan(value)]
    estimate = tally.mean()
    assert estimate.mean == pytest.approx(np.mean(values))
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected))


def estimate_of(values, *ends):
    tally = Tally()
    tally.add(np.array(values, dtype=float))
    return tally.mean(Range(*ends))


def test_one_value_has_no_interval_nor_have_equal_ones_with_no_range():
    assert estimate_of([3], 0, 10) == estimate_of([3] * 50) == Estimate(3, None, None)


@given(st.integers(0, 50), st.integers(0, 50))
def test_a_share_has_clopper_and_pearsons_interval(successes, failures):
    assume(successes + failures > 1)
    estimate = estimate_of([1] * successes + [0] * failures, 0, 1)
    expected = stats.binomtest(successes, successes + failures).proportion_ci(method="exact")
    assert (estimate.low, estimate.high) == pytest.approx(tuple(expected), abs=1e-9)


@given(st.lists(st.floats(-5, 20, width=16), min_size=2, max_size=30))
def test_an_interval_has_width_and_stays_within_the_range(values):
    estimate = estimate_of(values, -5, 20)
    assert -5 <= estimate.low <= estimate.mean <= estimate.high <= 20
    assert estimate.high - estimate.low > 1


def test_only_a_certain_value_has_no_width():
    assert estimate_of([1, 1], 1, 1) == Estimate(1, 1, 1)


def test_the_bounds_are_close_to_gaffkes_by_simulation():
    rng = np.random.default_rng(0)
    values = rng.choice([-1010, -12, 985], 40, p=[0.3, 0.1, 0.6])
    weights = rng.dirichlet(np.ones(41), 50_000)
    low = np.quantile(weights @ [*values, -2000], 0.025)
    high = np.quantile(weights @ [*values, 1000], 0.975)
    estimate = estimate_of(values, -2000, 1000)
    assert (estimate.low, estimate.high) == pytest.approx((low, high), abs=10)


@pytest.mark.parametrize("n", [20, 100])
@pytest.mark.parametrize("chance", [0.002, 0.01, 0.03, 0.1, 0.3])
def test_a_difference_that_is_rare_and_large_is_covered(n, chance):
    estimates = (estimate_of([2000] * k + [-1] * (n - k), -3000, 3000) for k in range(n + 1))
    holds = [each.low <= 2001 * chance - 1 <= each.high for each in estimates]
    assert stats.binom.pmf(range(n + 1), n, chance) @ holds >= 0.95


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
    assert estimate_of(np.subtract(first, second), -3000, 3000) == Estimate(
        pair.difference, pytest.approx(pair.low), pytest.approx(pair.high)
    )


@pytest.mark.parametrize("world", ["wumpus", "cliff", "stones", "hideseek"])
def test_no_interval_of_two_episodes_passes_what_is_possible(world):
    result = fogbench.evaluate(world, world_spec(world).line_up[:2], n=2, jobs=1)
    ranges = {name: found.possible for name, found in metric_ranges(result.settings).items()}
    for agent in result.agents:
        for name, each in agent.metrics.items():
            assert ranges[name].least <= each.low < each.high <= ranges[name].most
    for pair in result.comparisons:
        least, most = ranges[pair.metric].of_difference()
        assert least <= pair.low < pair.high <= most
