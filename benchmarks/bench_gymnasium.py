"""The Gymnasium environments beside Gymnasium's and EnvPool's CliffWalking, per CPU second.

EnvPool runs in a virtual environment of its own, which is made on first use (about 1 GB). Set
FOGBENCH_ENVPOOL_PYTHON to use a Python that already has it.
"""

import os
import subprocess
import sys
import venv
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import gymnasium

import fogbench  # noqa: F401
from benchmarks import stepping
from benchmarks.measure import Figure
from benchmarks.stepping import WORLDS, Work, batch_steps, best_rates, single_steps

CLIFF, WUMPUS, PEER = "fogbench/CliffCircular-v1", "fogbench/Wumpus-v0", "CliffWalking-v1"
HIDESEEK = "fogbench/HideSeek-v0"
ENVPOOL = "envpool==1.2.5"
UNIT = "steps per CPU second"


def figures() -> Iterator[Figure]:
    rates = best_rates(
        {
            "one": single_steps(gymnasium.make(CLIFF)),
            "one peer": single_steps(gymnasium.make(PEER)),
            "sync": _vector(PEER, calls=2, vectorization_mode="sync"),
            "cliff": _vector(CLIFF),
            "in place": _vector(CLIFF, copy=False),
            "same step": _vector(CLIFF, calls=300, autoreset_mode="SameStep"),
            "wumpus": _vector(WUMPUS),
        }
    )
    yield Figure("One cliff", rates["one"], rates["one peer"], UNIT, "CliffWalking", at_least=1)
    for name, key, target in (
        ("Cliff vector", "cliff", 500),
        ("Cliff vector in place", "in place", 1100),
        ("Cliff vector with same-step resets", "same step", None),
        ("Wumpus vector", "wumpus", 400),
    ):
        yield Figure(name, rates[key], rates["sync"], UNIT, "SyncVectorEnv", at_least=target)

    yield from hideseek_figures()

    try:
        envpool = float(_output(_envpool_python(), stepping.__file__).split()[-1])
    except (subprocess.CalledProcessError, OSError) as error:
        print(f"EnvPool was NOT measured: {getattr(error, 'stderr', error)}", file=sys.stderr)
    else:
        yield Figure("Cliff vector", rates["cliff"], envpool, UNIT, "EnvPool", at_least=60)


def hideseek_figures() -> Iterator[Figure]:
    """Beside the same game in `SyncVectorEnv`, with the same spaces and a random opponent."""
    plain = gymnasium.make_vec(HIDESEEK, 64, "sync")
    rates = best_rates(
        {
            "sync": batch_steps(plain, 64, 9, calls=50),
            "one role": _vector(HIDESEEK, calls=200),
            "both roles": _vector(HIDESEEK, calls=200, role="both"),
            "one role with beliefs": _vector(HIDESEEK, calls=5, belief=True),
        },
        rounds=5,
    )
    peer = rates.pop("sync")
    for name, rate in rates.items():
        target = 100 if name == "one role" else None
        yield Figure(f"Hide and seek, {name}", rate, peer, UNIT, "SyncVectorEnv", at_least=target)


def _vector(env_id: str, calls: int = 1000, **arguments: Any) -> Work:
    envs = gymnasium.make_vec(env_id, WORLDS, **arguments)
    return batch_steps(envs, WORLDS, gymnasium.spaces.flatdim(envs.single_action_space), calls)


def _envpool_python() -> str:
    if given := os.environ.get("FOGBENCH_ENVPOOL_PYTHON"):
        return given
    folder = Path(sys.prefix, "peers", "envpool")
    python = str(folder / ("Scripts" if os.name == "nt" else "bin") / "python")
    if not folder.exists():
        venv.create(folder, with_pip=True)
    _output(python, "-m", "pip", "install", "--quiet", ENVPOOL)
    return python


def _output(*command: str) -> str:
    return subprocess.run(command, check=True, capture_output=True, text=True).stdout
