"""On a real scheduler and real workers, on loopback."""

import shutil
import socket
import subprocess
import sys
from pathlib import Path

import pytest

import fogbench
from benchmarks.dask_cluster import LoopbackCluster
from fogbench import InputError, WorkError
from fogbench.isolation.settings import BUBBLEWRAP
from fogbench.runs.execute import cluster as cluster_module
from fogbench.runs.execute.choose import choose_executor
from tests.support.sandboxes import need_tier, wait_until
from tests.support.stored_runs import stored_count, stored_episodes
from tests.support.teams import write_team

pytestmark = pytest.mark.filterwarnings("ignore:Agents are isolated in the weaker tier")

TOP = """
import random
from tables import names
def pick(): return Move[random.choice(list(set(names.NAMES)))]
"""
SETTINGS = {"games": 2, "seed": 5, "options": {"max_steps": 15, "move_seconds": 30}}


@pytest.fixture(scope="module")
def cluster(tmp_path_factory):
    with LoopbackCluster(tmp_path_factory.mktemp("cluster")) as started:
        started.add_worker()
        started.add_worker("--no-nanny")
        started.await_workers(2)
        yield started


@pytest.fixture(scope="module")
def teams(tmp_path_factory):
    """They use chance, the order of a set and a package. One crashes, and one has no agent."""
    folder = tmp_path_factory.mktemp("class")
    for name, ghost in {"a": "return pick()", "b": "return pick()", "c": "1 / 0"}.items():
        team = write_team(folder / name, "return pick()", ghost, TOP)
        (team / "tables").mkdir()
        (team / "tables" / "names.py").write_text("NAMES = ['UP', 'DOWN', 'LEFT', 'RIGHT']")
    (folder / "d").mkdir()
    (folder / "d" / "notes.txt").write_text("Not finished.")
    return folder


@pytest.fixture(scope="module")
def local_episodes(teams, tmp_path_factory):
    out = tmp_path_factory.mktemp("local") / "run.fog"
    fogbench.tournament(teams, add="greedy", out=out, jobs=1, **SETTINGS)
    return stored_episodes(out)


def play_on(cluster, teams, out, progress=None):
    executor = choose_executor(None, cluster.address)
    fogbench.tournament(teams, add="greedy", out=out, jobs=executor, progress=progress, **SETTINGS)
    return stored_episodes(out)


@pytest.mark.slow
def test_results_equal_the_local_runs(cluster, teams, local_episodes, tmp_path):
    assert len(local_episodes) == 40
    assert play_on(cluster, teams, tmp_path / "run.fog") == local_episodes


@pytest.mark.slow
def test_they_still_do_when_a_worker_is_killed(cluster, teams, local_episodes, tmp_path):
    cluster.await_workers(2)
    doomed = cluster.workers[-1]

    def kill_midway(done, total):
        if done >= total / 4:
            doomed.kill()

    assert play_on(cluster, teams, tmp_path / "run.fog", kill_midway) == local_episodes
    assert doomed.wait() == -9
    cluster.add_worker("--no-nanny")


@pytest.mark.slow
def test_they_still_do_when_the_client_is_killed(cluster, teams, local_episodes, cli, tmp_path):
    out = tmp_path / "run.fog"
    arguments = ["tournament", teams, "--add", "greedy", "--games", "2", "--out", out]
    arguments += ["--set", "max_steps=15", "--set", "move_seconds=30"]
    arguments += ["--scheduler", cluster.address]
    with subprocess.Popen([sys.executable, "-m", "fogbench", *arguments, "--seed", "5"]) as client:
        wait_until(lambda: stored_count(out) or client.poll() is not None)
        client.kill()
    assert 0 < stored_count(out) < len(local_episodes)
    cli(*arguments)
    assert stored_episodes(out) == local_episodes


def test_a_worker_plays_its_own_copy_of_an_agent(cluster, write):
    write("sibling.py", "")
    code = "import sibling, sys\nclass Agent:\n  def act(self, _): raise KeyError(sys.path[1])"
    agent = write("agent.py", code)
    out, executor = agent.with_name("run.fog"), choose_executor(None, cluster.address)
    fogbench.evaluate("wumpus", agent, n=1, out=out, jobs=executor)
    ((fault,),) = [episode.faults for episode in stored_episodes(out).values()]
    assert fault.cause.startswith(f"KeyError: '{cluster.folder}")


def test_an_unisolated_agent_that_crashes_stops_the_run_but_no_worker(cluster, write, monkeypatch):
    monkeypatch.setattr(cluster_module, "_ATTEMPTS", 2)
    agent = write("agent.py", "import os\nclass Agent:\n  def act(self, percept): os._exit(0)")
    with pytest.raises(WorkError, match="add --isolate"):
        fogbench.evaluate("wumpus", agent, n=1, jobs=choose_executor(None, cluster.address))
    assert cluster.workers[-1].poll() is None


@pytest.mark.slow
def test_unfit_workers_are_refused(teams, local_episodes, tmp_path, monkeypatch):
    need_tier(BUBBLEWRAP)
    older = shutil.copytree(Path(fogbench.__file__).parent, tmp_path / "older" / "fogbench")
    (older / "version.py").write_text("VERSION = '0.0.1'")
    with LoopbackCluster(tmp_path) as cluster:
        monkeypatch.setattr(cluster_module, "WAIT_FOR_WORKERS_SECONDS", 0)
        with pytest.raises(WorkError, match="no worker"):
            play_on(cluster, teams, tmp_path / "run.fog")

        cluster.add_worker("--no-nanny", env={"PYTHONPATH": str(older.parent)})
        cluster.add_worker("--no-nanny", env={"PATH": "/no/bwrap/here"})
        cluster.await_workers(2)
        with pytest.warns(UserWarning, match="refused") as refusals:  # noqa: SIM117
            with pytest.raises(WorkError, match="Every worker is refused"):
                play_on(cluster, teams, tmp_path / "run.fog")
        said = " ".join(str(refusal.message) for refusal in refusals)
        assert "has Fogbench 0.0.1" in said
        assert "does not offer the isolation tier bubblewrap" in said
        assert stored_count(tmp_path / "run.fog") == 0

        # Without isolation one of the two is fit. Its scheduler's end then ends the run.
        monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 5)
        with pytest.warns(UserWarning, match="0.0.1"), pytest.raises(WorkError, match="are kept"):
            fogbench.evaluate(
                "wumpus",
                "simple",
                n=10**6,
                out=tmp_path / "eval.fog",
                jobs=choose_executor(None, cluster.address),
                progress=lambda done, total: done and cluster.scheduler.kill(),
            )
        assert stored_count(tmp_path / "eval.fog") > 0


def test_no_scheduler_at_the_address(monkeypatch):
    monkeypatch.setattr(cluster_module, "CONNECT_SECONDS", 0.5)
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        executor = choose_executor(None, f"tcp://127.0.0.1:{deaf.getsockname()[1]}")
        with pytest.raises(WorkError, match="No Dask scheduler answers"):
            fogbench.evaluate("wumpus", "simple", n=1, jobs=executor)


@pytest.mark.parametrize("address", ["", "no-port", "tcp://:8786", "ftp://127.0.0.1:1", "x:y"])
def test_what_is_no_address_is_refused(address):
    with pytest.raises(InputError, match="not a scheduler's address"):
        choose_executor(None, address)


def test_jobs_and_a_scheduler_do_not_go_together():
    with pytest.raises(InputError, match="drop --jobs"):
        choose_executor(2, "tcp://127.0.0.1:8786")
