import json
import os
import signal
import sqlite3
import subprocess
import sys
import time
from contextlib import closing

import psutil
import pytest

import fogbench
from fogbench import InputError

COUNTING_AGENT = """
    from plan import ACTION

    class Agent:
        def __init__(self):
            print("playing")

        def act(self, percept):
            return ACTION
    """


@pytest.fixture
def out(tmp_path):
    return tmp_path / "run.fog"


@pytest.fixture
def agent(write):
    write("plan.py", "ACTION = 'left'")
    return write("agent.py", COUNTING_AGENT)


@pytest.fixture
def episodes_played(agent, out, capsys):
    """Evaluates into `out`, and tells how many episodes the agent had to play for that."""

    def evaluate(n, *others, **arguments):
        options = {"max_steps": 2}
        fogbench.evaluate(
            "wumpus", [agent, *others], n=n, out=out, options=options, jobs=1, **arguments
        )
        return capsys.readouterr().out.count("playing")

    return evaluate


def test_a_resumed_run_plays_only_what_is_missing(episodes_played, out):
    assert episodes_played(5, seed=9) == 5
    assert episodes_played(5) == 0
    assert episodes_played(8, "simple") == 3
    assert episodes_played(2) == 0
    with fogbench.open_run(out) as run:
        assert run.settings.seed == 9
        assert [run.played(lineup) for lineup in run.lineups()] == [8, 8]


def test_a_kill_in_the_middle_of_a_commit_loses_nothing_stored(episodes_played, out):
    episodes_played(3)
    whole = out.read_bytes()
    # So small a cache makes SQLite write into the file before the commit.
    half_a_commit = (
        "import os, sqlite3, sys; run = sqlite3.connect(sys.argv[1]);"
        "run.execute('PRAGMA cache_size = 1');"
        "run.execute('UPDATE episodes SET actions = hex(zeroblob(100000))'); os._exit(0)"
    )
    subprocess.run([sys.executable, "-c", half_a_commit, out], check=True)
    assert out.read_bytes() != whole
    assert episodes_played(3) == 0
    assert not out.with_name("run.fog-journal").exists()
    with fogbench.open_run(out) as run:
        assert run.episode(run.lineups()[0], 2).actions == {"agent": [1, 1]}


def test_a_changed_agent_plays_again_and_its_old_episodes_are_kept(episodes_played, write, out):
    assert episodes_played(4) == 4
    write("unrelated.py", "")
    assert episodes_played(4) == 0
    write("plan.py", "ACTION = 'shoot'")
    assert episodes_played(4) == 4
    with fogbench.open_run(out) as run:
        assert len(run.lineups()) == 1
        returns = [run.episode(old, 3).metrics["return"] for old in run.lineups(superseded=True)]
    assert returns == [-2, -20]
    write("plan.py", "ACTION = 'left'")
    assert episodes_played(4) == 0


def test_a_frozen_run_can_be_read_again_but_not_changed(episodes_played, write, out):
    episodes_played(4)
    with fogbench.open_run(out) as run:
        run.freeze()
    before = out.read_bytes()
    assert episodes_played(4) == 0
    with pytest.raises(InputError, match="is frozen"):
        episodes_played(5)
    write("plan.py", "ACTION = 'shoot'")
    with pytest.raises(InputError, match="is frozen"):
        episodes_played(4)
    assert out.read_bytes() == before


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seed": 1}, "seed is 0 in the file but 1 now"),
        ({"options": {"size": 5}}, "size is 4 in the file but 5 now"),
    ],
)
def test_other_settings_are_refused_by_name(out, change, message):
    fogbench.evaluate("wumpus", "simple", n=2, out=out)
    before = out.read_bytes()
    with pytest.raises(InputError, match=message):
        fogbench.evaluate("wumpus", "simple", n=2, out=out, **change)
    assert out.read_bytes() == before


def test_a_cave_is_embedded(write, out):
    cave = write("cave.txt", "size 4\nwumpus 3 3\ngold 2 2")
    played = fogbench.play("wumpus", "logical", options={"cave": cave}, out=out)
    cave.unlink()
    with fogbench.open_run(out) as run:
        assert run.replay(run.lineups()[0], 0) == played.frames


