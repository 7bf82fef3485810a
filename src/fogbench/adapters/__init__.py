"""Any world that has spaces, for Gymnasium, PettingZoo and Stable-Baselines3."""

from importlib import import_module
from importlib.util import find_spec
from typing import TYPE_CHECKING, Any

from fogbench.core.errors import missing_extra

if TYPE_CHECKING:
    from fogbench.adapters.cost import CostInStep, VectorCostInStep
    from fogbench.adapters.parallel import WorldParallelEnv
    from fogbench.adapters.sb3 import WorldVecEnv

__all__ = ["CostInStep", "VectorCostInStep", "parallel_env", "sb3_env"]


def __getattr__(name: str) -> Any:
    """The wrappers are imported on first use, since they need Gymnasium."""
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module("fogbench.adapters.cost"), name)


def parallel_env(world: str, **arguments: Any) -> "WorldParallelEnv":
    """Makes a PettingZoo parallel environment, in which the caller plays every role.

    Args:
        world: The world's name.
        arguments: The world's options, and `render_mode` or `max_episode_steps`.

    Returns:
        The environment. Its agents are the world's roles.

    Raises:
        InputError: The world is unknown or has no spaces, or an option is wrong.

    >>> fogbench.parallel_env("hideseek", max_steps=50).possible_agents
    ['pacman', 'ghost']
    """
    from fogbench.adapters.parallel import WorldParallelEnv  # PettingZoo only when it is used.

    return WorldParallelEnv(world, **arguments)


def sb3_env(world: str, num_envs: int = 1, **arguments: Any) -> "WorldVecEnv":
    """Makes a Stable-Baselines3 `VecEnv`, on the world's kernel if it has one.

    Args:
        world: The world's name.
        num_envs: The number of environments.
        arguments: What `gymnasium.make_vec` takes: the world's options, `role`, `against`,
            `last_action`, `belief`, `full_state`, `max_episode_steps` and `render_mode`.

    Returns:
        The environments. Observations are in a `Box` or a `Dict` of them, and actions count from 0.

    Raises:
        InputError: An argument is wrong, or the world's actions are not numbered.

    >>> fogbench.sb3_env("wumpus", 8).reset().shape
    (8, 5)
    """
    if not find_spec("stable_baselines3"):
        raise missing_extra("rl", "sb3_env")
    from fogbench.adapters.sb3 import WorldVecEnv

    return WorldVecEnv(world, num_envs, **arguments)
