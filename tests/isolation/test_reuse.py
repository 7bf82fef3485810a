"""A sandbox serves one agent again and again, and each episode finds it as the first did."""

import pytest

from fogbench.core.agent import Briefing
from fogbench.core.faults import AgentFailure
from fogbench.core.registry import world_spec
from fogbench.isolation.python.preparation import needs_libraries
from fogbench.isolation.settings import BUBBLEWRAP, LANDLOCK
from fogbench.loading.resolve import resolve_entrant
from fogbench.worlds.wumpus import Action

in_the_strong_tiers = pytest.mark.parametrize("tier", [BUBBLEWRAP, LANDLOCK], indirect=True)
in_the_strongest = pytest.mark.parametrize("tier", [BUBBLEWRAP], indirect=True)


def outputs(seated, episodes=3):
    printed = []
    for _ in range(episodes):
        assert seated.act(None) == Action.LEFT
        printed.append(seated.end().output)
        seated.begin(Briefing("agent", None, 1, 20))
    return printed


@in_the_strongest
def test_an_episode_leaves_no_process_file_or_setting_to_the_next(seat, team):
    act = """
        import resource
        running = [name for name in os.listdir("/proc") if name.isdigit()]
        print(os.getpid(), running, os.listdir("/tmp"), len(os.listdir("/proc/self/fd")))
        print(os.umask(0o111), resource.getrlimit(resource.RLIMIT_NOFILE), os.getenv("NOTE"))
        resource.setrlimit(resource.RLIMIT_NOFILE, (99, 99))
        os.environ["NOTE"] = "seen"
        os.mkdir("/tmp/note")
        if os.fork() == 0:
            os.setsid(); os.setpgid(0, 0); time.sleep(60)
        """
    first, *later = outputs(seat(team(act)))
    assert later == [first] * 2


@in_the_strong_tiers
@pytest.mark.parametrize(
    "attempt",
    [
        "open(f'/proc/{os.getppid()}/mem', 'r+b')",
        "import resource; resource.prlimit(os.getppid(), resource.RLIMIT_NOFILE, (9, 9))",
        "os.setpgid(0, os.getppid()); os.kill(os.getppid(), 0)",
        "os.kill(-1, 0)",
    ],
)
def test_the_launcher_is_out_of_reach(seat, team, attempt):
    with pytest.raises(AgentFailure, match=r"PermissionError|Read-only"):
        seat(team(attempt)).act(None)


@in_the_strong_tiers
def test_an_agent_that_kills_its_whole_group_ends_only_itself(seat, team):
    seated = seat(team("if percept: os.kill(0, 9)"))
    with pytest.raises(AgentFailure, match="SIGKILL"):
        seated.act(True)
    seated.begin(Briefing("agent", None, 1, 20))
    assert seated.act(False) == Action.LEFT


@in_the_strongest
def test_earlier_episodes_are_neither_charged_nor_excused(seat, team):
    act = """
        while percept and time.process_time() < 0.3: pass
        time.sleep(0.03)
        """
    seated = seat(team(act))
    seated.act(True)
    seated.begin(Briefing("agent", None, 1, 20))
    seated.act(False)
    assert seated._session.clock.reading.cpu < 0.1


@in_the_strongest
def test_modules_are_compiled_once_but_run_afresh(seat, team):
    folder = team("queue.moves += 1; print(queue.moves)", top="import queue")
    (folder / "queue.py").write_text("moves = 0\nprint('imported')")
    assert outputs(seat(folder)) == ["imported\n1\n"] * 3


@in_the_strongest
def test_a_module_that_the_agent_rewrites_is_read_again(seat, team):
    folder = team("print(helper.A)", top="open('helper.py', 'w').write('A = 2'); import helper")
    (folder / "helper.py").write_text("A = 1")
    assert outputs(seat(folder), 1) == ["2\n"]


@pytest.mark.parametrize(
    ("top", "needs"),
    [
        ("import heapq, os.path, helper; from fogbench.worlds.wumpus import Percept", False),
        ("import fogbench", True),
        ("def later():\n    from numpy import random", True),
        ("import pickle", True),
        ("np = __import__('numpy')", True),
        ("def (", True),
    ],
)
def test_only_an_agent_that_imports_no_library_goes_without_numpy(team, top, needs):
    spec, folder = world_spec("wumpus"), team(top=top)
    (folder / "helper.py").touch()
    assert needs_libraries(resolve_entrant(spec, folder), spec.package) == needs
