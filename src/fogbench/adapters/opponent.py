"""An agent that plays another role from inside a Gymnasium environment."""

from typing import Any

from fogbench.adapters.setup import Setup
from fogbench.core.agent import Briefing
from fogbench.core.entrant import AgentSource
from fogbench.core.errors import InputError
from fogbench.core.faults import AgentFailure
from fogbench.core.player import Player
from fogbench.core.registry import builtin_agents
from fogbench.core.world import AnyWorld, Role
from fogbench.loading.resolve import resolve_entrant
from fogbench.runs.execute.players import make_player


class Opponent:
    """Plays one role. When the environment is copied, a fresh agent is shown the episode so far."""

    def __init__(self, setup: Setup, role: Role, source: AgentSource) -> None:
        self.role = role
        self._setup = setup
        self._entrant = entrant = resolve_entrant(setup.spec, source)
        if entrant.planner:
            raise InputError(f"against cannot be the planner {entrant.name}. Choose another agent.")
        builtins = builtin_agents(setup.spec)
        if entrant.builtin is not None and (check := builtins[entrant.builtin].check):
            check(setup.options)
        self._player: Player | None = None
        self._seed = 0
        self._states: list[Any] = []

    def __getstate__(self) -> dict[str, Any]:
        return {**vars(self), "_player": None}

    def begin(self, world: AnyWorld, seed: int) -> None:
        self._seed, self._states = seed, []
        self._start(world)

    def act(self, world: AnyWorld, state: Any) -> Any:
        """Raises `AgentFailure` for a fault."""
        player = self._player or self._catch_up(world)
        self._states.append(state)
        action = player.act(player.view(world, state, self.role))
        world.check_action(state, self.role, action)
        return action

    def close(self) -> None:
        if self._player is not None:
            self._player.end()
            self._player.close()
            self._player = None

    def _start(self, world: AnyWorld) -> Player:
        if self._player is None:
            self._player = make_player(self._setup.spec, self._entrant, isolation=None)
        else:
            self._player.end()
        briefing = Briefing(self.role, world.rules, self._seed, self._setup.options.move_seconds)
        try:
            self._player.begin(briefing)
        except AgentFailure as failure:
            # As a forfeit, this would hand the learner every episode without a word.
            raise InputError(f"against: {self._entrant.name} cannot start. {failure}") from None
        return self._player

    def _catch_up(self, world: AnyWorld) -> Player:
        player = self._start(world)
        for state in self._states:
            player.act(player.view(world, state, self.role))
        return player
