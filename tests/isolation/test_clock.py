"""The referee's clock, on a machine that is busy with others or with the agent itself."""

import os
import subprocess
import sys
import time
from contextlib import ExitStack, contextmanager

import pytest

from fogbench.core.faults import AgentFailure
from fogbench.isolation.settings import BUBBLEWRAP
from fogbench.worlds.wumpus import Action

pytestmark = pytest.mark.parametrize("tier", [BUBBLEWRAP], indirect=True)

WORK = """
def work(seconds):
    until = time.thread_time() + seconds
    while time.thread_time() < until: pass
"""
CORE = {min(os.sched_getaffinity(0))} if sys.platform == "linux" else set()
ON_ONE_CORE = f"os.sched_setaffinity(0, {CORE})\n{WORK}"


@contextmanager
def eight_busy_processes():
    """On the agent's core, which leaves it a ninth of that and leaves other tests the rest."""
    spin = "import time\nwhile time.process_time() < 3: pass"
    with ExitStack() as stack:
        for _ in range(8):
            # Linux may share the cores out by session, so each has its own as the agent has.
            busy = subprocess.Popen([sys.executable, "-S", "-c", spin], start_new_session=True)
            stack.callback(busy.wait)
            stack.callback(busy.kill)
            os.sched_setaffinity(busy.pid, CORE)
        yield


@pytest.mark.parametrize(
    "act",
    [
        "work(0.3)",
        "if os.fork() == 0: work(0.3); os._exit(0)\nos.wait()",
        "for _ in range(50):\n    if os.fork() == 0: work(0.005); os._exit(0)\n    os.wait()",
    ],
    ids=["itself", "in a child", "in short-lived children"],
)
@pytest.mark.slow
def test_waiting_for_a_core_does_not_lose(seat, team, act):
    seated = seat(team(act, ON_ONE_CORE), move_seconds=1)
    with eight_busy_processes():
        started = time.monotonic()
        assert seated.act(None) == Action.LEFT
        assert time.monotonic() - started > 1, "a wall clock would have let this pass too"
    assert 0.25 < seated.end().slowest_move < 1


def test_sleeping_loses_on_a_busy_machine_too(seat, team):
    seated = seat(team("time.sleep(2)", ON_ONE_CORE), move_seconds=0.3)
    with eight_busy_processes(), pytest.raises(AgentFailure, match="No answer"):
        seated.act(None)


def test_crowding_the_core_earns_no_time(seat, team):
    act = """
        for _ in range(7):
            if os.fork() == 0: work(0.2); os._exit(0)
        work(0.2)
        """
    seated = seat(team(act, ON_ONE_CORE), move_seconds=0.4)
    with pytest.raises(AgentFailure, match="No answer"):
        seated.act(None)


@pytest.mark.slow
def test_an_agent_does_not_think_in_its_opponents_time(seat, team):
    top = f"{WORK}\nthreading.Thread(target=work, args=[5]).start()"
    seated = seat(team(top=top, methods="def explain(self): return time.process_time()"))
    time.sleep(0.1)
    seated.act(None)
    before = seated.explain()
    time.sleep(1)
    assert seated.explain() - before < 0.2


def test_a_limit_of_zero_is_none(seat, team):
    assert seat(team("time.sleep(0.1)"), move_seconds=0).act(None) == Action.LEFT
