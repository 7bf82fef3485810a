import io

from hypothesis import given
from hypothesis import strategies as st
from rich.console import Console

from fogbench.cli.views.wide_table import show_wide_table


@given(st.lists(st.integers(0, 10**15), min_size=1, max_size=15), st.integers(1, 90))
def test_no_number_is_broken_or_cut_however_many_there_are(numbers, name_length):
    screen = Console(file=io.StringIO(), width=60)
    headers = [f"metric_{place}" for place in range(len(numbers))]
    show_wide_table(screen, ["agent", *headers], [["a" * name_length, *map(str, numbers)]])
    words = screen.file.getvalue().split()
    assert [int(word) for word in words if word.isdigit()] == numbers
    assert [word for word in words if word.startswith("metric")] == headers
