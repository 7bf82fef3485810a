"""One role of any world as a Gymnasium environment."""

import inspect
from types import FrameType
from typing import TYPE_CHECKING, Any

import gymnasium
import numpy as np
from gymnasium.envs.registration import EnvSpec
from numpy.typing import NDArray

from fogbench.adapters.rendering import RENDER_FPS, RENDER_MODES
from fogbench.adapters.setup import Setup
from fogbench.adapters.simulation import Simulation
from fogbench.core.faults import AgentFailure

if TYPE_CHECKING:
    from fogbench.adapters.opponent import Opponent
    from fogbench.core.entrant import AgentSource


class WorldEnv(gymnasium.Env[Any, Any]):
    """Where a world has several roles, the agent `against` plays all but `role`."""

    metadata = {"render_modes": list(RENDER_MODES), "render_fps": RENDER_FPS}  # noqa: RUF012

    def __init__(
        self,
        world: str,
        *,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        role: str | None = None,
        against: "AgentSource | None" = None,
        **options: Any,
    ) -> None:
        if max_episode_steps is None:
            max_episode_steps = _limit_given_to_make(inspect.currentframe())
        setup = Setup.read(world, max_episode_steps, options)
        self._role = setup.read_role(role)
        self._opponents = _opponents(setup, self._role, against)
        self._simulation = Simulation(setup, render_mode)
        self._seeded_from: np.random.Generator | None = None
        self.render_mode = render_mode
        self.metadata = self._simulation.renderer.metadata
        self.observation_space = self._simulation.observers[self._role].space
        self.action_space = self._simulation.spaces[self._role].action_space

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        super().reset(seed=seed)
        simulation, source = self._simulation, self.np_random
        if source is not self._seeded_from:
            self._seeded_from = source
            simulation.seed(source)
        simulation.reset(options)
        for opponent in self._opponents:
            opponent.begin(simulation.world, int.from_bytes(source.bytes(16)))
        spaces = simulation.spaces[self._role]
        return simulation.observe(self._role), spaces.info(simulation.state)

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        simulation, role = self._simulation, self._role
        actions = {role: simulation.read_action(role, action)}
        faults = []
        for opponent in self._opponents:
            try:
                actions[opponent.role] = opponent.act(simulation.world, simulation.state)
            except AgentFailure as failure:
                number = simulation.world.steps(simulation.state) + 1
                faults.append(failure.as_fault(opponent.role, number))
        step = simulation.step(actions, faults)
        spaces = simulation.spaces[role]
        info = spaces.info(step.state)
        if faults:
            info["fault"] = "\n".join(fault.message for fault in faults)
        reward = float(step.rewards[role])
        observation = simulation.observe(role, action, step.terminated)
        return observation, reward, step.terminated, step.truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """Which actions are legal now, under the name that maskable learners look for."""
        if self._simulation.state is None:
            raise self._simulation.reset_needed("action_masks")
        mask = self._simulation.spaces[self._role].info(self._simulation.state).get("action_mask")
        if mask is None:
            return np.ones(gymnasium.spaces.flatdim(self.action_space), np.bool_)
        return np.array(mask, np.bool_)

    def render(self) -> Any:
        return self._simulation.render()

    def close(self) -> None:
        for opponent in self._opponents:
            opponent.close()
        self._simulation.close()

    def __getattr__(self, name: str) -> Any:
        """The attributes that the world's spaces add."""
        if not name.startswith("_"):
            attributes = self._simulation.spaces[self._role].attributes
            if name in attributes:
                return attributes[name](self._simulation.state)
        raise AttributeError(f"{type(self).__name__!r} object has no attribute {name!r}")


def _opponents(setup: Setup, role: str, against: "AgentSource | None") -> list["Opponent"]:
    setup.check_opponent(against)
    others = [other for other in setup.spec.roles if other != role]
    if not others:
        return []

    from fogbench.adapters.opponent import Opponent

    return [Opponent(setup, other, against or setup.spec.line_up[0]) for other in others]


def _limit_given_to_make(constructor: FrameType | None) -> int | None:
    """The `max_episode_steps` of the call to `gymnasium.make` that is making this environment.

    `make` keeps that argument for a wrapper on the outside, and has no way to pass it in. Left
    unaware of it, a world would stop at its own limit, and would allow steps past the wrapper's.
    """
    caller = constructor and constructor.f_back
    if not caller or caller.f_code is not gymnasium.make.__code__:
        return None
    limit: int | None = caller.f_locals.get("max_episode_steps")
    asked_for = caller.f_locals.get("id")
    if limit is None and isinstance(asked_for, EnvSpec):
        return asked_for.max_episode_steps
    return limit
