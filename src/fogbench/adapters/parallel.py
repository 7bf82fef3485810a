"""All the roles of any world as a PettingZoo parallel environment."""

from collections.abc import Mapping
from typing import Any, TypeAlias

from gymnasium import Space
from gymnasium.utils.seeding import np_random
from pettingzoo import ParallelEnv

from fogbench.adapters.game import Game
from fogbench.adapters.setup import Setup, as_reset_options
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
        self._game = Game(Setup.read(world, max_episode_steps, options), render_mode)
        self.render_mode = render_mode
        self.metadata = self._game.renderer.metadata
        self.metadata.update(name=f"fogbench_{world}_v0", is_parallelizable=True)
        spaces = self._game.spaces
        self.possible_agents = list(spaces)
        self.agents: list[Role] = []
        self.observation_spaces = {role: spaces[role].observation_space for role in spaces}
        self.action_spaces = {role: spaces[role].action_space for role in spaces}

    def observation_space(self, agent: Role) -> Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: Role) -> Space[Any]:
        return self.action_spaces[agent]

    def reset(
        self, seed: int | None = None, options: Mapping[str, Any] | None = None
    ) -> tuple[ByRole, ByRole]:
        if seed is not None or self._game.state is None:
            self._game.seed(np_random(seed)[0])
        # PettingZoo requires that unknown options be ignored.
        known = self._game.spaces[self.possible_agents[0]].reset_options
        given = as_reset_options(options)
        self._game.reset({key: given[key] for key in known if key in given})
        self.agents = list(self.possible_agents)
        return self._observations(), self._infos()

    def step(self, actions: Mapping[Role, Any]) -> tuple[ByRole, ByRole, ByRole, ByRole, ByRole]:
        game, roles = self._game, self.agents
        if not roles:
            raise game.reset_needed("step")
        if not isinstance(actions, Mapping) or set(actions) != set(roles):
            raise InputError(f"actions must be a dict with one action for each of {roles}.")
        step = game.step({role: game.read_action(role, actions[role]) for role in roles})
        if game.ended:
            self.agents = []
        return (
            self._observations(),
            {role: float(step.rewards[role]) for role in roles},
            dict.fromkeys(roles, step.terminated),
            dict.fromkeys(roles, step.truncated),
            self._infos(),
        )

    def render(self) -> Any:
        return self._game.render()

    def close(self) -> None:
        self._game.close()

    def _observations(self) -> ByRole:
        return {
            role: view.observation(self._game.state) for role, view in self._game.spaces.items()
        }

    def _infos(self) -> ByRole:
        return {role: view.info(self._game.state) for role, view in self._game.spaces.items()}
