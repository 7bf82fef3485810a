"""What the Gymnasium and PettingZoo adapters share: a world, its spaces and its episode."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.error import ResetNeeded

from fogbench.adapters.action_checks import action_reader
from fogbench.adapters.rendering import Renderer
from fogbench.adapters.setup import Setup, as_reset_options, check_reset_options
from fogbench.core.faults import Fault
from fogbench.core.seeds import Rng, run_rng
from fogbench.core.stepper import Stepper
from fogbench.core.world import Role, Transition
from fogbench.learning.extras import Observer

_RECORDED_STEPS = 10_000
"""The stepper's record is dropped this often, so that a very long episode takes no more memory."""


class Simulation:
    """A world and its present episode. A copy makes its own world, which may hold a process."""

    def __init__(self, setup: Setup, render_mode: str | None) -> None:
        self.setup = setup
        self.state: Any = None
        self.ended = False
        self.renderer = Renderer(setup.spec, render_mode)
        self._rng = Rng()
        self._run_seed: int | None = None
        self._steps = 0
        self._build()
        self.observers = {role: Observer(setup.extras, view) for role, view in self.spaces.items()}

    def _build(self) -> None:
        self.world = self.setup.new_world()
        self._keep_through_run()

    def _keep_through_run(self) -> None:
        if self._run_seed is not None:
            self.world = self.world.for_run(run_rng(self._run_seed))
        spaces_type = self.setup.spaces_type
        self.spaces = {role: spaces_type(self.world, role) for role in self.setup.spec.roles}
        self._readers = {
            role: action_reader(spaces.action_space) for role, spaces in self.spaces.items()
        }

    def __getstate__(self) -> dict[str, Any]:
        rebuilt = ("world", "spaces", "_readers", "_stepper")
        return {name: value for name, value in vars(self).items() if name not in rebuilt}

    def __setstate__(self, values: dict[str, Any]) -> None:
        vars(self).update(values)
        self._build()
        if self.state is not None:
            self._start_from(self.state)

    def seed(self, source: np.random.Generator) -> None:
        """Seeds the episodes. The first seed also fixes what the world keeps between episodes."""
        seed = int.from_bytes(source.bytes(16))
        self._rng = Rng(seed)
        if self._run_seed is None:
            self._run_seed = seed
            self._keep_through_run()

    def reset(self, options: Mapping[str, Any] | None) -> None:
        if options is not None and (options := as_reset_options(options)):
            spaces = next(iter(self.spaces.values()))
            check_reset_options(options, spaces.reset_options)
            self._start_from(spaces.start(self._rng, options))
        else:
            self._start_from(None)
        self.ended, self._steps = False, 0
        if self.renderer.mode == "human":
            self.render()

    def _start_from(self, state: Any) -> None:
        self._stepper = Stepper(self.setup.spec, self.world, self._rng, state)
        self.state = self._stepper.state

    def observe(self, role: Role, chosen: Any = None, terminated: bool = False) -> Any:
        """Call it once after each reset, and once after each step with the role's action."""
        return self.observers[role].observe(self.spaces[role], self.state, chosen, terminated)

    def read_action(self, role: Role, chosen: Any) -> Any:
        """The world's action for a member of the role's action space."""
        if self.ended or self.state is None:
            raise self.reset_needed("step")
        action = self.spaces[role].action(self.state, self._readers[role](chosen))
        self.world.check_action(self.state, role, action)
        return action

    def step(self, actions: Mapping[Role, Any], faults: Sequence[Fault] = ()) -> Transition[Any]:
        transition = self._stepper.forfeit(faults) if faults else self._stepper.step(actions)
        self._steps += 1
        if self._steps == self.setup.step_limit:
            transition.truncated = True
        self.state = transition.state
        if self._steps % _RECORDED_STEPS == 0:
            self._start_from(self.state)
        self.ended = transition.terminated or transition.truncated
        if self.renderer.mode == "human":
            self.render()
        return transition

    def render(self) -> Any:
        if self.state is None:
            raise self.reset_needed("render")
        return self.renderer.render(self.world, self.state)

    def reset_needed(self, method: str) -> ResetNeeded:
        when = "after the end of the episode" if self.ended else "before the first episode"
        return ResetNeeded(f"{method}() is not allowed {when}. Call reset() first.")

    def close(self) -> None:
        self.renderer.close()
        self.world.close()
