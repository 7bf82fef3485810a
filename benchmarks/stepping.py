"""Stepping environments with random actions. As a script, it measures EnvPool's CliffWalking.

It imports only NumPy and the standard library, so that a peer's own Python can run it.
"""

import itertools
import time
from collections.abc import Callable
from typing import Any

import numpy as np

WORLDS = 4096
Work = Callable[[], int]
"""Takes some steps, and returns how many."""


def single_steps(env: Any, count: int = 10_000) -> Work:
    actions = np.random.default_rng(0).integers(env.action_space.n, size=count).tolist()
    env.reset(seed=0)

    def work() -> int:
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()
        return count

    return work


def batch_steps(envs: Any, worlds: int, actions: int, calls: int) -> Work:
    """The actions are drawn beforehand, for every contestant alike. The resets are automatic."""
    batches = itertools.cycle(np.random.default_rng(0).integers(actions, size=(64, worlds)))
    envs.reset()
    envs.step(next(batches))  # Compiles a kernel.

    def work() -> int:
        for batch in itertools.islice(batches, calls):
            envs.step(batch)
        return calls * worlds

    return work


def best_rates(
    works: dict[str, Work], rounds: int = 15, clock: Callable[[], float] = time.process_time
) -> dict[str, float]:
    """Each one's best steps a second. They take turns, so that all meet the same machine."""
    best = dict.fromkeys(works, 0.0)
    for _ in range(rounds):
        for name, work in works.items():
            started = clock()
            steps = work()
            best[name] = max(best[name], steps / (clock() - started))
    return best


if __name__ == "__main__":
    import envpool

    pool = envpool.make_gymnasium("CliffWalking-v0", num_envs=WORLDS, num_threads=1)
    print(best_rates({"envpool": batch_steps(pool, WORLDS, 4, calls=10)})["envpool"])
