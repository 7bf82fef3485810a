import csv

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogbench.core.errors import InputError
from fogbench.runs.results.csv_files import write_csv


def read(path, delimiter=","):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file, delimiter=delimiter))


def test_formulas_become_text_and_numbers_stay_numbers(tmp_path):
    write_csv(tmp_path / "a.csv", ["=a"], [["=1+1", "@x", " +1", "-2", -2, 0.5, None, "a-b"]])
    assert read(tmp_path / "a.csv") == [
        ["'=a"],
        ["'=1+1", "'@x", "' +1", "'-2", "-2", "0.5", "", "a-b"],
    ]


@given(st.lists(st.text("=+-@;,\"' \t\ra1\x1b\ud800"), min_size=1, max_size=4))
def test_no_cell_starts_a_formula_with_either_delimiter(tmp_path_factory, cells):
    path = tmp_path_factory.mktemp("csv") / "a.csv"
    write_csv(path, ["team"], [["7", *cells]])
    assert len(read(path)[1]) == 1 + len(cells)
    for delimiter in ",;":
        assert not [c for row in read(path, delimiter) for c in row if c.strip()[:1] in set("=+-@")]


def test_only_text_beyond_ascii_gets_a_byte_order_mark(tmp_path):
    write_csv(tmp_path / "a.csv", ["team"], [["7"]])
    write_csv(tmp_path / "b.csv", ["team"], [["Nhóm"]])
    assert (tmp_path / "a.csv").read_bytes() == b"team\r\n7\r\n"
    assert (tmp_path / "b.csv").read_bytes() == "team\r\nNhóm\r\n".encode("utf-8-sig")


def test_a_failure_leaves_the_earlier_file_whole(tmp_path):
    write_csv(tmp_path / "a.csv", ["old"], [])
    with pytest.raises(ZeroDivisionError):
        write_csv(tmp_path / "a.csv", ["new"], ([1 / n] for n in (1, 0)))
    assert [read(path) for path in tmp_path.iterdir()] == [[["old"]]]


@pytest.mark.parametrize("name", [".", "run.fog", "file/a.csv"])
def test_a_wrong_place_is_refused(tmp_path, name):
    (tmp_path / "file").touch()
    with pytest.raises(InputError):
        write_csv(tmp_path / name, ["team"], [])
