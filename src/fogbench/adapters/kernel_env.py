"""A Gymnasium vector environment on a world's compiled kernel."""

from collections.abc import Iterable, Sequence
from copy import deepcopy
from typing import Any, NamedTuple

import numpy as np
from gymnasium.error import ResetNeeded
from gymnasium.spaces import Dict
from gymnasium.vector import AutoresetMode, VectorEnv
from gymnasium.vector.utils import batch_space

from fogbench.adapters.action_checks import allowed_numbers, refused
from fogbench.adapters.native import Native
from fogbench.adapters.recycling import Recycler
from fogbench.adapters.rendering import Renderer
from fogbench.adapters.setup import Setup, as_reset_options, check_reset_options
from fogbench.adapters.threads import Threads
from fogbench.core.capabilities.vector import Array
from fogbench.core.errors import InputError
from fogbench.core.kernels import narrow
from fogbench.core.options import read_value, whole_number
from fogbench.learning.extras import parts_of


class _View(NamedTuple):
    observations: Any
    """An array, or a dict of them."""
    info: dict[str, Array]


class _Outputs(NamedTuple):
    view: _View
    rewards: Array
    terminations: Array
    truncations: Array


class KernelVectorEnv(VectorEnv):  # type: ignore[type-arg,unused-ignore]
    """With `copy=False`, every step writes into the arrays that the last one returned."""

    def __init__(
        self,
        setup: Setup,
        native: Native,
        autoreset_mode: AutoresetMode,
        copy: bool,
        threads: int | None,
        render_mode: str | None,
    ) -> None:
        self._setup = setup
        self._renderer = Renderer(setup.spec, render_mode)
        self._world = setup.new_world()
        self._batch = native.batch

        self.num_envs = num_envs = native.batch.size
        self.autoreset_mode = autoreset_mode
        self.render_mode = render_mode
        self.metadata = self._renderer.metadata
        self.metadata["autoreset_mode"] = autoreset_mode
        self.single_observation_space = native.observation_space
        self.single_action_space = native.action_space
        self.observation_space = batch_space(native.observation_space, num_envs)
        self.action_space = batch_space(native.action_space, num_envs)

        if threads is not None:
            threads = read_value("threads", whole_number(1, 1024), threads)
        self._threads = Threads(
            num_envs, threads if native.shares_threads else 1, self._batch.seats
        )
        self._started = False
        self._allowed = allowed_numbers(native.action_space)
        self._actions = np.zeros(num_envs, np.uint8)
        parts = parts_of(self.observation_space)
        self._observations = {key: Recycler(part.shape, part.dtype) for key, part in parts.items()}
        self._has_parts = isinstance(self.observation_space, Dict)
        self._rewards = Recycler((num_envs,), np.float64)
        self._terminations, self._truncations = (Recycler((num_envs,), np.bool_) for _ in range(2))
        self._info = {key: Recycler((num_envs,), t) for key, t in native.info_types.items()}
        outputs = self._new_outputs()
        self._in_place = None if copy else outputs
        self._info_keys = tuple(self._batch.whole_info(outputs.view.info))
        self._everyone = self._masks(np.broadcast_to(True, num_envs))

    def reset(
        self,
        *,
        seed: int | Sequence[int | None] | None = None,
        options: dict[str, Any] | None = None,
    ) -> tuple[Any, dict[str, Any]]:
        options = as_reset_options(options)
        which = self._read_reset_mask(options.pop("reset_mask", None))
        check_reset_options(options, self._setup.spaces_type.reset_options)
        self._seed(seed, which)
        self._batch.restart(which, options)
        self._started = True
        observations, info = self._observe(self._in_place.view if self._in_place else None)
        if self.render_mode == "human":
            self.render()
        return observations, self._batch.whole_info(info) | self._masks(which)

    def step(self, actions: Any) -> tuple[Any, Array, Array, Array, dict[str, Any]]:
        batch = self._batch
        self._check_ready()
        self._read_actions(actions)
        view, rewards, terminations, truncations = self._in_place or self._new_outputs()

        def step_part(part: range) -> None:
            batch.advance(part, self._actions, rewards, terminations, truncations)
            batch.observe(part, *view)

        self._threads.run(step_part)
        info: dict[str, Any] = batch.whole_info(view.info) | self._everyone
        if self.render_mode == "human":
            self.render()
        if self.autoreset_mode is AutoresetMode.SAME_STEP and batch.ended.any():
            info.update(self._restart_ended(view))
        return view.observations, rewards, terminations, truncations, info

    def render(self) -> tuple[Any, ...] | None:
        """A picture of each world. The `human` window shows the first."""
        if not self._started:
            raise ResetNeeded("render() is not allowed before reset().")
        shown = range(self.num_envs if self.render_mode in ("ansi", "rgb_array") else 1)
        pictures = [self._renderer.render(self._world, self._batch.state(i)) for i in shown]
        return None if pictures[0] is None else tuple(pictures)

    def close_extras(self, **kwargs: Any) -> None:
        self._threads.close()
        self._renderer.close()

    def _check_ready(self) -> None:
        if not self._started:
            raise ResetNeeded("step() is not allowed before reset().")
        if self.autoreset_mode is AutoresetMode.DISABLED and self._batch.ended.any():
            raise ResetNeeded(
                f"step() is not allowed after the end of world {self._batch.ended.argmax()}'s "
                "episode. Call reset(options={'reset_mask': terminations | truncations}) first."
            )

    def _read_actions(self, given: Any) -> None:
        """Kernels read only this checked copy, so no action can take them out of bounds."""
        actions = _as_array(given)
        if actions.shape != (self.num_envs,) or actions.dtype.kind not in "iu":
            raise InputError(
                f"actions cannot be {actions.dtype} of shape {actions.shape}. "
                f"It must be whole numbers, of shape ({self.num_envs},)."
            )
        first, last = self._allowed[0], self._allowed[-1]
        wide, out = np.ascontiguousarray(actions, np.int64), self._actions
        within = self._threads.run(
            lambda part: narrow(part.start, part.stop, wide, first, last, out)
        )
        if not all(within):
            index = ((actions < first) | (actions > last)).argmax()
            raise refused(f"actions[{index}]", int(actions[index]), self.single_action_space)

    def _read_reset_mask(self, given: Any) -> Array:
        if given is None:
            return np.ones(self.num_envs, np.bool_)
        mask = _as_array(given).copy()
        if mask.shape != (self.num_envs,) or mask.dtype != np.bool_:
            raise InputError(
                f"reset_mask cannot be {mask.dtype} of shape {mask.shape}. "
                f"It must be Booleans, of shape ({self.num_envs},)."
            )
        if not self._started and not mask.all():
            raise InputError("reset_mask must be all True in the first reset.")
        if (mask != mask[:: self._batch.seats].repeat(self._batch.seats)).any():
            raise InputError("reset_mask must be the same for both rows of a game.")
        return mask

    def _seed(self, seed: int | Sequence[int | None] | None, which: Array) -> None:
        """One seed gives every world its own stream, whatever the size of the batch."""
        streams, is_one_seed = self._batch.streams, _as_array(seed).ndim == 0
        if is_one_seed and seed is not None:
            super().reset(seed=read_value("seed", _SEED, seed))
        if not self._started or (is_one_seed and seed is not None):
            streams[which] = self.np_random.bit_generator.random_raw(self.num_envs)[which]
        if is_one_seed:
            return
        seeds: list[Any] = list(seed)  # type: ignore[arg-type]
        if len(seeds) != self.num_envs:
            raise InputError(f"seed has {len(seeds)} seeds. It must be one, or {self.num_envs}.")
        for index in np.flatnonzero(which):
            if seeds[index] is not None:
                generator = np.random.PCG64(read_value("seed", _SEED, seeds[index]))
                streams[index] = generator.random_raw()

    def _restart_ended(self, view: _View) -> dict[str, Any]:
        """Moves the last view of each ended episode to `final_obs` and `final_info`."""
        ended = self._batch.ended.copy()
        if self._in_place:
            final = deepcopy(view.observations)
        else:
            # As in Gymnasium's own vectors, whose wrappers put transformed rows back in it.
            final = np.full(self.num_envs, None, object)
            final[ended] = np.fromiter(_rows(view.observations, ended), object)
        final_info = self._batch.whole_info({key: a * ended for key, a in view.info.items()})
        self._batch.restart(ended, {})
        self._observe(view)
        return {
            "final_obs": final,
            "_final_obs": ended,
            "final_info": final_info | self._masks(ended),
            "_final_info": ended,
        }

    def _observe(self, view: _View | None) -> _View:
        filled = view or self._new_outputs().view
        self._threads.run(lambda part: self._batch.observe(part, *filled))
        return filled

    def _masks(self, mask: Array) -> dict[str, Array]:
        """Gymnasium pairs each key with `_key`, which says which worlds have it."""
        return {"_" + key: mask for key in self._info_keys}

    def _new_outputs(self) -> _Outputs:
        info = {key: recycler.empty() for key, recycler in self._info.items()}
        parts = {key: recycler.empty() for key, recycler in self._observations.items()}
        view = _View(parts if self._has_parts else parts.popitem()[1], info)
        flags = self._terminations.empty(), self._truncations.empty()
        return _Outputs(view, self._rewards.empty(), *flags)


def _rows(observations: Any, which: Array) -> Iterable[Any]:
    """A copy of each observation that the mask picks."""
    if not isinstance(observations, dict):
        return np.asarray(observations[which])
    rows = zip(*(part[which] for part in observations.values()), strict=True)
    return (dict(zip(observations, row, strict=True)) for row in rows)


def _as_array(given: Any) -> Array:
    try:
        return np.asarray(given)
    except ValueError:  # Rows of different lengths.
        return np.fromiter(given, object)


_SEED = whole_number(0, 2**128)
