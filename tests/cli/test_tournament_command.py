import csv
import json

import pytest

from tests.support.teams import CORRIDOR, RUN, WALK, team_source, write_team, write_zip

QUICK = ("--set", "maze=maze.txt", "--set", "max_steps=8", "--jobs", 1)


@pytest.fixture(autouse=True)
def teams(tmp_path, write):
    write("maze.txt", "\n".join(CORRIDOR))
    write_team(tmp_path / "class" / "1", f"print('{{noise'); {WALK}")
    write_team(tmp_path / "class" / "=2", "raise ValueError('\\x1b[2J')")
    write_zip(tmp_path / "class" / "group 03.zip", {"agent.py": team_source(RUN)})


def rows(path):
    return list(csv.reader(path.read_text().splitlines()))


def test_json_and_resuming_from_the_default_file(cli, tmp_path):
    first = json.loads(cli("tournament", "class", *QUICK, "--json").stdout)
    assert (first["played"], first["reused"]) == (6, 0)
    expected = {"team": "3", "rank": 1, "seek_wins": 2, "seek_games": 2, "seek_steps": 3}
    expected |= {"hide_wins": 1, "hide_games": 2, "hide_steps": 3}
    assert first["standings"][0].items() >= expected.items()
    expected = {"pacman": "1", "ghost": "3", "winner": "pacman", "steps": 5, "faults": []}
    assert first["games"][0].items() >= expected.items()

    again = json.loads(cli("tournament", "class", *QUICK, "--json").stdout)
    assert again == first | {"played": 0, "reused": 6}
    assert "max_steps" in cli("tournament", "class", *QUICK[:2], status=2).stderr

    forfeit = first["games"][-1]
    replayed = cli("play", "--run", "tournament.fog", "--episode", forfeit["number"], "--json")
    assert json.loads(replayed.stdout)["agents"] == {"pacman": "=2", "ghost": "3"}
    assert "Episode 5: =2 as pacman against 3 as ghost, as it is stored." in replayed.stderr


def test_tables_and_exports(cli, tmp_path):
    exports = ("--csv", "games.csv", "--standings-csv", "standings.csv")
    result = cli("tournament", "class", *QUICK, "--no-isolate", *exports)
    lines = [" ".join(line.split()) for line in result.stdout.splitlines()]
    table = lines.index("Hide \\ Seek 1 3 =2")
    assert lines[table + 1 : table + 4] == ["1 - 1 0", "3 1 - 0", "=2 1 1 -"]
    assert "3 1 3 100.0% 50.0% 3.00 3.00 0" in lines
    assert "=2 3 0 0.0% 0.0% 1.00 4.00 2+0" in lines
    assert (
        "=2: 2 × exception, first as pacman in episode 4 at step 1: ValueError: \\x1b[2J" in lines
    )
    assert "fogbench play --run tournament.fog --episode N" in result.stdout
    assert "noise" not in result.stdout
    assert "group 03.zip" in result.stderr

    games = rows(tmp_path / "games.csv")
    assert games[0] == ["pacman", "ghost", "winner_id", "winning_role", "total_steps", "error"]
    assert games[1] == ["1", "3", "1", "Pacman", "5", ""]
    assert games[-1][:5] == ["'=2", "3", "3", "Ghost", "1"]
    assert games[-1][5].startswith("AGENT_EXCEPTION (pacman): ValueError")
    assert [row[:2] for row in rows(tmp_path / "standings.csv")[1:]] == [
        ["3", "1"],
        ["1", "2"],
        ["'=2", "3"],
    ]


def test_several_games_give_intervals(cli):
    added = ("--add", "minimax,nodes=9", "--games", 2)
    shown = cli("tournament", "class", *QUICK, "--no-isolate", *added).stdout
    assert "the seeker's wins, of 2" in shown
    assert "[4] minimax,nodes=9" in shown
    assert " 4 to 4 " in shown


def test_a_dry_run_names_teams_and_missing_imports_and_plays_nothing(cli, tmp_path):
    write_team(tmp_path / "class" / "4", top="import absent_library")
    result = cli("tournament", "class", "--dry-run", "--strict", "--json")
    refused = {team["team"]: bool(team["error"]) for team in json.loads(result.stdout)["teams"]}
    assert refused == {"1": False, "=2": True, "3": True, "4": False}
    assert "absent_library" in result.stderr
    assert not (tmp_path / "tournament.fog").exists()


def test_an_export_never_takes_the_place_of_the_run(cli, tmp_path):
    assert "overwritten" in cli("tournament", "class", "--out=a", "--csv=a", status=2).stderr
    assert not (tmp_path / "a").exists()
