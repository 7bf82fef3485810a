"""`eval wumpus simple` beside a bare loop, and its memory as the episodes grow."""

import os
import random
import subprocess
import sys
from collections.abc import Iterator
from typing import Any

import fogbench
from benchmarks.measure import Figure, rate

EPISODES = 30_000
ROOMS = [(x, y) for x in range(1, 5) for y in range(1, 5)][1:]


def bare_loop(episodes: int) -> int:
    """The statement's program, as written by hand: a world, a step and an agent, all unchecked."""
    rng = random.Random(0)
    steps = 0
    for _ in range(episodes):
        world, action, total = _new_world(rng), "", 0
        for _ in range(1000):
            action = _choose(_sense(world), action, rng)
            payoff = _step(world, action)
            total += payoff
            steps += 1
            if abs(payoff) == 1000:
                break
    return steps


def _new_world(rng: random.Random) -> dict[str, Any]:
    wumpus, gold = rng.sample(ROOMS, 2)
    pits = {room for room in ROOMS if room != gold and rng.random() < 0.2}
    start = {"at": (1, 1), "facing": (1, 0), "bump": False, "scream": False}
    return {"wumpus": wumpus, "gold": gold, "pits": pits, **start}


def _sense(world: dict[str, Any]) -> tuple[bool, ...]:
    x, y = world["at"]
    beside = ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1))
    breeze, stench = not world["pits"].isdisjoint(beside), world["wumpus"] in beside
    return breeze, stench, (x, y) == world["gold"], world["bump"], world["scream"]


def _choose(senses: tuple[bool, ...], last: str, rng: random.Random) -> str:
    _, stench, glitter, _, _ = senses
    if glitter:
        return "grab"
    return "shoot" if stench and last != "shoot" else rng.choice(("left", "right", "forward"))


def _step(world: dict[str, Any], action: str) -> int:
    (x, y), (dx, dy) = world["at"], world["facing"]
    world["bump"] = world["scream"] = False
    if action == "grab":
        return 1000 if (x, y) == world["gold"] else -1
    if action == "shoot":
        if any((x + k * dx, y + k * dy) == world["wumpus"] for k in (1, 2, 3)):
            world["wumpus"], world["scream"] = None, True
        return -10
    if action != "forward":
        world["facing"] = (-dy, dx) if action == "left" else (dy, -dx)
    elif 1 <= x + dx <= 4 and 1 <= y + dy <= 4:
        world["at"] = room = (x + dx, y + dy)
        if room in world["pits"] or room == world["wumpus"]:
            return -1000
    else:
        world["bump"] = True
    return -1


def fused_loop(episodes: int) -> int:
    """Python's limit: world and agent in one loop, which works out no percept that goes unused."""
    rng = random.Random(0)
    steps = total = 0
    for _ in range(episodes):
        wumpus, gold = rng.sample(ROOMS, 2)
        pits = {room for room in ROOMS if room != gold and rng.random() < 0.2}
        x, y, dx, dy, alive, shot = 1, 1, 1, 0, True, False
        for _ in range(1000):
            steps += 1
            if (x, y) == gold:
                total += 1000
                break
            shot = not shot and alive and abs(x - wumpus[0]) + abs(y - wumpus[1]) == 1
            if shot:
                total -= 10
                alive = not any((x + k * dx, y + k * dy) == wumpus for k in (1, 2, 3))
                continue
            action = rng.choice(("left", "right", "forward"))
            if action == "left":
                dx, dy = -dy, dx
            elif action == "right":
                dx, dy = dy, -dx
            elif 1 <= x + dx <= 4 and 1 <= y + dy <= 4:
                x, y = x + dx, y + dy
                if (x, y) in pits or (alive and (x, y) == wumpus):
                    total -= 1000
                    break
            total -= 1
    return steps


def evaluation(episodes: int) -> float:
    (simple,) = fogbench.evaluate("wumpus", "simple", n=episodes, jobs=1).agents
    return simple.metrics["steps"].mean * episodes


def peak_megabytes(episodes: int) -> float:
    arguments = ["eval", "wumpus", "simple", "-n", str(episodes), "--jobs", "1"]
    command = [sys.executable, "-m", "fogbench", *arguments]
    child = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(child.pid, 0)
    child.returncode = status
    if status:
        raise subprocess.CalledProcessError(status, command)
    return usage.ru_maxrss / 1024


def figures() -> Iterator[Figure]:
    ours, bare = rate(lambda: evaluation(EPISODES)), rate(lambda: bare_loop(EPISODES))
    yield Figure("eval wumpus simple", ours, bare, "steps/s", "a bare loop", at_least=0.25)
    fused = rate(lambda: fused_loop(EPISODES))
    yield Figure("eval wumpus simple", ours, fused, "steps/s", "a fused loop")
    million, tenth = peak_megabytes(1_000_000), peak_megabytes(100_000)
    yield Figure("memory for a million episodes", million, tenth, "MB", "100,000", at_most=1.1)
