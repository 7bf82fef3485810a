import json
import os
import subprocess
import sys

import pytest
from PIL import Image, ImageChops

from tests.support.teams import CORRIDOR

CAVE = "size 4\nwumpus 4 4\ngold 2 1\npit 3 1\n"


@pytest.fixture
def cave(write):
    return f"cave={write('cave.txt', CAVE)}"


def test_a_human_sees_only_percepts_until_the_end(cli, cave):
    shown = cli(
        "play", "wumpus", "human", "--set", cave, input="\ufeffForward\r\n\ndance\ng\n"
    ).stdout
    during, _, after = shown.partition("Step 2: grab")
    assert "|>bg |" in during
    assert "'dance' is not an action" in during
    assert not set("PWG") & set(during)
    assert "W" in after
    assert "Outcome: gold (return 999" in after


@pytest.mark.parametrize(
    ("typed", "cause"), [("a\n", "The input ended."), ("a\nq\nw\n", "resigned")]
)
def test_leaving_is_a_fault_and_json_stays_clean(cli, cave, typed, cause):
    told = json.loads(cli("play", "wumpus", "human", "--set", cave, "--json", input=typed).stdout)
    [fault] = told["faults"]
    assert (fault["kind"], fault["step"]) == ("exit", 2)
    assert cause in fault["message"]


def test_a_human_meets_an_opponent_under_the_same_fog(cli, write):
    maze = f"maze={write('maze.txt', chr(10).join(CORRIDOR))}"
    idle = write("idle.py", "class Agent:\n    def act(self, seen):\n        return 'stay'\n")
    typed = "D\nright 2\nd\n"
    shown = cli("play", "hideseek", "human", idle, "--set", maze, input=typed).stdout
    rows = [line for line in shown.splitlines() if line.startswith("# ") and "P" in line]
    assert rows[:3] == ["# P . . . . . ? #", "# . P . . . . G #", "# . . . P . . G #"]
    assert "ghost stay" not in shown.partition("Step 3")[0]
    assert "Outcome: pacman" in shown


def test_a_forbidden_move_is_asked_again(cli, write):
    land = write("land.pl", "monster(3,1).\nland(1,1).\nland(2,1).\n")
    stones = write("stones.csv", "cycle,x,y\n0,2,1\n")
    options = ["--set", f"land={land}", "--set", f"schedule={stones}", "--json"]
    result = cli("play", "stones", "human", *options, input="w\nmove(1,2)\nD\nd\ndrop(3,1)\n")
    assert "that cell is water" in result.stderr
    assert json.loads(result.stdout)["outcome"] == "killed"


def test_cliff_and_fiction_take_typed_actions(cli):
    cliff = cli("play", "cliff", "human", "--json", input=".\n" + "up\n" * 12)
    assert json.loads(cliff.stdout)["outcome"] == "fell"
    story = cli("play", "fiction", "human", "--set", "max_steps=2", input="n\nw\n")
    assert "Cottage" in story.stdout


def test_a_story_says_how_to_resign_and_ends_cleanly(cli):
    shown = cli("play", "fiction", "human", input="n\nq\nw\n").stdout
    assert "q to resign" in shown.partition("Step 1")[0]
    assert "Outcome: resigned (return 0, steps 2" in shown
    assert "fault" not in shown


@pytest.mark.skipif(os.name != "posix", reason="needs a pseudo-terminal")
def test_on_a_terminal_one_key_is_a_move(cave):
    import termios

    keyboard, terminal = os.openpty()
    command = [sys.executable, "-m", "fogbench", "play", "wumpus", "human", "--set", cave]
    with subprocess.Popen(command, stdin=terminal, stdout=subprocess.PIPE, text=True) as game:
        for key in (b"\x1b[A", b"g"):
            assert any("[q] resign" in line for line in iter(game.stdout.readline, ""))
            while termios.tcgetattr(terminal)[3] & termios.ICANON:
                with pytest.raises(subprocess.TimeoutExpired):
                    game.wait(0.02)
            os.write(keyboard, key)
        assert "Outcome: gold" in game.stdout.read()
    assert termios.tcgetattr(terminal)[3] & termios.ICANON
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize(
    "game",
    [
        "wumpus logical --view agent",
        "cliff random",
        "stones bdi --set max_cycles=3",
        "hideseek greedy random --set max_steps=3 --view ghost",
    ],
)
def test_a_gif_has_a_picture_for_each_step(cli, tmp_path, game):
    told = json.loads(cli("play", *game.split(), "--gif", "a.gif", "--json").stdout)
    with Image.open(tmp_path / "a.gif") as gif:
        assert gif.n_frames == told["steps"] + 1
        scene = (0, 0, gif.width, gif.height - 64)
        first = gif.convert("L").crop(scene)
        gif.seek(told["steps"])
        assert ImageChops.difference(first, gif.convert("L").crop(scene)).getextrema()[1] > 60


def test_a_gif_may_be_named_from_home(cli, tmp_path):
    home = {"HOME": str(tmp_path), "USERPROFILE": str(tmp_path)}
    cli("play", "wumpus", "simple", "--set", "max_steps=1", "--gif=~/a.gif", env=home)
    assert (tmp_path / "a.gif").is_file()


@pytest.mark.parametrize(
    ("game", "message"),
    [
        ("fiction --gif a.gif", "has no drawing"),
        ("wumpus --gif agent.py", "is not a GIF"),
        ("wumpus --gif nowhere/a.gif", "no folder nowhere"),
        ("hideseek --view gost", "Did you mean 'ghost'"),
    ],
)
def test_bad_flags_are_refused_before_the_episode(cli, write, game, message):
    agent = write("agent.py", "mine")
    result = cli("play", *game.split(), status=2)
    assert message in result.stderr
    assert (result.stdout, agent.read_text()) == ("", "mine")
