"""Two threads against one on a large batch, by the wall clock. It needs two idle cores."""

import time
from collections.abc import Iterator

import gymnasium

import fogbench  # noqa: F401
from benchmarks.measure import Figure
from benchmarks.stepping import batch_steps, best_rates

WORLDS = 262_144


def figures() -> Iterator[Figure]:
    for name, env_id in (("Cliff", "fogbench/CliffCircular-v1"), ("Wumpus", "fogbench/Wumpus-v0")):
        works = {
            str(threads): batch_steps(
                gymnasium.make_vec(env_id, WORLDS, threads=threads), WORLDS, 5, 30
            )
            for threads in (1, 2)
        }
        rates = best_rates(works, clock=time.perf_counter)
        yield Figure(
            f"{name} on two threads", rates["2"], rates["1"], "steps a second", "one", at_least=1.6
        )
