"""All the roles of any world as a PettingZoo parallel environment."""

from collections.abc import Mapping
from contextlib import suppress
from typing import Any, TypeAlias

from gymnasium import Space
from gymnasium.utils.seeding import np_random
from pettingzoo import ParallelEnv

from fogbench.adapters.setup import Setup, as_reset_options
from fogbench.adapters.simulation import Simulation
from fogbench.core.errors import InputError
from fogbench.core.world import Role

ByRole: TypeAlias = dict[Role, Any]


class WorldParallelEnv(ParallelEnv):  # type: ignore[misc,type-arg,unused-ignore]
    def __init__(
        self,
        world: str,
        *,
        render_mode: str | None = None,
        max_episode_steps: int | None = None,
        **options: Any,
    ) -> None:
        self._simulation = Simulation(Setup.read(world, max_episode_steps, options), render_mode)
        self.render_mode = render_mode
        self.metadata = self._simulation.renderer.metadata
        self.metadata.update(name=f"fogbench_{world}_v0", is_parallelizable=True)
        spaces = self._simulation.spaces
        self.possible_agents = list(spaces)
        self.agents: list[Role] = []
        self.observation_spaces = {role: self._simulation.observers[role].space for role in spaces}
        self.action_spaces = {role: spaces[role].action_space for role in spaces}
        with suppress(InputError):  # PettingZoo takes the attribute to mean that `state` works.
            self.state_space = spaces[self.possible_agents[0]].state_space()

    def observation_space(self, agent: Role) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: Role) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[ByRole, ByRole]:
        if seed is not None or self._simulation.state is None:
            self._simulation.seed(np_random(seed)[0])
        # PettingZoo requires that unknown options be ignored.
        known = self._simulation.spaces[self.possible_agents[0]].reset_options
        given = as_reset_options(options)
        self._simulation.reset({key: given[key] for key in known if key in given})
        self.agents = list(self.possible_agents)
        return {role: self._simulation.observe(role) for role in self.agents}, self._infos()

    def step(self, actions: Mapping[Role, Any]) -> tuple[ByRole, ByRole, ByRole, ByRole, ByRole]:
        simulation, roles = self._simulation, self.agents
        if not roles:
            raise simulation.reset_needed("step")
        if not isinstance(actions, Mapping) or set(actions) != set(roles):
            raise InputError(f"actions must be a dict with one action for each of {roles}.")
        step = simulation.step(
            {role: simulation.read_action(role, actions[role]) for role in roles}
        )
        if simulation.ended:
            self.agents = []
        return (
            {role: simulation.observe(role, actions[role], step.terminated) for role in roles},
            {role: float(step.rewards[role]) for role in roles},
            dict.fromkeys(roles, step.terminated),
            dict.fromkeys(roles, step.truncated),
            self._infos(),
        )

    def state(self) -> Any:
        """The full state, for learners that are trained centrally."""
        if self._simulation.state is None:
            raise self._simulation.reset_needed("state")
        return self._simulation.spaces[self.possible_agents[0]].full_state(self._simulation.state)

    def render(self) -> Any:
        return self._simulation.render()

    def close(self) -> None:
        self._simulation.close()

    def _infos(self) -> ByRole:
        return {
            role: view.info(self._simulation.state)
            for role, view in self._simulation.spaces.items()
        }
