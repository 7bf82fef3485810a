"""The exact odds of each room as planes of numbers, for learners."""

from collections.abc import Mapping
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fogbench.core.capabilities.spaces import PLAIN
from fogbench.core.errors import InputError
from fogbench.worlds.wumpus.board import DIRECTIONS
from fogbench.worlds.wumpus.knowledge import Evidence, Knowledge
from fogbench.worlds.wumpus.posterior import posterior
from fogbench.worlds.wumpus.rules import Action, Percept, Rules

PIT, WUMPUS, GOLD, DEATH, VISITED, AGENT = range(6)
"""The planes, each indexed [y - 1, x - 1]. The agent has one for each of `DIRECTIONS`."""
_PLANES = AGENT + len(DIRECTIONS)


class CaveOdds:
    def __init__(self, rules: Rules, size: int) -> None:
        if rules.board is None:
            raise InputError("belief needs variant=standard, where the cave's size is known.")
        self.maps = np.zeros((size, _PLANES, rules.board.height, rules.board.width), np.float32)
        self._rules = rules
        self._known: dict[int, Knowledge] = {}

    def start(self, worlds: NDArray[Any], seen: Mapping[str, NDArray[Any]]) -> None:
        for world, percept in zip(worlds.tolist(), _percepts(worlds, seen), strict=True):
            self._know(world, Knowledge.at_start(self._rules, percept))

    def update(
        self, worlds: NDArray[Any], actions: NDArray[Any], seen: Mapping[str, NDArray[Any]]
    ) -> None:
        for world, percept in zip(worlds.tolist(), _percepts(worlds, seen), strict=True):
            self._know(world, self._known[world].after(Action(int(actions[world])), percept))

    def _know(self, world: int, known: Knowledge) -> None:
        self._known[world] = known
        self.maps[world] = _planes(known.evidence, self.maps.shape[1:])
        x, y = known.room
        self.maps[world, AGENT + DIRECTIONS.index(known.facing), y - 1, x - 1] = 1


def _percepts(worlds: NDArray[Any], seen: Mapping[str, NDArray[Any]]) -> list[Percept]:
    return [Percept(*senses) for senses in seen[PLAIN][worlds].astype(bool).tolist()]


@lru_cache(maxsize=4096)
def _planes(evidence: Evidence, shape: tuple[int, ...]) -> NDArray[np.float32]:
    odds, planes = posterior(Knowledge(evidence)), np.zeros(shape, np.float32)
    for room, pit in odds.pit.items():
        wumpus = odds.wumpus[room] * evidence.wumpus_alive
        values = pit, wumpus, odds.gold[room], odds.death[room], room in evidence.visited
        planes[:AGENT, room[1] - 1, room[0] - 1] = values
    return planes
