"""An agent outside isolation can neither hang the command nor lose its result."""

import os
import signal
import subprocess
import sys
import time

import psutil
import pytest

import fogbench

COMMAND = [sys.executable, "-m", "fogbench", "eval", "wumpus"]
LEAVES_ALL = """
import multiprocessing, os, subprocess, sys, threading, time
log = open("log.txt", "a")
class Agent:
    def act(self, percept):
        threading.Thread(target=time.sleep, args=(500,)).start()
        child = subprocess.Popen([sys.executable, "-c", "import time; time.sleep(500)"])
        print(child.pid, file=log)
        os.chdir("..")
        sys.stdout.close()
        sys.stderr = None
        return "left"
"""


@pytest.mark.slow
@pytest.mark.parametrize("jobs", ["1", "2"])
def test_the_command_ends_whatever_an_agent_leaves_behind(jobs, write, tmp_path):
    write("a.py", LEAVES_ALL)
    flags = ["-n", "2", "-j", jobs, "--set", "max_steps=1", "--out", "run.fog", "--csv", "rows.csv"]
    done = subprocess.run(
        [*COMMAND, "a.py", *flags], cwd=tmp_path, capture_output=True, text=True, timeout=120
    )
    assert (done.returncode, "means of 2 episodes" in done.stdout) == (0, True), done.stderr
    assert "left a thread running" in done.stderr
    assert "left a process running" in done.stderr
    assert (tmp_path / "rows.csv").is_file()
    children = [int(pid) for pid in (tmp_path / "log.txt").read_text().split()]
    assert len(children) == 2
    alive = [psutil.Process(pid) for pid in children if psutil.pid_exists(pid)]
    assert {process.status() for process in alive} <= {psutil.STATUS_ZOMBIE}


@pytest.mark.slow
def test_the_next_run_clears_what_a_killed_one_left(write, tmp_path):
    temporary = tmp_path / "temporary"
    temporary.mkdir()
    environment = os.environ | {"TMPDIR": str(temporary)}
    with subprocess.Popen([*COMMAND, "-n", "9999999", "-j", "2"], env=environment) as run:
        while not list(temporary.glob("*/*")) and run.poll() is None:
            time.sleep(0.05)
        run.kill()
    assert list(temporary.iterdir())
    subprocess.run([*COMMAND, "simple", "-n", "1"], env=environment, check=True)
    assert not list(temporary.iterdir())


@pytest.mark.slow
def test_ctrl_c_while_libraries_load_gives_one_line(write, tmp_path):
    write("gymnasium.py", "import time\nprint('loading', flush=True)\ntime.sleep(100)")
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}

    def heed_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with subprocess.Popen(COMMAND, cwd=tmp_path, preexec_fn=heed_ctrl_c, **pipes) as run:
        assert run.stdout.readline() == "loading\n"
        run.send_signal(signal.SIGINT)
        assert (run.stderr.read(), run.wait()) == ("Interrupted.\n", 130)


def test_an_appeal_sees_the_stored_game_and_live_play_is_a_flag(cli, write, tmp_path):
    class FromPython:
        def act(self, percept):
            print("thinking")
            return "shoot"

    agent = write("a.py", "class Agent:\n    def act(self, percept): return 'left'")
    fogbench.evaluate(
        "wumpus", [agent, FromPython], n=1, options={"max_steps": 1}, out=tmp_path / "r.fog"
    )
    agent.write_text(agent.read_text().replace("left", "shoot"))
    assert "return -1," in cli("play", "--run", "r.fog", agent).stdout
    assert "return -10," in cli("play", "--run", "r.fog", agent, "--live").stdout
    stored = cli("play", "--run", "r.fog", "FromPython").stdout
    assert "return -10," in stored
    assert "FromPython printed:\nthinking" in stored
    assert "has no file" in cli("play", "--run", "r.fog", "FromPython", "--live", status=2).stderr
