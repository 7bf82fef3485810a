from itertools import permutations

import pytest

import fogbench
from fogbench import InputError
from fogbench.course.tournament.results import read_tournament
from fogbench.course.tournament.round_robin import tournament
from tests.support.teams import CORRIDOR, RUN, WALK, team_source, write_team, write_zip

OPTIONS = {"maze": CORRIDOR, "max_steps": 8}
WANDER = "import random; return random.choice([Move.RIGHT, Move.STAY])"


@pytest.fixture
def teams(tmp_path):
    write_team(tmp_path / "class" / "1", WALK)
    write_team(tmp_path / "class" / "2")
    write_zip(tmp_path / "class" / "10.zip", {"10/agent.py": team_source(RUN)})
    return tmp_path / "class"


@pytest.fixture
def hold(teams, tmp_path):
    def hold_tournament(**given):
        usual = {"options": OPTIONS, "out": tmp_path / "run.fog", "jobs": 1, "isolate": False}
        return tournament(teams, **usual | given)

    return hold_tournament


def test_every_ordered_pair_plays_in_isolation_and_is_ranked(hold):
    result = hold(isolate=None)
    assert [(game.pacman, game.ghost) for game in result.games] == list(
        permutations(["1", "2", "10"], 2)
    )
    assert [
        (row.team, row.rank, row.seek_wins, row.seek_steps, row.hide_wins, row.hide_steps)
        for row in result.standings
    ] == [("10", 1, 2, 3, 1, 6.5), ("1", 2, 2, 5, 1, 5.5), ("2", 3, 0, 8, 0, 4)]
    assert result.isolation != "none"
    assert all(row.peak_memory > 2**20 and row.slowest_move < 1 for row in result.standings)
    assert {row.rank_low for row in result.standings} == {None}


def test_it_resumes_and_plays_only_what_is_new(hold, teams):
    first = hold()
    again = hold()
    assert (first.played, again.played, again.reused) == (6, 0, 6)
    assert (again.settings.seed, again.games) == (first.settings.seed, first.games)

    write_team(teams / "2", RUN)
    resubmitted = hold()
    assert (resubmitted.played, resubmitted.reused) == (4, 2)
    assert [row.rank for row in resubmitted.standings] == [1, 1, 3]

    assert hold(add="greedy").played == 6
    assert hold(add="greedy", games=2).played == 12
    fewer = hold()
    assert (fewer.played, fewer.games) == (0, resubmitted.games)


def test_the_seed_is_random_unless_given_and_decides_every_game(hold, teams):
    write_team(teams / "2", WANDER)
    assert hold(out=None).settings.seed != hold(out=None).settings.seed
    one, other = (hold(out=None, games=6, seed=seed) for seed in (1, 2))
    assert one.games != other.games
    in_workers = hold(out=None, games=6, seed=1, jobs=2)
    assert (in_workers.games, in_workers.standings) == (one.games, one.standings)
    assert all(row.rank_low <= row.rank <= row.rank_high for row in one.standings)


def test_a_run_that_was_cut_short_can_be_read_and_finished(hold, tmp_path):
    def stop(done, total):
        if done == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        hold(games=2, progress=stop)
    with fogbench.open_run(tmp_path / "run.fog") as run:
        partial = read_tournament(run)
    assert ([game.number for game in partial.games], partial.missing) == ([0, 2, 4], 9)
    assert {row.team: row.seek_steps for row in partial.standings} == {"1": 5, "2": 8, "10": None}
    finished = hold(games=2)
    assert (finished.played, finished.missing) == (9, 0)
    assert [game.number for game in finished.games] == list(range(12))


def test_teams_that_cannot_be_loaded_forfeit_and_the_others_play(hold, teams):
    write_team(teams / "3", top="def broken(:")
    write_team(teams / "4", top="sys.exit(0)")
    write_zip(teams / "5.zip", {"../agent.py": team_source()})
    (teams / "6.zip").write_text("not a zip")
    result = hold()
    standings = {row.team: row for row in result.standings}
    assert {team: row.seek_forfeits + row.hide_forfeits for team, row in standings.items()} == {
        **dict.fromkeys(["1", "2", "10"], 0),
        **dict.fromkeys("3456", 12),
    }
    both = next(game for game in result.games if (game.pacman, game.ghost) == ("3", "4"))
    assert (both.winner, both.steps) == ("ghost", 1)
    assert [(fault.role, fault.kind) for fault in both.faults] == [
        ("pacman", "load"),
        ("ghost", "exit"),
    ]
    assert "line 6" in both.faults[0].message


def test_a_missing_import_is_named_first_and_its_team_plays_again_once_it_is_there(
    hold, teams, write, monkeypatch, recwarn
):
    write_team(teams / "2", top="import absent_library")
    warned_at_start = []
    result = hold(progress=lambda done, total: warned_at_start.append(len(recwarn)))
    assert warned_at_start[0] == 1
    assert "Team 2: agent.py, line 6, imports absent_library" in str(recwarn[0].message)
    assert sum(bool(game.faults) for game in result.games) == 4

    monkeypatch.syspath_prepend(write("site/absent_library.py", "").parent)
    result = hold()
    assert (result.played, any(game.faults for game in result.games)) == (4, False)


def test_a_frozen_run_can_be_read_but_not_changed(hold, teams):
    hold(freeze=True)
    assert hold().reused == 6
    write_team(teams / "2", RUN)
    with pytest.raises(InputError, match="frozen"):
        hold()


@pytest.mark.parametrize(
    ("given", "message"),
    [
        ({"games": 0}, "number of games cannot be 0"),
        ({"add": ["greedy", "greedy"]}, "Two teams are named greedy"),
        ({"add": "gredy"}, "Did you mean 'greedy'"),
        ({"options": {"speed": 2}}, "Unknown option"),
    ],
)
def test_bad_usage_leaves_no_file(hold, tmp_path, given, message):
    with pytest.raises(InputError, match=message):
        hold(**given)
    assert not (tmp_path / "run.fog").exists()


def test_one_team_is_too_few(tmp_path):
    with pytest.raises(InputError, match="at least two teams"):
        tournament(write_team(tmp_path / "class" / "1").parent)


def test_an_evaluation_is_not_read_as_a_tournament(tmp_path):
    fogbench.play("hideseek", "random", "random", out=tmp_path / "run.fog")
    with fogbench.open_run(tmp_path / "run.fog") as run, pytest.raises(InputError, match="not a"):
        read_tournament(run)
