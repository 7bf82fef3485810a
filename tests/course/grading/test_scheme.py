from fractions import Fraction

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogbench.core.errors import InputError
from fogbench.course.grading.scheme import Part, read_scheme

RANK = '[parts.a]\nfrom = "rank"\nmarks = 3\n'


def test_a_scheme_as_notepad_saves_it(tmp_path):
    text = RANK + "lowest = 0.1\n[entered.a]\n7 = 2.5\n[late]\npercent_per_day = 15\ndays.7 = 2\n"
    (tmp_path / "s.toml").write_bytes(text.replace("\n", "\r\n").encode("utf-16"))
    scheme = read_scheme(tmp_path / "s.toml")
    assert scheme.parts == [Part("a", "rank", Fraction(3), lowest=Fraction(1, 10))]
    assert scheme.entered == {"a": {"7": Fraction(5, 2)}}
    assert (scheme.percent_per_day, scheme.late_days) == (15, {"7": 2})


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("[part.a]", "Did you mean 'parts'"),
        (RANK + "lowets = 1", "Did you mean 'parts.a.lowest'"),
        (RANK + "lowest = 4", "lowest cannot be 4. It must be a number from 0 to 3"),
        (RANK + "lowest = nan", "lowest cannot be nan"),
        (RANK + "lowest = 1,5", "line 4.*with a point"),
        (RANK + "table = [3, true]", "table #2 cannot be True"),
        (RANK + "table = [3]\nlowest = 1", "both"),
        (RANK + "round = 1.5", "whole number"),
        (RANK.replace("marks = 3", ""), "parts.a.marks is missing"),
        (RANK.replace("rank", "luck"), "one of check, rank"),
        (RANK.replace('"', "”"), "line 2.*straight quotes"),
        (RANK.replace("rank", "metric"), "parts.a.metric is missing"),
        ("[entered]\n7 = 2", r"under the heading \[entered.7\]"),
        ("[late.days]\n7 = 2", "percent_per_day is missing"),
        ("a = " + "[" * 5_000, "not TOML"),
        ("b = 1\n" + "a." * 2_000 + "a = 1", "line 2: a key has more than 20 dots"),
        ("[" + "'=' . " * 30 + '"\\"".' * 30 + "b]", "line 1: a key has more than 20 dots"),
        ("#" * 200_001, "too large"),
    ],
    ids=lambda value: value[-20:],
)
def test_a_mistake_is_named(write, text, message):
    with pytest.raises(InputError, match=f"s.toml.*{message}"):
        read_scheme(write("s.toml", text))


KEYS = ["from", "marks", "round", "lowest", "table", "metric", "zero", "full", "against"]
VALUES = ['"rank"', '"metric"', '"staff"', "1", "-1", "inf", "[1, []]", "{}", "true", "2024-01-01"]


@given(st.dictionaries(st.sampled_from(KEYS), st.sampled_from(VALUES)))
def test_any_part_is_read_or_refused(tmp_path_factory, given_keys):
    path = tmp_path_factory.mktemp("scheme") / "s.toml"
    keys = {"from": '"rank"', "marks": "1"} | given_keys
    path.write_text("[parts.a]\n" + "".join(f"{key} = {value}\n" for key, value in keys.items()))
    try:
        outcome = read_scheme(path).parts[0].marks
    except InputError as error:
        outcome = str(error)
    assert outcome == 1 or "parts.a" in outcome


def test_a_scheme_that_sets_nothing_is_pointed_out(write):
    with pytest.warns(UserWarning, match="sets nothing, so the default scheme holds"):
        assert not read_scheme(write("scheme.toml", "# to do")).parts
