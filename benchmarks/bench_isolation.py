"""What isolation costs: idle games, short Wumpus episodes, and a Java program.

Set FOGBENCH_FRAMEWORK to the folder that holds the course framework's `arena.py`, and
FOGBENCH_RELEASED to the `src` folder of commit 756edc2, and they are timed too.
"""

import json
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from benchmarks.measure import Figure, cpu_seconds
from fogbench import evaluate, new_agent
from fogbench.isolation.linux.sandboxes import close_fork_servers

GAMES = 150
ROUNDS = 3
RECORDED_RATE = 13.4
EPISODES = 1000
RECORDED_EPISODE_MS = 19.0

IDLE_TEAM = """
import agent_interface
from environment import Move

class PacmanAgent(agent_interface.PacmanAgent):
    def __init__(self, **settings):
        pass

    def step(self, map_state, my_position, enemy_position, step_number):
        return Move.STAY

class GhostAgent(agent_interface.GhostAgent):
    def __init__(self, **settings):
        pass

    def step(self, map_state, my_position, enemy_position, step_number):
        return Move.STAY
"""

_FRAMEWORK_GAMES = """
import sys, time
from arena import Arena

started = time.process_time()
for _ in range(int(sys.argv[2])):
    arena = Arena("idle", "idle", sys.argv[1], visualize=False, step_timeout=1.0,
                  capture_distance_threshold=2, pacman_speed=2,
                  pacman_obs_radius=5, ghost_obs_radius=5)
    arena.load_agents()
    assert arena.run_game()[1]["total_steps"] == 200
print(time.process_time() - started)
"""


def figures() -> Iterator[Figure]:
    yield from _idle_games()
    yield from _wumpus_episodes()


def _wumpus_episodes() -> Iterator[Figure]:
    """The starters in Python and Java, which play alike."""
    released = os.environ.get("FOGBENCH_RELEASED")
    python, java, before = [], [], []
    with tempfile.TemporaryDirectory() as folder:
        for language in ("python", "java"):
            new_agent("wumpus", Path(folder, language), language)
        for _ in range(ROUNDS):
            python.append(_episode_ms(Path(folder, "python"), EPISODES))
            java.append(_episode_ms(Path(folder, "java"), EPISODES))
            if released:
                before.append(_episode_ms(Path(folder, "python"), EPISODES // 4, released))
    yield Figure(
        "A Wumpus episode, isolated",
        min(python),
        min(before, default=RECORDED_EPISODE_MS),
        "CPU ms",
        "756edc2" + ("" if released else ", as recorded on another machine"),
        at_most=0.25,
    )
    yield Figure("The same in Java", min(java), min(python), "CPU ms", "Python", at_most=2)


def _episode_ms(agent: Path, episodes: int, source: str | None = None) -> float:
    """The time of every process, less that of a run of one episode, which starts and builds."""

    def seconds(count: int) -> float:
        command = [sys.executable, "-m", "fogbench", "eval", "wumpus", str(agent), f"-n{count}"]
        command += ["--jobs=1", "--seed=0", "--tier=strongest", "--json"]
        environment = {**os.environ, **({"PYTHONPATH": source} if source else {})}
        started = cpu_seconds()
        done = subprocess.run(command, env=environment, capture_output=True, check=True)
        assert json.loads(done.stdout)["agents"][0]["faults"] == 0
        return cpu_seconds() - started

    return (seconds(episodes + 1) - seconds(1)) / episodes * 1000


def _idle_games() -> Iterator[Figure]:
    framework = os.environ.get("FOGBENCH_FRAMEWORK")
    ours, theirs = [], []
    with tempfile.TemporaryDirectory() as folder:
        team = Path(folder, "idle")
        team.mkdir()
        (team / "agent.py").write_text(IDLE_TEAM)
        for _ in range(ROUNDS):
            ours.append(_isolated_rate(team))
            theirs.append(_framework_rate(framework, team) if framework else RECORDED_RATE)
    yield Figure(
        "Idle 200-step games, isolated",
        max(ours),
        max(theirs),
        "games a CPU second",
        "the unisolated framework" + ("" if framework else ", as recorded on another machine"),
        at_least=1,
    )


def _isolated_rate(team: Path) -> float:
    """With the start of the fork server, and the time of every process under it."""
    close_fork_servers()
    started = cpu_seconds()
    result = evaluate("hideseek", team, against=team, n=GAMES, jobs=1, tier="strongest")
    close_fork_servers()
    seconds = cpu_seconds() - started
    assert result.to_json()["agents"][0]["metrics"]["steps"]["mean"] == 200
    return GAMES / seconds


def _framework_rate(framework: str, team: Path) -> float:
    """Its games alone, without Python's start or its imports."""
    played = subprocess.run(
        [sys.executable, "-B", "-X", "utf8", "-c", _FRAMEWORK_GAMES, team.parent, str(GAMES)],
        cwd=framework,
        stdout=subprocess.PIPE,
        check=True,
    )
    return GAMES / float(played.stdout.split()[-1])
