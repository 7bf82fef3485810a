"""Any world that has spaces, as a Gymnasium environment or a PettingZoo one."""

from typing import TYPE_CHECKING, Any

from fogbench.adapters.cost import CostInStep, VectorCostInStep

if TYPE_CHECKING:
    from fogbench.adapters.parallel import WorldParallelEnv

__all__ = ["CostInStep", "VectorCostInStep", "parallel_env"]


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
