from contextlib import suppress

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fogbench import InputError
from fogbench.worlds.stones.land import Land
from fogbench.worlds.stones.land_files import parse_land, read_land
from fogbench.worlds.stones.schedule_files import parse_schedule, read_schedule

LAND = "monster(3,-2).\nland(1,1).\nland(-1,1).\n"
SCHEDULE = "cycle,x,y\n2,4,3\n0,-1,2\n"


@pytest.mark.parametrize(
    "content",
    [
        LAND.encode(),
        LAND.replace("\n", "\r\n").encode("utf-8-sig"),
        LAND.replace("\n", "\r").encode("utf-16"),
        b"monster(3,-2). land(1,1).land(-1,1).",
        b"\t land( 1 ,\n 1 ) .\n\nland (-1, +1).  monster(3,-2).  land(1,1).",
        b"% caf\xe9 land(5,5). /*\n/* land(6,6).\n % */" + LAND.encode() + b"% monster(7,7).",
        b":- dynamic land/2, monster/2.\n" + LAND.encode(),
    ],
)
def test_a_land_file_as_people_save_it_reads_like_a_clean_one(tmp_path, content):
    (tmp_path / "land.pl").write_bytes(content)
    assert read_land(tmp_path / "land.pl") == Land(((1, 1), (-1, 1)), (3, -2))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "line 1: the file ends with no monster"),
        ("land(1,1).\nland(2,1).", "line 2: the file ends with no monster"),
        (LAND + "/*\n*/ monster(4,4).", r"line 5: monster\(4,4\) is a second monster.* line 1"),
        (LAND + "land(3,-2).", r"line 1: monster\(3,-2\) is on the land of line 4"),
        ("land(2,1).\nmonster(3,3).", r"line 2: .* start, \(1,1\), in water"),
        ("land(1,1).\nmonster(1000000,1).", "line 2: .* too far .* 500 by 500"),
        (LAND + f"land({10**29},1).", "line 4: .* too far"),
        (LAND + "land(2,1)\nland(3,1).", r"line 4: expected .* found 'land\(2,1\)'"),
        (LAND + "land(2.5,1).", "line 4: expected"),
        (LAND + "land(X,1) :- between(1,9,X).", "line 4: expected"),
        (LAND + ":- writeln(hello).", "line 4: expected"),
        (LAND + "/* land(2,1).", "line 4: this comment never ends"),
    ],
)
def test_a_bad_land_file_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=f"^land.pl, {message}"):
        parse_land(text, "land.pl")


@pytest.mark.parametrize(
    "text",
    [
        SCHEDULE,
        "\ufeffCycle;X;Y\r\n\r\n2;4;3\r\n;;\r\n0;-1;2",
        "sep=;\ncycle;x;y;\n2,0;4;3;\n0;-1;2;\n",
        "# from the lecture, week 3\n y \t x \tcycle\tnote\n3\t4\t2\tfirst\n2\t-1\t0\n",
        '"cycle", "x", "y"\n"2","4","3"\n0.0, -1.0, 2.0\n',
        "2,4,3\n0,-1,2\n",
    ],
)
def test_a_schedule_as_people_save_it_reads_like_a_clean_one(tmp_path, text):
    (tmp_path / "s.csv").write_bytes(text.encode())
    assert read_schedule(tmp_path / "s.csv") == ((2, 4, 3), (0, -1, 2))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "line 1: the schedule is empty"),
        ("time,x,y\n1,2,3", "line 1: the header is 'time,x,y'"),
        (SCHEDULE + "\n1,2", "line 5: y is missing"),
        (SCHEDULE + "1,two,3", "line 4: x is 'two'"),
        (SCHEDULE + "1.5,2,3", "line 4: cycle is '1.5'"),
        (SCHEDULE + "1.000,2,3", "line 4: cycle is '1.000'"),
        (SCHEDULE + "-1,2,3", "line 4: cycle is -1"),
        (SCHEDULE + "1,2,3,4", "line 4: 4 values, but 3 columns"),
    ],
)
def test_a_bad_schedule_is_refused_with_its_line(text, message):
    with pytest.raises(InputError, match=f"^s.csv, {message}"):
        parse_schedule(text, "s.csv")


PIECES = st.sampled_from([*LAND.split(), *SCHEDULE.split(), *'%\n"(),;.-19', "/*", "*/", ":-"])


@given(st.lists(PIECES | st.text(max_size=2)).map("".join))
def test_any_text_is_read_or_refused(text):
    with suppress(InputError):
        assert (1, 1) in parse_land(text, "land.pl").dry
    with suppress(InputError):
        assert all(attempt.cycle >= 0 for attempt in parse_schedule(text, "s.csv"))


def test_a_schedules_title_and_comments_are_passed_over():
    assert parse_schedule("Trial 3,,\n# by hand\ncycle,x,y\n0,2,1\n", "s") == ((0, 2, 1),)


@pytest.mark.parametrize("error", ["#N/A", "#REF!", "#DIV/0!", "#NAME?"])
def test_a_spreadsheets_error_is_not_taken_for_a_comment(error):
    with pytest.raises(InputError, match="line 2: cycle is '#"):
        parse_schedule(f"cycle,x,y\n{error},2,1\n3,1,2\n", "s")
