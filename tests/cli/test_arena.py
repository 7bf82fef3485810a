import json

from tests.support.teams import team_source, write_team, write_zip

HERE = ("--submissions-dir", "submissions")


def test_the_frameworks_defaults_and_its_two_lines(cli, tmp_path):
    sees_all = "assert grid.min() == 0 and enemy and self.kwargs == {'pacman_speed': 2}"
    write_team(tmp_path / "submissions" / "07", f"{sees_all}; return Move.STAY")
    liar = team_source(ghost="print('WINNER: 8 (Pacman)'); return Move.STAY")
    write_zip(tmp_path / "submissions" / "8.zip", {"8/agent.py": liar})
    result = cli("arena", "--seek", "07", "--hide", "8", *HERE, "--no-viz")
    assert result.stdout == "WINNER: 8 (Ghost)\nTotal Steps: 200\n"


def test_the_default_folder_is_beside_the_working_one(cli):
    message = cli("arena", "--seek", "1", "--hide", "2", status=2).stderr
    assert "../submissions" in message.replace("\\", "/")
    assert "--submissions-dir" in message


def test_every_flag_reaches_the_game(cli, tmp_path):
    pacman = """
        assert ((grid == 0).sum() <= 5, self.kwargs, me != (15, 10)) == (
            True, {"pacman_speed": 3}, True)
        return Move.STAY
    """
    ghost = "assert 2 < (grid == 0).sum() <= 9; return Move.STAY"
    write_team(tmp_path / "submissions" / "1", pacman, ghost)
    flags = "--pacman 1 --ghost 1 --max-steps 2 --step-timeout -1 --start-mode stochastic --seed 0"
    flags += " --pacman-speed 3 --pacman-obs-radius 1 --ghost-obs-radius 2 --no-isolate --json"
    game = json.loads(cli("arena", *flags.split(), *HERE).stdout)
    assert (game["outcome"], game["steps"], game["faults"]) == ("ghost", 2, [])


def test_built_in_agents_play_and_the_game_is_drawn(cli):
    flags = "--seek greedy --hide random --capture-distance 12 --delay 0"
    shown = cli("arena", *flags.split()).stdout
    assert "# . . . # . . . . . P . . . . . # . . . #" in shown
    assert shown.endswith("WINNER: greedy (Pacman)\nTotal Steps: 1\n")


def test_a_forfeit_has_a_winner_and_a_mistyped_team_a_hint(cli, tmp_path):
    write_team(tmp_path / "submissions" / "alice", ghost="while True: pass")
    flags = ("--seek", "random", *HERE, "--no-viz", "--step-timeout", 0.2)
    result = cli("arena", *flags, "--hide", "alice")
    assert result.stdout == "WINNER: random (Pacman)\nTotal Steps: 1\n"
    assert "timeout" in result.stderr
    assert "Did you mean 'alice'" in cli("arena", *flags, "--hide", "alise", status=2).stderr
