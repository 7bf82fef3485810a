import pytest

from fogbench.core.spec import Metric
from fogbench.runs.results.formatting import amount, verdict
from fogbench.runs.results.summary import AgentSummary, Comparison, Evaluation


@pytest.mark.parametrize(
    ("episodes", "low", "high", "exact", "expected"),
    [
        (2, -5, -5, False, "too few episodes"),
        (9, 0, 0, False, "too few episodes"),
        (3, 0.1, 0.1 + 1e-16, False, "too few episodes"),
        (2, -6, -4, False, "b is better"),
        (10, -5, -5, False, "b is better"),
        (10, 0, 0, False, "the same"),
        (2, -5, -5, True, "b is better"),
    ],
)
def test_a_few_equal_differences_give_no_verdict(episodes, low, high, exact, expected):
    agents = [AgentSummary("a", False, 100, 0, {}), AgentSummary("b", False, episodes, 0, {})]
    pair = Comparison("a", "b", "return", (low + high) / 2, low, high)
    evaluation = Evaluation(None, agents, [pair], exact)
    assert verdict(pair, Metric("", higher_is_better=True), evaluation) == expected


@pytest.mark.parametrize(
    ("value", "text"),
    [(380_155.3, "380,155"), (99_999.7, "100,000"), (-2e6, "-2,000,000"), (1 / 3, "0.33333")],
)
def test_a_count_is_written_without_an_exponent(value, text):
    assert amount(value) == text
