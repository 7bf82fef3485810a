"""Only an agent's own doing is its fault, and looking at it changes nothing."""

import os
import shutil
import time
from pathlib import Path

import pytest

import fogbench
from fogbench import InputError
from fogbench.core.faults import AgentFailure
from fogbench.isolation import clock, limits
from fogbench.isolation.linux import forked
from fogbench.isolation.meter import Reading, ThreadTimes
from fogbench.isolation.process import SandboxLost
from fogbench.isolation.settings import BUBBLEWRAP
from fogbench.worlds.wumpus import Action
from tests.support.programs import need_program

in_the_strongest = pytest.mark.parametrize("tier", [BUBBLEWRAP], indirect=True)

COUNTS = (
    "self.moves = getattr(self, 'moves', 0) + 1; time.sleep(0.03)\nif self.moves == 3: return 4"
)
EXPLANATIONS = {
    "runs out of memory": "self.hoard = b'x' * 200 * 2**20; time.sleep(5)",
    "keeps its memory": "self.hoard = getattr(self, 'hoard', b'') + b'x' * 70 * 2**20",
    "will not stop": "signal.signal(signal.SIGALRM, signal.SIG_IGN); time.sleep(60)",
    "exits": "os._exit(1)",
}


@pytest.mark.parametrize("code", EXPLANATIONS.values(), ids=EXPLANATIONS)
@pytest.mark.slow
def test_an_explanation_that_ends_the_process_changes_no_score(team, code):
    folder = team(COUNTS, methods=f"def explain(self):\n    if self.moves > 1: {code}")
    options = {"max_steps": 5, "move_seconds": 0.5}
    episode = fogbench.play("wumpus", folder, options=options, memory_mb=128).episode
    assert (episode.faults, episode.actions["agent"]) == ((), [1, 1, 4, 1, 1])


@in_the_strongest
def test_an_agent_that_does_not_repeat_itself_after_that_is_named(seat, team, tmp_path):
    act = "if time.time() > percept: return 'right'"
    seated = seat(team(act, methods="def explain(self): time.sleep(0.3); os._exit(1)"))
    while seated.act(time.time() + 0.3) != Action.LEFT:
        pass
    with pytest.warns(UserWarning, match="did not repeat its moves"):
        assert "status 1" in seated.explain()["error"]


@in_the_strongest
def test_a_move_that_runs_out_of_memory_is_still_a_fault(seat, team):
    act = "if percept: self.hoard = b'x' * 200 * 2**20; time.sleep(5)"
    seated = seat(team(act, methods="def explain(self): return 1"), memory_mb=128)
    seated.act(False)
    seated.explain()
    with pytest.raises(AgentFailure, match="128 MB"):
        seated.act(True)


@in_the_strongest
@pytest.mark.parametrize(
    "start",
    [
        "if os.fork() == 0: time.sleep(0.2); os._exit(0)\nos.wait()",
        # As `subprocess` starts a child: in the memory of its parent, which waits.
        """
        stack = ctypes.create_string_buffer(2**16)
        libc, top = ctypes.CDLL(None), ctypes.c_void_p(ctypes.addressof(stack) + 2**16)
        libc.clone(libc.usleep, top, 0x4100 | signal.SIGCHLD, 200_000)
        """,
    ],
    ids=["fork", "vfork"],
)
@pytest.mark.slow
def test_memory_that_a_child_shares_counts_once(seat, team, start):
    seated = seat(team(start, top="hoard = b'x' * 100 * 2**20"), memory_mb=160)
    seated.act(None)
    assert 100 < seated.end().peak_memory / limits.MB < 160


@in_the_strongest
def test_the_machine_running_out_of_memory_is_no_fault(seat, team, monkeypatch):
    seated = seat(team("os.kill(os.getpid(), 9)"))
    monkeypatch.setattr(forked, "killed_for_memory", lambda: 10**9)
    with pytest.raises(SandboxLost, match="ran out of memory"):
        seated.act(None)


