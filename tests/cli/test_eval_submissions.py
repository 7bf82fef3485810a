import csv
import json
from pathlib import Path

import pytest

from tests.support.programs import need_program
from tests.support.uploads import shooter, write_zip

QUICK = ["-n", 2, "--set", "max_steps=4"]


@pytest.fixture
def download(tmp_path):
    files = {
        "=Ann\x1b[2J_1_assignsubmission_file/agent.py": shooter(1),
        "Bo_2_assignsubmission_file/group 02.zip": {
            "agent.py": "from plan import *",
            "plan.py": shooter(2),
        },
        "Cy_3_assignsubmission_file/3.rar": "",
    }
    return write_zip(tmp_path / "class.zip", files)


def rows(path):
    with path.open(encoding="utf-8-sig", newline="") as file:
        return list(csv.DictReader(file))


@pytest.mark.slow
def test_a_class_is_evaluated_in_isolation_by_worker_processes(cli, download, tmp_path):
    (tmp_path / "tmp").mkdir()
    arguments = ["wumpus", "simple", "--submissions", download, *QUICK, "--jobs", 2]
    done = cli(
        "eval", *arguments, "--csv", "a.csv", "--json", env={"TMPDIR": str(tmp_path / "tmp")}
    )
    result = json.loads(done.stdout)
    means = {agent["name"]: agent["metrics"]["return"]["mean"] for agent in result["agents"]}
    assert list(means.items())[:3] == [("2", -22), ("3", -1000), ("=Ann\x1b[2J", -13)]
    assert result["isolation"] != "none"
    assert result["seed"] > 2**64
    assert "\x1b" not in done.stderr
    assert not list((tmp_path / "tmp").glob("fogbench-unpacked-*"))
    table = rows(tmp_path / "a.csv")
    assert [row["agent"] for row in table[::2]] == ["2", "3", "'=Ann\\x1b[2J", "simple"]
    assert [(row["episode"], row["return"]) for row in table[:2]] == [
        ("0", "-22.0"),
        ("1", "-22.0"),
    ]
    assert "3.rar is not a zip" in table[2]["fault"]


def test_a_dry_run_lists_the_teams_and_plays_nothing(cli, download, tmp_path):
    arguments = ["wumpus", "--submissions", download, "--dry-run", "--out", "a.fog"]
    shown = cli("eval", *arguments).stdout
    assert "Found 3 teams" in shown
    assert "a download from Moodle. 1 will forfeit." in shown
    teams = json.loads(cli("eval", *arguments, "--strict", "--json").stdout)["teams"]
    assert "must be named 2.zip" in teams[0]["error"]
    assert not (tmp_path / "a.fog").exists()


@pytest.mark.slow
def test_stones_is_marked_by_its_check_after_the_download_has_gone(cli, tmp_path):
    need_program("swipl", "swi-prolog-nox")
    solution = (Path(__file__).parents[2] / "examples" / "stones" / "agent.pl").read_text()
    files = {"lian_1_7_agent-1.pl": solution, "kobo_2_8_notes.txt": ""}
    download = write_zip(tmp_path / "class.zip", files)
    cli("eval", "stones", "--submissions", download, "-n", 1, "--out", "a.fog")
    download.unlink()
    marks = json.loads(cli("grade", "a.fog", "--json").stdout)
    assert marks["out_of"] == 14
    assert {team["team"]: team["total"] for team in marks["teams"]} == {"kobo": 0, "lian": 14}


def test_the_csv_of_a_two_sided_run_holds_what_was_asked_for(cli, tmp_path):
    for against, n in (("random", 3), ("greedy", 2)):
        cli(
            "eval",
            "hideseek",
            "greedy",
            "--against",
            against,
            "-n",
            n,
            "--out",
            "a.fog",
            "--csv",
            "a.csv",
        )
    assert [(row["against"], row["episode"]) for row in rows(tmp_path / "a.csv")] == [
        ("greedy", "0"),
        ("greedy", "1"),
    ]


def test_the_csv_of_an_exact_evaluation_holds_its_means(cli, write, tmp_path):
    write("a.py", shooter(1))
    cli(
        "eval",
        "wumpus",
        "a.py",
        "--exact",
        "--set",
        "max_steps=4",
        "--set",
        "size=2",
        "--csv",
        "a.csv",
    )
    assert [float(row["return"]) for row in rows(tmp_path / "a.csv")] == pytest.approx([-13])


@pytest.mark.parametrize(
    ("arguments", "message"),
    [(["--strict"], "add --submissions"), (["--csv", "a", "--out", "a"], "overwritten")],
)
def test_flags_that_do_not_fit(cli, arguments, message):
    assert message in cli("eval", "wumpus", *arguments, status=2).stderr


def test_the_csv_file_spares_a_run_that_is_named_from_home(cli, tmp_path):
    home = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    refused = cli("eval", "wumpus", "--out=~/run", "--csv=run", status=2, env=home)
    assert "would be overwritten" in refused.stderr


def test_a_team_that_lacked_a_module_plays_again_once_it_is_installed(cli, write, monkeypatch):
    write("class/ann/agent.py", f"import absent_from_eval{shooter(1)}")
    command = ["eval", "wumpus", "--submissions", "class", *QUICK, "--no-isolate", "--json"]
    assert "imports absent_from_eval" in cli(*command, "--dry-run").stderr
    first = cli(*command, "--out", "a.fog")
    assert "Team ann: agent.py, line 1, imports absent_from_eval" in first.stderr
    assert json.loads(first.stdout)["agents"][0]["faults"] == 2

    monkeypatch.syspath_prepend(write("site/absent_from_eval.py", "").parent)
    (ann,) = json.loads(cli(*command, "--out", "a.fog").stdout)["agents"]
    assert (ann["faults"], ann["metrics"]["return"]["mean"]) == (0, -13)
