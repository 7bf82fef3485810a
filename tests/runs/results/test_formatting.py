import pytest

from fogbench.core.spec import Metric
from fogbench.runs.results.formatting import amount, verdict
from fogbench.runs.results.summary import AgentSummary, Comparison, Evaluation


@pytest.mark.parametrize(
    ("episodes", "low", "high", "exact", "expected"),
    [
        (1, None, None, False, "too few episodes"),
        (9, None, None, False, "this in every episode"),
        (9, -6, 1, False, "too close to call"),
        (2, -6, -4, False, "b is better"),
        (10, -5, -5, False, "b is better"),
        (10, 0, 0, False, "the same"),
        (2, -5, -5, True, "b is better"),
    ],
)
def test_a_verdict_follows_from_the_interval(episodes, low, high, exact, expected):
    agents = [AgentSummary("a", False, 100, 0, {}), AgentSummary("b", False, episodes, 0, {})]
    pair = Comparison("a", "b", "return", -5, low, high)
    evaluation = Evaluation(None, agents, [pair], exact)
    assert verdict(pair, Metric("", higher_is_better=True), evaluation) == expected


@pytest.mark.parametrize(
    ("value", "text"),
    [(380_155.3, "380,155"), (99_999.7, "100,000"), (-2e6, "-2,000,000"), (1 / 3, "0.33333")],
)
def test_a_count_is_written_without_an_exponent(value, text):
    assert amount(value) == text