class TestTheClock:
    """With the machine's time under the test's control."""

    @pytest.fixture
    def ticks(self, monkeypatch):
        now = [0.0]
        monkeypatch.setattr(clock.time, "perf_counter", lambda: now[0])

        def run(gaps, ready):
            monkeypatch.setattr(clock, "wants_a_core", lambda thread: ready)
            timer = clock.AgentClock(lambda: Reading(threads={1: ThreadTimes()}))
            timer.start()
            for gap in gaps:
                now[0] += gap
                timer.look(answered=False)
            monkeypatch.undo()
            return timer

        return run

    def test_a_machine_that_stood_still_is_not_charged(self, ticks):
        assert ticks([0.021, 30, 0.021, 0.021], ready=False).charged < 0.2

    @pytest.mark.parametrize("ready", [True, False])
    def test_giving_up_on_an_agent_that_gets_no_core_is_no_timeout(self, ticks, ready):
        timer = ticks([0.025] * 4000, ready)
        assert timer.gave_up(1)
        assert (timer.is_starved, timer.charged < 1) == (ready, ready)


@pytest.mark.slow
class TestProlog:
    def episode(self, tmp_path, **settings):
        fogbench.new_agent("stones", tmp_path / "team", "prolog")
        options = {"max_cycles": 3, "move_seconds": 20}
        return fogbench.play("stones", tmp_path / "team", options=options, **settings).episode

    def test_outside_the_systems_folders(self, tmp_path, write, monkeypatch):
        swipl = Path(need_program("swipl", "swi-prolog-nox")).resolve()
        real = write("env/lib/swipl/bin/swipl", f'#!/bin/sh\n. {tmp_path}/env/lib/start "$@"')
        real.chmod(0o755)
        write("env/lib/start", f'echo from elsewhere >&2; exec {swipl} "$@"')
        (tmp_path / "env/bin").mkdir()
        (tmp_path / "env/bin/swipl").symlink_to("../lib/swipl/bin/swipl")
        monkeypatch.setenv("PATH", f"{tmp_path / 'env/bin'}{os.pathsep}{os.environ['PATH']}")
        episode = self.episode(tmp_path)
        assert (episode.faults, episode.usage["agent"].output) == ((), "from elsewhere\n")

    @pytest.mark.parametrize("isolate", [True, False])
    def test_missing(self, tmp_path, monkeypatch, isolate):
        (tmp_path / "bwrap").symlink_to(shutil.which("bwrap") or "absent")
        monkeypatch.setenv("PATH", str(tmp_path))
        with pytest.raises(InputError, match="apt-get install swi-prolog-nox"):
            self.episode(tmp_path, isolate=isolate)


def test_files_are_found_as_under_the_courses_runner(seat, team):
    folder = team("assert open('../submissions/team0/weights').read() == 'mine'")
    (folder / "weights").write_text("mine")
    seated = seat(folder)
    assert seated.act(None) == Action.LEFT
    assert seated.end().missing_files == ()


@in_the_strongest
def test_the_files_that_an_agent_did_not_find_are_noted(seat, team):
    top = """
        import numpy, pathlib
        for load in [
            lambda: numpy.load("../submissions/7/weights.npy"),
            lambda: numpy.loadtxt("table.txt"),
            lambda: open("/home/student/model.pt", "rb"),
            lambda: (pathlib.Path(__file__).parent / "notes").read_text(),
            lambda: os.path.exists("cache.pkl") or pathlib.Path("q.json").is_file(),
            lambda: (os.makedirs("logs/today"), open("absent/log", "w")),
            lambda: (os.path.isfile("logs"), __import__("absent")),
        ]:
            try: load()
            except (OSError, ImportError): pass
        """
    seated = seat(team("os._exit(1)", top=top))
    with pytest.raises(AgentFailure):
        seated.act(None)
    assert seated.end().missing_files == (
        "../submissions/7/weights.npy",
        "table.txt",
        "/home/student/model.pt",
        "notes",
        "cache.pkl",
        "q.json",
    )


@in_the_strongest
@pytest.mark.parametrize("trap", ["os.symlink(percept, LIST)", "os.mkdir(LIST)"])
def test_the_list_of_missing_files_cannot_lead_the_referee_elsewhere(seat, team, write, trap):
    seated = seat(team(trap, top="LIST = os.path.expanduser('~/.missing-files')"))
    seated.act(str(write("secret", "secret\0")))
    assert seated.end().missing_files == ()
