"""A native batch in which a policy plays the other role, in all the games at once."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from gymnasium.vector.utils import create_empty_array

from fogbench.adapters.setup import Setup
from fogbench.core.capabilities.vector import Array, Batch
from fogbench.core.entrant import Entrant
from fogbench.core.kernels import draw_fractions
from fogbench.core.world import Role
from fogbench.learning.extras import parts_of
from fogbench.learning.policy import policy_of


class PolicyBatch(Batch):
    """The learner's half of a batch that has a row for both roles. It takes one thread."""

    def __init__(self, setup: Setup, both: Batch, role: Role, opponent: Entrant) -> None:
        super().__init__(setup.options, both.size // 2)
        seat = setup.spec.roles.index(role)
        self._own, self._other = slice(seat, None, 2), slice(1 - seat, None, 2)
        rules = setup.new_world().rules
        policy = policy_of(setup.spec, opponent, rules, setup.spec.roles[1 - seat])
        self._both, self._opponent = both, opponent
        self._spaces, self._runner = policy.spaces, policy.runner(self.size)
        self._fresh = np.ones(self.size, np.bool_)
        self._seen: Any = create_empty_array(policy.spaces.observation_space, both.size)
        self._info: dict[str, Array] = {
            key: np.zeros(both.size, kind) for key, kind in both.info_types.items()
        }

    def restart(self, which: Array, options: Mapping[str, Any]) -> None:
        self._both.streams[::2] = self.streams
        self._both.restart(which.repeat(2), options)
        self._fresh |= which
        self._catch_up()

    def advance(
        self, part: range, actions: Array, rewards: Array, terminations: Array, truncations: Array
    ) -> None:
        both = self._both
        seen = {key: rows[self._other] for key, rows in parts_of(self._seen).items()}
        if self._opponent.sees_state:
            states = map(both.state, range(both.size)[self._other])
            seen["full_state"] = np.array([self._spaces.full_state(state) for state in states])
        dice = draw_fractions(self.streams)
        both.streams[::2] = self.streams
        moves = actions.repeat(2)
        moves[self._other] = self._runner.act(seen, self._fresh, dice, self.ended)
        own_results = rewards, terminations, truncations
        results = [result.repeat(2) for result in own_results]
        both.advance(range(both.size), moves, *results)
        for own, result in zip(own_results, results, strict=True):
            own[:] = result[self._own]
        self._fresh[:] = self.ended
        self._catch_up()

    def observe(self, part: range, observations: Any, info: Mapping[str, Array]) -> None:
        for own, shared in ((parts_of(observations), parts_of(self._seen)), (info, self._info)):
            for key, rows in shared.items():
                own[key][:] = rows[self._own]

    def state(self, index: int) -> Any:
        return self._both.state(2 * index)

    def whole_info(self, info: dict[str, Array]) -> dict[str, Array]:
        return self._both.whole_info(info)

    def _catch_up(self) -> None:
        self.streams[:], self.ended[:] = self._both.streams[::2], self._both.ended[::2]
        self._both.observe(range(self._both.size), self._seen, self._info)
