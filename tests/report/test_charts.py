import numpy as np
from hypothesis import given
from hypothesis import strategies as st

from fogbench.report.charts import Axis, histograms

VALUES = st.lists(st.integers(-(10**9), 10**9) | st.floats(-1e12, 1e12), max_size=30)


@given(VALUES)
def test_an_axis_holds_its_values_and_has_a_few_ticks(values):
    axis = Axis.around(values)
    assert all(0 <= float(axis.at(value)[:-1]) <= 100 for value in values)
    assert 2 <= len(axis.ticks) <= 7


@given(st.lists(VALUES, max_size=3))
def test_a_histogram_counts_each_value_once(samples):
    axis, charts = histograms([np.array([*sample, np.nan]) for sample in samples])
    for sample, bars in zip(samples, charts, strict=True):
        assert sum(int(bar.about.split(": ")[1]) for bar in bars) == len(sample)
        assert all(axis.low <= bar.low <= bar.high <= axis.high for bar in bars)
        assert len(bars) <= 41


def test_whole_numbers_get_whole_bins():
    _, [bars] = histograms([np.array([3.0, 3, 5])])
    assert [(bar.about, bar.height) for bar in bars] == [("3: 2", 1), ("5: 1", 0.5)]
