import json

import pytest

NOISY_AGENT = r"""
    import atexit, os, subprocess, sys

    atexit.register(print, "at exit")

    class Agent:
        def act(self, percept):
            print("printed")
            os.write(1, b"written\n")
            subprocess.run([sys.executable, "-S", "-c", "print('from a child')"])
            raise ValueError("[bold]\x1b[2J")
    """


def test_eval_prints_the_json_of_the_contract(cli):
    result = json.loads(cli("eval", "wumpus", "-n", 20, "--seed", 3, "--json").stdout)
    assert (result["world"], result["seed"], result["options"]["size"]) == ("wumpus", 3, 4)
    assert [agent["name"] for agent in result["agents"]] == ["simple", "logical", "optimal"]
    for agent in result["agents"]:
        assert (agent["episodes"], agent["faults"]) == (20, 0)
        assert all(m["low"] <= m["mean"] <= m["high"] for m in agent["metrics"].values())
    assert set(result["comparisons"][0]) == {"a", "b", "metric", "difference", "low", "high"}
    assert len(result["comparisons"]) == 3 * 4


def test_a_new_agent_is_shown_next_to_the_best_possible(cli):
    cli("new", "wumpus", "mine")
    table = cli("eval", "wumpus", "mine/agent.py", "optimal", "-n", 200).stdout
    assert "Best possible return: 356.9276" in table
    assert "optimal is better" in table
    assert "already exists" in cli("new", "wumpus", "mine", status=2).stderr


@pytest.mark.parametrize("command", [["play"], ["eval", "-n", 2], ["eval", "-n", 2, "--jobs", 2]])
def test_json_is_alone_on_standard_output_whatever_agents_print(cli, write, command):
    result = cli(*command, "wumpus", write("agent.py", NOISY_AGENT), "--json")
    assert json.loads(result.stdout)["world"] == "wumpus"
    assert {"printed", "written", "from a child"} <= set(result.stderr.splitlines())


def test_a_fault_is_shown_as_text_with_its_traceback(cli, write):
    shown = cli("eval", "wumpus", write("agent.py", NOISY_AGENT), "-n", 2).stdout
    assert "2 × exception fault" in shown
    assert r"ValueError: [bold]\x1b[2J" in shown
    assert 'agent.py", line 10' in shown
    assert "\x1b" not in shown


def test_play_shows_each_step_and_plays_a_stored_episode_again(cli):
    cli("eval", "wumpus", "logical", "simple", "-n", 4, "--seed", 5, "--out", "run.fog")
    shown = cli("play", "wumpus", "simple", "--seed", 5, "--episode", 3).stdout
    again = cli("play", "--run", "run.fog", "--episode", 3, "simple")
    assert again.stdout == shown
    assert "not played as it is stored" not in again.stderr
    assert "Step 1: " in shown
    assert "has no episode 4" in cli("play", "--run", "run.fog", "--episode", 4, status=2).stderr


def test_a_stored_episode_is_played_in_the_tier_demanded(cli, write):
    agent = write("agent.py", "class Agent:\n    def act(self, percept): return 'left'")
    cli("play", "wumpus", agent, "--set", "max_steps=1", "--out", "run.fog")
    again = cli("play", "--run", "run.fog", "--isolate", "--tier", "plain")
    assert "weaker tier plain" in again.stderr


def test_an_agent_may_be_another_class_and_take_options(cli, write):
    write(
        "my agents.py",
        """
        class Repeater:
            def __init__(self, action="left", times=0):
                self.actions = [action] * times + ["left"] * 9

            def act(self, percept):
                return self.actions.pop(0)
        """,
    )
    agent = "my agents.py:Repeater,action=shoot,times=2"
    played = json.loads(cli("play", "wumpus", agent, "--set", "max_steps=3", "--json").stdout)
    assert (played["outcome"], played["steps"], played["faults"]) == ("out_of_steps", 3, [])
    assert played["metrics"]["return"] == -21


def test_list_shows_worlds_and_their_options(cli):
    assert "simple, logical, optimal" in cli("list").stdout
    assert "pit_probability" in cli("list", "wumpus").stdout


def test_a_console_without_unicode_gets_the_tables(cli):
    result = cli("eval", "wumpus", "-n", 5, env={"PYTHONIOENCODING": "cp1252"})
    assert "optimal" in result.stdout
    assert "\\u" not in result.stdout


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("eval wumpas", "Did you mean 'wumpus'?"),
        ("eval wumpus optimul", "Did you mean 'optimal'?"),
        ("eval wumpus missing.py", "missing.py: there is no such agent file"),
        ("eval wumpus broken.py", "broken.py, line 2: syntax error"),
        ("eval wumpus other.py", "other.py has no class Agent"),
        ("eval wumpus other.py:Mine,depht=2", "Did you mean 'depth'?"),
        ("eval wumpus simple,depth=2", "Unknown option of the agent simple"),
        ("eval wumpus cave.txt", "this is not an agent"),
        ("eval wumpus --set size", "KEY=VALUE"),
        ("eval wumpus --set pit_probability=2", "from 0 to 1"),
        ("eval wumpus -n 0", "from 1 to"),
        ("eval wumpus --jobs 0", "from 1 to"),
        ("eval wumpus --against simple", "has one role"),
        ("eval wumpus --out .", "is a folder"),
        ("play wumpus --set cave=cave.txt", "cave.txt, line 4: the pit at 1 1"),
        ("play wumpus simple simple", "takes 1 agent"),
        ("play wumpus --trace", "has no trace"),
        ("play wumpus --live", "name its run with --run"),
        ("play --run missing.fog", "no such run file"),
        ("play --run missing.fog --memory 200", "takes its settings from the run"),
    ],
)
def test_bad_input_gets_one_clear_message(cli, write, arguments, message):
    write("broken.py", "class Agent:\n    def act(self)\n")
    write("other.py", "class Mine:\n    def __init__(self, depth=1): ...")
    write("cave.txt", "size 4\nwumpus 2 2\ngold 3 3\npit 1 1")
    result = cli(*arguments.split(), status=2)
    assert message in result.stderr
    assert (result.stdout, len(result.stderr.splitlines())) == ("", 1)


@pytest.mark.parametrize(
    "arguments",
    [
        ("eval", "wumpus", "~no-such-user/agent.py"),
        ("tournament", "~no-such-user/teams"),
        ("report", "~no-such-user/run.fog"),
    ],
)
def test_the_home_of_an_unknown_user_is_a_missing_path(cli, arguments):
    assert "no-such-user" in cli(*arguments, status=2).stderr


def test_eval_says_when_it_reuses_episodes(cli):
    command = ("eval", "wumpus", "simple", "--out", "w.fog", "--jobs", 1)
    fresh = cli(*command, "-n", 2).stdout
    assert "reused" not in fresh
    assert "against" not in fresh
    resumed = cli(*command, "-n", 3).stdout
    assert "1 played, 2 reused" in resumed


def test_eval_names_the_opponent(cli):
    shown = cli("eval", "hideseek", "random", "--against=greedy", "-n", 1, "--set", "max_steps=2")
    assert shown.stdout.splitlines()[0].endswith("as pacman against greedy")


def test_help_gives_every_command_under_those_who_need_it(cli):
    groups = cli("--help").stdout.split("\n\n")
    assert "tournament" in next(group for group in groups if group.startswith("For instructors:"))
    assert not [group for group in groups if group.startswith("Others:")]
