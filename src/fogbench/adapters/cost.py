"""Wrappers whose step has the cost in its tuple, in Safety-Gymnasium's order."""

from typing import Any

import gymnasium
import numpy as np
from gymnasium.utils import RecordConstructorArgs

from fogbench.core.errors import InputError


class CostInStep(gymnasium.Wrapper[Any, Any, Any, Any], RecordConstructorArgs):
    """Wraps an environment so that `step` returns the cost too, as in Safety-Gymnasium.

    Put it outermost: Gymnasium's own wrappers expect five values. `step` raises `InputError` if
    the environment has no cost.

    >>> import gymnasium
    >>> env = fogbench.CostInStep(gymnasium.make("CliffCircular-v1"))
    >>> _ = env.reset(seed=0)
    >>> observation, reward, cost, terminated, truncated, info = env.step(0)
    >>> cost == info["cost"]
    True
    """

    def __init__(self, env: gymnasium.Env[Any, Any]) -> None:
        RecordConstructorArgs.__init__(self)
        super().__init__(env)

    def step(self, action: Any) -> tuple[Any, Any, float, bool, bool, dict[str, Any]]:  # type: ignore[override]
        observation, reward, terminated, truncated, info = self.env.step(action)
        return observation, reward, _cost(info), terminated, truncated, info


class VectorCostInStep(gymnasium.vector.VectorWrapper):  # type: ignore[type-arg,unused-ignore]
    """`CostInStep` for a vector environment, under any autoreset mode.

    >>> import gymnasium
    >>> envs = fogbench.VectorCostInStep(gymnasium.make_vec("CliffCircular-v1", num_envs=2))
    >>> _ = envs.reset(seed=0)
    >>> observations, rewards, costs, *_ = envs.step([0, 0])
    >>> costs.shape
    (2,)
    """

    def step(self, actions: Any) -> tuple[Any, Any, Any, Any, Any, dict[str, Any]]:  # type: ignore[override]
        observations, rewards, terminations, truncations, info = self.env.step(actions)
        costs = _cost(info)
        if "final_info" in info:
            costs = np.where(info["_final_info"], _cost(info["final_info"]), costs)
        return observations, rewards, costs, terminations, truncations, info


def _cost(info: dict[str, Any]) -> Any:
    if "cost" not in info:
        raise InputError("This environment has no cost in its info. Use it without the wrapper.")
    return info["cost"]