def execute(path, statement):
    with closing(sqlite3.connect(path)) as database, database:
        database.execute(statement)


def overwrite_the_middle(path):
    content = bytearray(path.read_bytes())
    content[len(content) // 2 : len(content) // 2 + 9000] = b"\xff" * 9000
    path.write_bytes(content)


DAMAGE = {
    "text": (lambda path: path.write_text("my notes " * 100), "not a run file"),
    "one byte": (lambda path: path.write_text("x"), "not a run file"),
    "cut": (lambda path: os.truncate(path, path.stat().st_size // 2), "corrupt"),
    "overwritten": (overwrite_the_middle, "corrupt"),
    "garbled": (lambda path: execute(path, "UPDATE notes SET value = '{'"), "corrupt"),
    "newer": (lambda path: execute(path, "PRAGMA user_version = 2"), "format 2.*Upgrade"),
    "foreign": (lambda path: execute(path, "PRAGMA application_id = 0"), "not a Fogbench run"),
}


@pytest.mark.parametrize("damage", DAMAGE)
def test_a_file_that_cannot_be_trusted_is_refused_and_left_untouched(out, damage):
    fogbench.evaluate("wumpus", "simple", n=500, out=out)
    harm, message = DAMAGE[damage]
    harm(out)
    before = out.read_bytes()
    with pytest.raises(InputError, match=message):
        fogbench.evaluate("wumpus", "simple", n=600, out=out)
    assert out.read_bytes() == before
    assert list(out.parent.iterdir()) == [out]


def stored_episodes(out):
    try:
        with fogbench.open_run(out) as run:
            return sum(map(run.played, run.lineups()))
    except InputError:
        return 0


@pytest.mark.parametrize(("ending", "jobs"), [("SIGKILL", 1), ("SIGKILL", 2), ("SIGINT", 2)])
@pytest.mark.slow
def test_a_killed_run_resumes_to_the_same_result(cli, write, out, ending, jobs):
    agent = write(
        "agent.py",
        """
        import os, random, time

        class Agent:
            def __init__(self):
                time.sleep(float(os.environ.get("DAWDLE", 0)))

            def act(self, percept):
                return random.choice(list({"forward", "left", "right", "grab"}))
        """,
    )
    command = ["eval", "wumpus", agent, "simple", "-n", "150", "--json"]
    with subprocess.Popen(
        [sys.executable, "-m", "fogbench", *command, "--out", out, "--jobs", str(jobs)],
        env={**os.environ, "DAWDLE": "0.1"},
        stderr=subprocess.PIPE,
        # A shell's background job ignores SIGINT, and so would its children.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as process:
        while (stored := stored_episodes(out)) < 10:
            assert process.poll() is None
            time.sleep(0.05)
        workers = psutil.Process(process.pid).children()
        process.send_signal(getattr(signal, ending))
        # The pipe closes only when the workers too are gone.
        assert b"Traceback" not in process.stderr.read()
    assert bool(workers) == (jobs > 1)
    assert stored <= stored_episodes(out) < 300
    resumed = cli(*command, "--out", out, "--jobs", 3 - jobs, env={}).stdout
    assert json.loads(resumed) == json.loads(cli(*command, "--jobs", 1, env={}).stdout)


@pytest.mark.parametrize("cut", [1, 100, 5000])
def test_a_file_whose_end_is_missing_is_left_untouched(out, cut):
    fogbench.evaluate("wumpus", "logical", n=3, out=out)
    out.write_bytes(short := out.read_bytes()[:-cut])
    with pytest.raises(fogbench.InputError, match="left as it is"):
        fogbench.evaluate("wumpus", "logical", n=5, out=out)
    assert out.read_bytes() == short


def test_playing_one_episode_asks_for_no_others(out):
    def outstanding():
        with fogbench.open_run(out) as run:
            return run.outstanding(*run.lineups())

    def stop(done, total):
        raise KeyboardInterrupt

    fogbench.play("wumpus", "logical", episode=57, out=out)
    assert outstanding() == 0
    with pytest.raises(KeyboardInterrupt):
        fogbench.evaluate("wumpus", "logical", n=10, out=out, progress=stop)
    fogbench.play("wumpus", "logical", episode=3, out=out)
    assert outstanding() == 9
