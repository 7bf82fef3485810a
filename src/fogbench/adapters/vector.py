"""The vector entry point: a world's kernel if it has one, and otherwise one world at a time."""

from functools import partial
from typing import Any

from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv

from fogbench.adapters.env import WorldEnv
from fogbench.adapters.native import make_native
from fogbench.adapters.setup import Setup
from fogbench.core.entrant import AgentSource
from fogbench.core.options import SWITCH, Kind, read_value, whole_number
from fogbench.core.world import Role

_NUM_ENVS = whole_number(1, 2**24)
_AUTORESET_MODE = Kind(
    "an AutoresetMode, or one of " + ", ".join(repr(mode.value) for mode in AutoresetMode),
    AutoresetMode,
)


def make_vector_env(
    world: str,
    num_envs: int = 1,
    autoreset_mode: AutoresetMode | str = AutoresetMode.NEXT_STEP,
    copy: bool = True,
    *,
    role: Role | None = None,
    against: AgentSource | None = None,
    threads: int | None = None,
    render_mode: str | None = None,
    max_episode_steps: int | None = None,
    **options: Any,
) -> "VectorEnv[Any, Any, Any]":
    size = read_value("num_envs", _NUM_ENVS, num_envs)
    mode = read_value("autoreset_mode", _AUTORESET_MODE, autoreset_mode)
    copy = read_value("copy", SWITCH, copy)
    setup = Setup.read(world, max_episode_steps, options)
    native = make_native(setup, size, role, against)
    if native is None:
        shared: Any = {"render_mode": render_mode, "max_episode_steps": max_episode_steps}
        make = partial(WorldEnv, world, role=role, against=against, **shared, **options)
        return SyncVectorEnv([make] * size, copy=copy, autoreset_mode=mode)

    from fogbench.adapters.kernel_env import KernelVectorEnv  # Imports Numba.

    return KernelVectorEnv(setup, native, mode, copy, threads, render_mode)
