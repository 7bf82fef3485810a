"""Any world that has spaces, as a Gymnasium environment or a PettingZoo one."""

from typing import TYPE_CHECKING, Any

from fogbench.adapters.cost import CostInStep, VectorCostInStep

if TYPE_CHECKING:
    from fogbench.adapters.parallel import WorldParallelEnv

__all__ = ["CostInStep", "VectorCostInStep", "parallel_env"]


def parallel_env(world: str, **arguments: Any) -> "WorldParallelEnv":
    """The world as a PettingZoo parallel environment, given its options and a `render_mode`."""
    from fogbench.adapters.parallel import WorldParallelEnv  # PettingZoo only when it is used.

    return WorldParallelEnv(world, **arguments)
