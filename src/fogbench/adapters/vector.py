"""The vector entry point: a world's kernel if it has one, and otherwise one world at a time."""

from functools import partial
from typing import Any

from gymnasium.vector import AutoresetMode, SyncVectorEnv, VectorEnv

from fogbench.adapters.env import WorldEnv
from fogbench.core.capabilities.vector import VECTOR
from fogbench.core.options import SWITCH, Kind, read_value, whole_number
from fogbench.core.registry import world_spec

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
    **arguments: Any,
) -> "VectorEnv[Any, Any, Any]":
    size = read_value("num_envs", _NUM_ENVS, num_envs)
    mode = read_value("autoreset_mode", _AUTORESET_MODE, autoreset_mode)
    copy = read_value("copy", SWITCH, copy)
    if world_spec(world).find(VECTOR) is None:
        makers = [partial(WorldEnv, world, **arguments)] * size
        return SyncVectorEnv(makers, copy=copy, autoreset_mode=mode)

    from fogbench.adapters.kernel_env import KernelVectorEnv  # Imports Numba.

    return KernelVectorEnv(world, size, mode, copy=copy, **arguments)
