"""A vector environment as Stable-Baselines3's `VecEnv`."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import Space
from gymnasium.spaces import Box, Dict, Discrete, MultiBinary, flatten_space
from gymnasium.vector import AutoresetMode, SyncVectorEnv
from stable_baselines3.common.vec_env import VecEnv

from fogbench.adapters.vector import make_vector_env
from fogbench.core.errors import InputError
from fogbench.learning.extras import count_actions, parts_of
from fogbench.learning.runner import one_hot
from fogbench.learning.wiring import categories_of


class WorldVecEnv(VecEnv):  # type: ignore[misc,unused-ignore]
    """Observations are `Box`es, which frame stacking needs, and actions always count from 0."""

    def __init__(self, world: str, num_envs: int, **arguments: Any) -> None:
        for fixed in ("autoreset_mode", "copy"):
            if fixed in arguments:
                raise InputError(f"Stable-Baselines3 has one way to step, so leave out {fixed}.")
        self._envs = envs = make_vector_env(world, num_envs, AutoresetMode.SAME_STEP, **arguments)
        actions: Any = envs.single_action_space
        action_space: Discrete[Any] = Discrete(count_actions(actions, "Stable-Baselines3"))
        self._first_action = int(actions.start)
        parts = parts_of(envs.single_observation_space)
        self._categories = {key: categories_of(space) for key, space in parts.items()}
        super().__init__(envs.num_envs, _as_box(envs.single_observation_space), action_space)
        self._returns, self._lengths = np.zeros(self.num_envs), np.zeros(self.num_envs, int)
        self._all_allowed = np.ones((self.num_envs, action_space.n), np.bool_)
        self._info: dict[str, Any] = {}

    def reset(self) -> Any:
        if any(options != self._options[0] for options in self._options):
            raise InputError("set_options must give every environment the same options.")
        observations, self._info = self._envs.reset(
            seed=self._seeds[0], options=self._options[0] or None
        )
        self._reset_seeds()
        self._reset_options()
        self._returns[:], self._lengths[:] = 0, 0
        self.reset_infos = self._one_info_each(self._info)
        return self._in_boxes(observations)

    def step_async(self, actions: Any) -> None:
        self._actions = np.asarray(actions) + self._first_action

    def step_wait(self) -> Any:
        observations, rewards, terminations, truncations, self._info = self._envs.step(
            self._actions
        )
        dones, infos = terminations | truncations, self._one_info_each(self._info)
        self._returns += rewards
        self._lengths += 1
        last_infos = self._one_info_each(self._info["final_info"]) if dones.any() else []
        for index in np.flatnonzero(dones).tolist():
            self.reset_infos[index] = infos[index]
            infos[index] = last_infos[index] | {
                "terminal_observation": self._in_boxes(self._info["final_obs"][index]),
                "TimeLimit.truncated": not terminations[index],
                "episode": {"r": float(self._returns[index]), "l": int(self._lengths[index])},
            }
        self._returns[dones], self._lengths[dones] = 0, 0
        return self._in_boxes(observations), rewards.astype(np.float32), dones, infos

    def action_masks(self) -> Any:
        """Which actions are legal now in each environment, for maskable learners."""
        return np.asarray(self._info.get("action_mask", self._all_allowed), np.bool_)

    def get_images(self) -> Sequence[Any]:
        return self._envs.render() or [None] * self.num_envs

    def close(self) -> None:
        self._envs.close()

    def get_attr(self, attr_name: str, indices: Any = None) -> list[Any]:
        if attr_name in ("action_masks", "observation_space", "action_space"):
            values = [getattr(self, attr_name)] * self.num_envs
        elif isinstance(self._envs, SyncVectorEnv):
            values = [getattr(env, attr_name) for env in self._envs.envs]
        else:
            values = [getattr(self._envs, attr_name)] * self.num_envs
        return [values[index] for index in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: Any = None) -> None:
        raise InputError(f"{attr_name} cannot be set. Give options to sb3_env instead.")

    def env_method(self, method_name: str, *_: Any, indices: Any = None, **__: Any) -> list[Any]:
        if method_name not in ("action_masks", "render"):
            raise InputError(f"env_method offers action_masks and render, not {method_name}.")
        values = self.action_masks() if method_name == "action_masks" else self.get_images()
        return [values[index] for index in self._get_indices(indices)]

    def env_is_wrapped(self, wrapper_class: type, indices: Any = None) -> list[bool]:
        """`info["episode"]` is what a `Monitor` would give."""
        return [wrapper_class.__name__ == "Monitor" for _ in self._get_indices(indices)]

    def _in_boxes(self, observation: Any) -> Any:
        """Takes one observation, or a batch of them."""
        boxes = {}
        for key, part in parts_of(observation).items():
            boxes[key] = one_hot(part, self._categories[key]) if self._categories[key] else part
        return boxes if isinstance(observation, Mapping) else boxes.popitem()[1]

    def _one_info_each(self, info: Mapping[str, Any]) -> list[dict[str, Any]]:
        infos: list[dict[str, Any]] = [{} for _ in range(self.num_envs)]
        for key, values in info.items():
            if not key.startswith(("_", "final_")):
                listed = values.tolist() if values.ndim == 1 else values
                for index in np.flatnonzero(info["_" + key]).tolist():
                    infos[index][key] = listed[index]
        return infos


def _as_box(space: Space[Any]) -> Space[Any]:
    if isinstance(space, Dict):
        return Dict([(key, _as_box(part)) for key, part in space.items()])
    if isinstance(space, MultiBinary):
        return Box(0, 1, space.shape, np.int8)
    return Box(0, 1, flatten_space(space).shape, np.float32) if categories_of(space) else space
