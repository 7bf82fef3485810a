import pytest

import fogbench
from fogbench import InputError
from fogbench.course.grading.rounds import read_round
from fogbench.course.ladder.nights import Change, RoleChange, read_nights
from tests.support.teams import CORRIDOR, RUN, STAY, WALK, write_team

OPTIONS = {"maze": CORRIDOR, "max_steps": 8}


@pytest.fixture
def night(tmp_path):
    for team in range(1, 9):
        write_team(tmp_path / "class" / str(team), (RUN, STAY, WALK)[team % 3], top=f"# {team}")

    def play(out="run.fog", **given):
        usual = {"options": OPTIONS, "add": "greedy", "jobs": 1, "isolate": False, "seed": 1}
        return fogbench.tournament(tmp_path / "class", out=tmp_path / out, **usual | given)

    return play


def places(result):
    return {place.team: place for place in result.night.places}


def test_each_night_keeps_its_standings_and_says_what_changed(night, tmp_path):
    first = night()
    assert night().night == first.night
    write_team(tmp_path / "class" / "1", RUN)
    (tmp_path / "class" / "1" / "notes.txt").touch()
    second = night()
    before, after = places(first), places(second)
    assert (second.played, second.night.number, second.night.anchors) == (16, 2, ["greedy"])
    assert before["greedy"].rating == after["greedy"].rating == 1000
    assert after["1"].rating > before["1"].high
    assert (after["1"].version, after["2"].version, after["2"].change) == (2, 1, None)
    change = after["1"].change
    assert change == Change(["notes.txt"], ["agent.py"], [], change.roles)
    assert change.roles["pacman"] == RoleChange(8, [*"2345678", "greedy"], [], 8, 3)
    assert {row.team: row.rank for row in second.standings} == {t: p.rank for t, p in after.items()}
    with fogbench.open_run(tmp_path / "run.fog") as run:
        assert read_nights(run) == [first.night, second.night]


def test_within_a_budget_only_changed_teams_play(night, tmp_path):
    first = night(budget=27)
    assert 24 <= first.played <= 27
    assert (first.missing, night(budget=27).played) == (0, 0)
    assert [row.team for row in first.standings][-3:] == sorted(
        "147", key=lambda team: -places(first)[team].rating
    )
    write_team(tmp_path / "class" / "1", RUN)
    second = night(budget=27)
    old = {(game.pacman, game.ghost) for game in first.games if "1" not in game[1:3]}
    new = {(game.pacman, game.ghost) for game in second.games} - old
    assert len(new) == second.played >= 6
    assert all("1" in pair for pair in new)
    assert places(second)["1"].rank < places(first)["1"].rank


def test_a_budget_is_kept_across_an_interruption(night):
    def stop(done, total):
        if done == 13:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        night(budget=27, progress=stop)
    resumed = night(budget=27)
    assert resumed.reused == 13
    assert 24 <= len(resumed.games) <= 27


def test_marks_need_the_round_robin_which_reuses_the_games(night, tmp_path):
    sampled = night(budget=18)
    with fogbench.open_run(tmp_path / "run.fog") as run:
        with pytest.raises(InputError, match="without --budget"):
            read_round(run, ())
        assert night().reused == sampled.played
        assert len(read_round(run, ()).games) == 72
    with pytest.raises(InputError, match="at least 9"):
        night(budget=8)


def test_the_public_page_holds_nothing_of_a_teams_own(cli, write, tmp_path):
    write("maze.txt", "\n".join(CORRIDOR))
    command = ["tournament", "class", "--set", "maze=maze.txt", "--set", "max_steps=8"]
    command += ["--add", "greedy", "--seed", 987654321, "--no-isolate", "--public", "site"]
    write_team(tmp_path / "class" / "<i>", "print('SECRET'); raise KeyError('SECRET')")
    cli(*command)
    write_team(tmp_path / "class" / "<i>", RUN)
    write("class/<i>/SECRET.txt", "")
    assert "new: 2" in cli(*command).stdout
    files = [file for file in (tmp_path / "site").rglob("*") if file.is_file()]
    text = "".join(file.read_text("utf-8") for file in files)
    assert not any(word in text for word in ("SECRET", "987654321", "Traceback", "agent.py"))
    page = (tmp_path / "site" / "index.html").read_text("utf-8")
    assert all(words in page for words in ("night 2", "&lt;i&gt;", "It now beats greedy", "Ranks:"))
