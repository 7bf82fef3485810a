"""A native batch whose observations have the opt-in parts too."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium.vector.utils import create_empty_array

from fogbench.core.capabilities.spaces import PLAIN, Spaces
from fogbench.core.capabilities.vector import Array, Batch
from fogbench.learning.extras import ROLE, Extras, parts_of, widest_actions
from fogbench.learning.history import History, Parts


class ExtrasBatch(Batch):
    """`every_role` has the spaces of each of a game's rows."""

    def __init__(self, plain: Batch, extras: Extras, every_role: Sequence[Spaces]) -> None:
        self.size, self.seats = plain.size, plain.seats
        self.streams, self.ended = plain.streams, plain.ended
        self._plain, self._extras, self._spaces = plain, extras, every_role[0]
        actions = widest_actions(every_role)
        self._first_action = int(actions.start)
        games = self.size // self.seats
        self._histories = [extras.history(spaces, actions, games) for spaces in every_role]
        self._remembers = extras.last_action or extras.belief
        self._seen: Any = create_empty_array(self._spaces.observation_space, self.size)
        self._info: dict[str, Array] = {
            key: np.zeros(self.size, kind) for key, kind in plain.info_types.items()
        }

    def restart(self, which: Array, options: Mapping[str, Any]) -> None:
        self._plain.restart(which, options)
        if self._remembers:
            self._plain.observe(range(self.size), self._seen, self._info)
            for rows, history, seen in self._seats():
                history.start(np.flatnonzero(which[rows]), seen)

    def advance(
        self, part: range, actions: Array, rewards: Array, terminations: Array, truncations: Array
    ) -> None:
        restarting = self.ended[part.start : part.stop : self.seats].copy()
        self._plain.advance(part, actions, rewards, terminations, truncations)
        if self._remembers:
            self._plain.observe(part, self._seen, self._info)
            games = np.arange(part.start // self.seats, part.stop // self.seats)
            for rows, history, seen in self._seats():
                history.start(games[restarting], seen)
                chosen = actions[rows] - self._first_action
                history.update(games[~restarting], chosen, seen, terminations[rows])

    def observe(self, part: range, observations: Any, info: Mapping[str, Array]) -> None:
        plain = observations if isinstance(self._seen, Mapping) else observations[PLAIN]
        self._plain.observe(part, plain, info)
        games = slice(part.start // self.seats, part.stop // self.seats)
        for seat, history in enumerate(self._histories):
            rows = slice(part.start + seat, part.stop, self.seats)
            for key, remembered in history.parts().items():
                observations[key][rows] = remembered[games]
            if self.seats > 1:
                observations[ROLE][rows] = np.arange(self.seats) == seat
        if self._extras.full_state:
            for row in part:
                observations["full_state"][row] = self._spaces.full_state(self.state(row))

    def state(self, index: int) -> Any:
        return self._plain.state(index)

    def whole_info(self, info: dict[str, Array]) -> dict[str, Array]:
        return self._plain.whole_info(info)

    def _seats(self) -> Iterator[tuple[slice, History, Parts]]:
        for seat, history in enumerate(self._histories):
            rows = slice(seat, None, self.seats)
            yield rows, history, {key: part[rows] for key, part in parts_of(self._seen).items()}
