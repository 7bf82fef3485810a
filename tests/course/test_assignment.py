"""A whole assignment, by the real commands: from the download, through two rounds, to the sheet."""

import csv
import json

import pytest

from tests.support.teams import CORRIDOR, RUN, STAY, WALK, team_source
from tests.support.uploads import link, write_zip

FAST, SLOW, IDLE = team_source(RUN), team_source(WALK), team_source(STAY)
HALF = team_source(RUN, ghost="raise RuntimeError('<no ghost>')")

WORKSHEET = """\
\ufeffIdentifier;Full name;Status;Group;Grade;Maximum Grade;Feedback comments\r
Participant 52;Nguyễn Văn An;Submitted for grading;Group 1;{};10,00;\r
Participant 51;Trần Bình;Submitted for grading;Group 2;{};10,00;\r
Participant 3;Lê Chi;Submitted for grading;Group 2;{};10,00;keep this\r
;;;;;;\r
Participant 4;Di;Submitted for grading - 3 hours 2 mins late;Group 3;{};10,00;\r
Participant 5;Ed;No submission;Group 4;{};10,00;\r
Participant 6;Fa;No submission;Group 9;;10,00;\r
"""
GRADEBOOK = """\
Student,ID,SIS User ID,SIS Login ID,Section,Arena (801)
    Points Possible,,,,,100.00
"Li, An",11,001,an,A,{}
"Ko, Bo",12,002,bo,A,{}
"Wu, Cy",13,003,cy,A,{}
"Ma, Di",14,004,di,A,{}
"Student, Test",99,,test,A,
"""


def play(cli, write, download, out, *more):
    maze = write("corridor.txt", "\n".join(CORRIDOR))
    options = ["--set", f"maze={maze}", "--set", "max_steps=9"]
    return cli("tournament", download, "--out", out, *options, *more)


@pytest.mark.slow
def test_from_a_messy_moodle_download_to_a_filled_worksheet(cli, write, tmp_path):
    folder = "Group {0}_5{0}_assignsubmission_file/".format
    initial = {
        folder(1) + "group 01.zip": {"Agent.py": FAST, "__MACOSX/._Agent.py": ""},
        folder(2) + "2.zip": {"bài nộp\\2\\agent.py": SLOW},
        folder(3) + "3.rar": "Rar!",
        folder(4) + "4.zip": {"4.zip": {"4/agent.py": SLOW}},
    }
    bundled = {"2/venv/pyvenv.cfg": "", link("2/venv/bin/python"): "python3"}
    optimised = {
        folder(1) + "1.zip": {"1/agent.py": SLOW},
        folder(2) + "2.zip": {"2/agent.py": FAST, **bundled},
        folder(3) + "3.zip": {"3/agent.py": IDLE},
    }
    write_zip(tmp_path / "initial.zip", initial)
    write_zip(tmp_path / "optimised.zip", optimised)
    sheet = tmp_path / "Grades.csv"
    sheet.write_bytes(blank := WORKSHEET.format(*[""] * 5).encode())
    write("scheme.toml", "late.percent_per_day = 10")

    assert "3.rar is not a zip" in play(cli, write, "initial.zip", "1.fog").stderr
    play(cli, write, "optimised.zip", "2.fog")
    replayed = cli("play", "--run", "1.fog", "1", "2", "--json")
    assert json.loads(replayed.stdout)["steps"] == 3
    (tmp_path / "initial.zip").unlink()
    shown = cli("grade", "1.fog", "2.fog", "--sheet", sheet, "--scheme", "scheme.toml").stdout

    grades = ["8,00", "9,00", "9,00", "0,50", "5,00"]
    assert (tmp_path / "Grades-filled.csv").read_bytes() == WORKSHEET.format(*grades).encode()
    assert sheet.read_bytes() == blank
    words = " ".join(shown.split())
    assert "total: 1.5 + 0 + 0 - 1 × 10% × 10 = 0.5 (1 day late, as the sheet says)" in words
    assert "as pacman only repeats one action" in words
    assert "Missing from round 2 (2.fog): 4." in shown
    assert "line 8 (Fa, Group 9)" in shown

    (tmp_path / "alias.csv").hardlink_to(sheet)
    for name in ("Grades.csv", "alias.csv", "2.fog"):
        refused = cli("grade", "1.fog", "2.fog", "--sheet", sheet, "--out", name, status=2)
        assert "would be overwritten" in refused.stderr
    assert sheet.read_bytes() == blank


def test_from_a_messy_canvas_download_to_a_filled_gradebook(cli, write, tmp_path):
    initial = {
        "lian_11_700_1.zip": {"1/agent.py": SLOW},
        "kobo_12_701_Nhóm 02.zip": {"agent.py": FAST},
        "wucy_13_702_3.zip": {"a/agent.py": FAST, "b/agent.py": SLOW},
    }
    optimised = {
        "lian_11_800_1.zip": {"1/agent.py": IDLE},
        "lian_11_803_1-1.zip": {"1/agent.py": FAST},
        "kobo_LATE_12_801_2-2.zip": {"2/agent.py": SLOW},
        "wucy_13_802_agent.py": HALF,
    }
    write_zip(tmp_path / "initial.zip", initial)
    write_zip(tmp_path / "optimised.zip", optimised)
    write("book.csv", GRADEBOOK.format(*[""] * 4))
    write("groups.csv", "name,canvas_user_id,group_name\nAn Li,11,Owls\nDi Ma,14,Owls\n")

    play(cli, write, "initial.zip", "1.fog")
    play(cli, write, "optimised.zip", "2.fog")
    files = ["--sheet", "book.csv", "--groups", "groups.csv", "--out", "up.csv", "--csv", "m.csv"]
    result = json.loads(cli("grade", "1.fog", "2.fog", *files, "--freeze", "--json").stdout)

    assert (tmp_path / "up.csv").read_text() == GRADEBOOK.format("85.00", "80.00", "15.00", "85.00")
    assert result["sheet"]["unmatched_rows"] == ["line 7 (Student, Test)"]
    with (tmp_path / "m.csv").open(encoding="utf-8-sig") as file:
        assert [row[:5] for row in csv.reader(file)] == [
            ["team", "completeness", "initial", "optimised", "total"],
            ["1", "3.0", "1.5", "4.0", "8.5"],
            ["2", "3.0", "3.0", "2.0", "8.0"],
            ["wucy", "1.5", "0.0", "0.0", "1.5"],
        ]
    assert "fails as ghost" in result["teams"][2]["arithmetic"][0]
    assert "Late, but the scheme has no penalty: 2." in result["notices"]


def test_marks_against_staff_do_not_depend_on_other_teams(cli, write, tmp_path):
    write_zip(tmp_path / "class.zip", {"1/agent.py": FAST, "2/agent.py": IDLE, "3/agent.py": HALF})
    write("tutor/agent.py", IDLE)
    write(
        "scheme.toml", 'parts.a = {from = "staff", marks = 6}\nparts.b = {from = "rank", marks = 2}'
    )
    play(cli, write, "class.zip", "1.fog", "--add", "tutor")
    result = json.loads(cli("grade", "1.fog", "--scheme", "scheme.toml", "--json").stdout)
    assert {team["team"]: team["parts"] for team in result["teams"]} == {
        "1": {"a": 6, "b": 2},
        "2": {"a": 3, "b": 0},
        "3": {"a": 3, "b": 1},
    }
    assert result["teams"][1]["arithmetic"][0] == "a: 6 × 1/2 = 3 (games won against tutor)"
