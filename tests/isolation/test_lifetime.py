"""No process and no file outlives its episode or the referee."""

import os
import signal
import subprocess
import sys
from contextlib import suppress

import psutil
import pytest

from fogbench.isolation import session
from tests.support.sandboxes import still_running, wait_until

DAEMONS = """
    for _ in range(3):
        if os.fork() == 0:
            {leave_the_group}
            signal.signal(signal.SIGTERM, signal.SIG_IGN)
            if os.fork() == 0: os.execv("/bin/sleep", ["sleep", "123"])
            {orphan}
    """
REFEREE = """
import sys, fogbench, fogbench.isolation.session
fogbench.isolation.session.CAN_FORK = {can_fork}
untimed = dict(move_seconds=0)
fogbench.evaluate("wumpus", sys.argv[1], n=1, jobs={jobs}, tier={tier!r}, options=untimed)
"""


def daemons():
    """Without a supervisor, a process that leaves both its parent and its group cannot be found."""
    if session.CAN_FORK:
        return DAEMONS.format(leave_the_group="os.setsid()", orphan="os._exit(0)")
    return DAEMONS.format(leave_the_group="os.setsid()", orphan="time.sleep(123); os._exit(0)")


def sleepers(root):
    found = []
    for process in root.children(recursive=True):
        with suppress(psutil.Error):
            found += [process] if process.cmdline() == ["sleep", "123"] else []
    return found if len(found) == 3 else None


def test_daemons_end_with_the_episode(seat, team):
    seated = seat(team(daemons() + "time.sleep(0.1)"))
    seated.act(None)
    started = wait_until(lambda: sleepers(psutil.Process()))
    seated.end()
    wait_until(lambda: not still_running(started), seconds=20)


@pytest.mark.parametrize(
    ("tier", "jobs", "blow"),
    [
        ("bubblewrap", 1, signal.SIGKILL),
        ("landlock", 1, signal.SIGKILL),
        ("plain", 1, signal.SIGKILL),
        ("spawned", 1, signal.SIGKILL),
        ("bubblewrap", 2, signal.SIGKILL),
        ("landlock", 2, signal.SIGINT),
    ],
    indirect=["tier"],
)
@pytest.mark.slow
def test_nothing_outlives_the_referee(team, tier, jobs, blow, tmp_path):
    folder, temporary = team(daemons() + "time.sleep(123)"), tmp_path / "temporary"
    temporary.mkdir()
    script = REFEREE.format(can_fork=session.CAN_FORK, jobs=jobs, tier=tier)
    # A shell leaves Ctrl-C ignored in its background jobs.
    script = f"import signal; signal.signal(signal.SIGINT, signal.default_int_handler){script}"
    environment = {**os.environ, "TMPDIR": str(temporary)}
    with subprocess.Popen([sys.executable, "-c", script, folder], env=environment) as referee:
        try:
            wait_until(lambda: sleepers(psutil.Process(referee.pid)))
            family = psutil.Process(referee.pid).children(recursive=True)
        finally:
            referee.send_signal(blow)
    wait_until(lambda: not still_running(family), seconds=60)
    assert not list(temporary.rglob("submissions")) or not session.CAN_FORK
