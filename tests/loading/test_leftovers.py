"""Processes that an agent outside isolation has detached from itself."""

import subprocess
import sys

import psutil
import pytest

pytestmark = [
    pytest.mark.slow,
    pytest.mark.skipif(sys.platform != "linux", reason="Only Linux lets a process adopt orphans."),
]

DETACHES = """
import os, subprocess, psutil
class Agent:
    def __init__(self):
        print(len(psutil.Process().children()), file=open("counts.txt", "a", 1))
    def act(self, percept):
        subprocess.run("setsid sleep 100 >/dev/null 2>&1 & echo $! >>daemons.txt", shell=True)
        subprocess.run("for n in $(seq 120); do (true &); done", shell=True)
        return "left"
"""


@pytest.mark.parametrize("jobs", ["1", "2"])
def test_a_daemon_ends_with_the_command_and_ended_ones_do_not_pile_up(jobs, write, tmp_path):
    write("a.py", DETACHES)
    command = [sys.executable, "-m", "fogbench", "eval", "wumpus", "a.py", "-n", "2", "-j", jobs]
    done = subprocess.run(
        [*command, "--set", "max_steps=1", "--set", "move_seconds=0"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        timeout=120,
    )
    assert (done.returncode, "left a process running" in done.stderr) == (0, True), done.stderr
    daemons = [int(pid) for pid in (tmp_path / "daemons.txt").read_text().split()]
    assert len(daemons) == 2
    alive = [psutil.Process(pid) for pid in daemons if psutil.pid_exists(pid)]
    assert {process.status() for process in alive} <= {psutil.STATUS_ZOMBIE}
    assert max(map(int, (tmp_path / "counts.txt").read_text().split())) < 100
