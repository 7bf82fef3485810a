"""What a Wumpus review costs, and whether its intervals hold the true loss."""

import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import fogbench
from benchmarks.measure import Figure
from fogbench.reviews.episode import open_reviewer
from fogbench.reviews.interval import LossTally
from fogbench.reviews.whole_run import episode_losses
from fogbench.worlds.wumpus import Action, Percept, Rules
from fogbench.worlds.wumpus.agents.logical import LogicalAgent
from fogbench.worlds.wumpus.agents.optimal import OptimalAgent
from fogbench.worlds.wumpus.agents.simple import SimpleAgent
from fogbench.worlds.wumpus.policy import optimal_policy

SIMPLE_MEAN = -396.4236
"""Exact, over every cave and all of its own chance."""
EPISODES, SAMPLE, SAMPLES = 10_000, 200, 4_000


class Hasty:
    """Goes straight on, and turns at walls. It is weak, and uses no chance."""

    def act(self, percept: Percept) -> Action:
        if percept.glitter:
            return Action.GRAB
        return Action.LEFT if percept.bump else Action.FORWARD


class LogicalOrOptimal:
    """Tosses a coin before each episode, so its exact mean is halfway between theirs."""

    def __init__(self, rules: Rules, rng: fogbench.Rng) -> None:
        self.act = (LogicalAgent(rules) if rng.random() < 0.5 else OptimalAgent()).act


class SometimesSimple:
    """Plays as `simple` in one episode of twenty, and otherwise as `logical`."""

    def __init__(self, rules: Rules, rng: fogbench.Rng) -> None:
        self.act = (SimpleAgent(rng) if rng.random() < 0.05 else LogicalAgent(rules)).act


def cost_of(folder: Path, *arguments: str) -> tuple[float, float]:
    """The CPU seconds and the megabytes of a command, which has a cache of its own."""
    command = [sys.executable, "-m", "fogbench", *arguments]
    environment = {**os.environ, "XDG_CACHE_HOME": str(folder / "cache")}
    with subprocess.Popen(command, cwd=folder, env=environment, stdout=subprocess.DEVNULL) as child:
        _, status, usage = os.wait4(child.pid, 0)
    assert status == 0
    return usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024


def costs(folder: Path) -> Iterator[Figure]:
    def play_and_review(name: str, episodes: int) -> tuple[float, float, float]:
        played, _ = cost_of(
            folder, "eval", "wumpus", "logical", f"-n{episodes}", "-j1", "--out", name
        )
        return played, *cost_of(folder, "review", name)

    _, seconds, megabytes = play_and_review("first.fog", 2)
    yield Figure("the first review", seconds, 60, "s", "the limit", at_most=1)
    yield Figure("its memory", megabytes, 1000, "MB", "the limit", at_most=1)
    play_start, review_start, _ = play_and_review("few.fog", 2)
    yield Figure("the start of a later review", review_start, 3, "s", "the limit", at_most=1)
    played, reviewed, megabytes = play_and_review("many.fog", EPISODES)
    yield Figure("a later review's memory", megabytes, 400, "MB", "the limit", at_most=1)
    ours, peer = (reviewed - review_start) / EPISODES, (played - play_start) / EPISODES
    yield Figure("reading, replaying and judging one", ours * 1e6, peer * 1e6, "us", "playing it")


def judging(path: Path, batch: int = 1_000) -> Figure:
    """The judge alone, without reading and replaying episodes. Playing and judging take turns."""
    played = judged = 0.0
    fogbench.evaluate("wumpus", "logical", n=2)
    with fogbench.open_run(path) as run, open_reviewer(run.settings) as reviewer:
        reviewer.judge.prepare(lambda done, total: None)
        (lineup,) = run.lineups()
        for first in range(0, EPISODES, batch):
            started = time.process_time()
            fogbench.evaluate("wumpus", "logical", n=batch, seed=first, jobs=1)
            played += time.process_time() - started
            for number in range(first, first + batch):
                frames, started = run.replay(lineup, number), time.process_time()
                reviewer.mistakes(frames, fogbench.SOLO)
                judged += time.process_time() - started
    ours, peer = 1e6 * judged / EPISODES, 1e6 * played / EPISODES
    return Figure("judging an episode", ours, peer, "us", "playing it", at_most=1)


def coverage(folder: Path) -> Iterator[Figure]:
    """Draws samples from each agent's episodes, and counts the intervals that hold the truth."""

    def exact(agent: type) -> float:
        return fogbench.evaluate("wumpus", agent, exact=True).agents[0].metrics["return"].mean

    best, logical = optimal_policy().value, exact(LogicalAgent)
    means = {
        LogicalAgent: logical,
        LogicalOrOptimal: (logical + best) / 2,
        SometimesSimple: 0.95 * logical + 0.05 * SIMPLE_MEAN,
        SimpleAgent: SIMPLE_MEAN,
        Hasty: exact(Hasty),
    }
    for agent, mean in means.items():
        name, out = agent.__name__, folder / f"{agent.__name__}.fog"
        fogbench.evaluate("wumpus", agent, n=EPISODES, out=out, jobs=1)
        with fogbench.open_run(out) as run:
            losses = list(episode_losses(run, run.lineups()[0], fogbench.SOLO).values())
        whole = _interval(losses)
        measured = f"{name}'s loss ({whole.low:.2f} to {whole.high:.2f})"
        yield Figure(measured, whole.mean, best - mean, "points", "its true loss")
        samples = np.random.default_rng(0).choice(losses, (SAMPLES, SAMPLE)).tolist()
        ends = np.array([(found.low, found.high) for found in map(_interval, samples)])
        held = np.mean((ends[:, 0] <= best - mean) & (best - mean <= ends[:, 1]))
        usual = np.median(ends, axis=0)
        name = f"  intervals of {SAMPLE} that hold it (usually {usual[0]:.1f} to {usual[1]:.1f})"
        yield Figure(name, 100 * held, 95, "%", "the promise")


def _interval(losses: list[float]) -> fogbench.Estimate:
    tally = LossTally()
    tally.add(losses)
    return tally.estimate()


def figures() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        yield from costs(Path(folder))
        yield judging(Path(folder, "many.fog"))
        yield from coverage(Path(folder))
