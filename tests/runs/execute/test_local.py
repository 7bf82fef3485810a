"""The local pool, when things go wrong around it."""

import shlex
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

import fogbench
from fogbench import WorkError
from fogbench.isolation.settings import BUBBLEWRAP
from fogbench.runs.execute import local
from tests.support.sandboxes import need_tier
from tests.support.stored_runs import stored_count, stored_episodes

pytestmark = pytest.mark.filterwarnings("ignore:Agents are isolated in the weaker tier")

AGENT = """
import random
class Agent:
    def act(self, percept):
        return random.choice(["forward", "left", "grab"])
"""


@pytest.mark.parametrize(("jobs", "victim"), [(2, "LokyProcess"), (1, "fork_server")])
@pytest.mark.slow
def test_a_killed_worker_or_sandbox_changes_no_result(write, tmp_path, jobs, victim):
    team = write("team/agent.py", AGENT).parent
    settings = {"n": 30, "seed": 1, "options": {"move_seconds": 30}}
    fogbench.evaluate("wumpus", team, out=tmp_path / "calm.fog", jobs=1, **settings)
    killed = []

    def kill_once(done, total):
        if done and not killed:
            children = psutil.Process().children(recursive=jobs == 1)
            killed.extend(child for child in children if victim in command_of(child))
            for child in killed[: 1 if jobs > 1 else None]:
                with suppress(psutil.NoSuchProcess):
                    child.kill()

    out = tmp_path / "rough.fog"
    fogbench.evaluate("wumpus", team, out=out, jobs=jobs, progress=kill_once, **settings)
    assert killed
    assert stored_episodes(out) == stored_episodes(tmp_path / "calm.fog")


def command_of(process):
    try:
        return " ".join(process.cmdline())
    except psutil.Error:
        return ""


@pytest.mark.slow
def test_an_agent_that_kills_every_worker_stops_the_run(write, monkeypatch):
    monkeypatch.setattr(local, "_POOL_RESTARTS", 1)
    agent = write("agent.py", "import os\nclass Agent:\n  def act(self, percept): os._exit(0)")
    with pytest.raises(WorkError, match="add --isolate"):
        fogbench.evaluate("wumpus", agent, n=1, jobs=2)


@pytest.mark.slow
def test_a_full_disk_stops_the_run_and_keeps_what_was_stored(cli, tmp_path):
    need_tier(BUBBLEWRAP)
    (tmp_path / "disk").mkdir()
    arguments = ["eval", "wumpus", "simple", "-n", "2000", "--jobs", "2", "--out"]
    play = shlex.join([sys.executable, "-m", "fogbench", *arguments, "disk/run.fog"])
    small_disk = ["bwrap", "--dev-bind", "/", "/", "--size", "200000", "--tmpfs", tmp_path / "disk"]
    result = subprocess.run(
        [*small_disk, "sh", "-c", f"{play}; status=$?; cp disk/* .; exit $status"],
        cwd=tmp_path,
        capture_output=True,
        text=True,
        check=False,
    )
    assert result.returncode == 1
    assert "disk is full" in result.stderr
    assert "Traceback" not in result.stderr
    assert 0 < stored_count(tmp_path / "run.fog") < 2000
    cli(*arguments, "run.fog")
    assert stored_count(tmp_path / "run.fog") == 2000


@pytest.mark.slow
def test_a_class_that_cannot_be_sent_to_a_worker_plays_here():
    actions = (action for action in iter(lambda: "left", None))

    class Agent:
        def act(self, percept):
            return next(actions)

    result = fogbench.evaluate("wumpus", Agent, n=6, jobs=2, options={"max_steps": 1})
    assert (result.played, result.agents[0].faults) == (6, 0)
