"""A folder of files as one option's value."""

import csv
import json

import pytest

import fogbench
from fogbench import InputError

GOLD_BY_FILE = {"a.txt": "2 1", "b 2.txt": "3 1", "c.txt": "4 1"}


class Straight:
    def act(self, percept):
        return "grab" if percept.glitter else "forward"


@pytest.fixture
def caves(write):
    write("caves/README.md", "Three caves.")
    write("caves/.DS_Store", "")
    for name, gold in reversed(GOLD_BY_FILE.items()):
        file = write(f"caves/{name}", f"size 4\nwumpus 4 4\ngold {gold}\n")
    return file.parent


@pytest.mark.parametrize("jobs", [1, pytest.param(2, marks=pytest.mark.slow)])
def test_episodes_go_round_the_files_in_name_order(caves, tmp_path, jobs):
    table = tmp_path / "episodes.csv"
    result = fogbench.evaluate(
        "wumpus", {"east": Straight}, n=6, options={"cave": caves}, csv=table, jobs=jobs
    )
    assert [(*row[:3], row.metrics["return"]) for row in result.by_file] == [
        ("a.txt", "east", 2, 999),
        ("b 2.txt", "east", 2, 998),
        ("c.txt", "east", 2, 997),
    ]
    rows = csv.DictReader(table.read_text("utf-8-sig").splitlines())
    assert [row["file"] for row in rows] == list(GOLD_BY_FILE) * 2


def test_the_run_keeps_the_files_and_notices_a_change(caves, tmp_path):
    settings = {"options": {"cave": caves}, "out": tmp_path / "run.fog"}
    fogbench.evaluate("wumpus", "logical", n=3, **settings)
    assert fogbench.evaluate("wumpus", "logical", n=6, **settings).reused == 3
    played = fogbench.play("wumpus", "logical", episode=4, options={"cave": caves})
    (caves / "b 2.txt").unlink()
    with pytest.raises(InputError, match="other settings: cave"):
        fogbench.evaluate("wumpus", "logical", n=6, **settings)
    with fogbench.open_run(settings["out"]) as run:
        assert run.replay(run.lineups()[0], 4) == played.frames
    assert played.frames[0].state.cave.gold == (3, 1)


def test_an_uneven_count_is_pointed_out(caves):
    with pytest.warns(match="4 episodes do not go evenly round 3 files"):
        fogbench.evaluate("wumpus", Straight, n=4, options={"cave": caves})


def test_a_bad_file_and_an_empty_folder_are_named(caves, write, tmp_path):
    write("caves/broken.txt", "size four")
    with pytest.raises(InputError, match=r"broken\.txt"):
        fogbench.evaluate("wumpus", options={"cave": caves})
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="no file that can be played"):
        fogbench.evaluate("wumpus", options={"cave": tmp_path / "empty"})


def test_a_name_that_the_option_knows_wins_over_a_folder(cli, write):
    write("course/notes.txt", "")
    told = cli(
        "eval", "hideseek", "random", "--against=random", "-n1", "--set=maze=course", "--json"
    )
    assert json.loads(told.stdout)["by_file"] == []


def test_the_table_has_a_row_for_each_land(cli, write):
    for length in (2, 3):
        cells = "".join(f"land({x},1).\n" for x in range(1, length + 1))
        write(f"lands/{length}.pl", f"monster({length + 1},1).\n{cells}")
    shown = cli("eval", "stones", "bdi", "-n", 2, "--set", "land=lands").stdout
    assert [line.split()[:3] for line in shown.splitlines() if ".pl" in line] == [
        ["2.pl", "bdi", "1"],
        ["3.pl", "bdi", "1"],
    ]
