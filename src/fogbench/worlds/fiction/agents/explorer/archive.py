"""The best state found for each cell, and which of them to return to next.

A cell is one fact about a state: being in a place, being there with a certain thing, a thing being
open or lit or inside another, having just changed something. A state is kept while it is the best
of at least one cell.
"""

import heapq
from collections import Counter, defaultdict, deque
from collections.abc import Collection, Hashable, Iterator, Sequence
from dataclasses import dataclass
from itertools import count
from typing import TypeAlias

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.situation import Situation
from fogbench.worlds.fiction.zmachine.frotz import Snapshot

Trail: TypeAlias = "tuple[Trail, str] | None"
"""The commands so far, as a linked list that states share."""
_WORTH_OF_A_VISIT = 0.2
_NEARLY = 0.15


@dataclass(slots=True, eq=False)
class Node:
    snapshot: Snapshot
    text: str
    situation: Situation
    changes: Sequence[Hashable]
    """What the last command altered."""
    trail: Trail
    length: int
    worth: float
    ever_held: int = 0
    """A bit for each thing that was held on the way."""
    cells: Sequence[Hashable] = ()
    """Those that it was the best of when it was found."""
    expanded: bool = False
    urgent: bool = False
    """It shows something that no attempt has seen."""

    def has_held(self, thing: int) -> bool:
        return bool(self.ever_held >> thing & 1)

    def commands(self) -> list[str]:
        commands, trail = [], self.trail
        while trail:
            trail, command = trail
            commands.append(command)
        return commands[::-1]


class Archive:
    def __init__(self, rng: Rng, useful: Collection[int]) -> None:
        self._rng, self._useful = rng, useful
        self._urgent: deque[Node] = deque()
        self._best: dict[Hashable, Node] = {}
        # Each place has two queues by worth: of all that waits there, and of what was new.
        self._queues: dict[tuple[int, bool], list[tuple[float, int, Node]]] = defaultdict(list)
        self._visits: Counter[tuple[int, bool]] = Counter()
        self._order = count()
        self._turn = 0

    def offer(self, node: Node) -> None:
        best, worth = self._best, node.worth
        node.cells = [
            c for c in _cells(node, self._useful) if c not in best or best[c].worth < worth
        ]
        if not node.cells:
            return
        entry = (-worth, next(self._order), node)
        heapq.heappush(self._queues[node.situation.place, False], entry)
        if any(cell not in best for cell in node.cells):
            heapq.heappush(self._queues[node.situation.place, True], entry)
        best.update(dict.fromkeys(node.cells, node))

    def hurry(self, node: Node) -> None:
        node.urgent = True
        self._urgent.append(node)

    def leads(self, node: Node) -> bool:
        return node.urgent or node.worth > self._best[node.situation.place].worth - _NEARLY

    def choose(self) -> Node:
        """What is urgent. Then twice from the least visited place, once by worth, or any at all."""
        if self._urgent:
            return self._urgent.popleft()
        self._turn += 1
        while self._queues:
            key = min(self._queues, key=self._visits.__getitem__ if self._turn % 3 else self._cost)
            queue = self._queues[key]
            node = heapq.heappop(queue)[-1]
            if not queue:
                del self._queues[key]
            if not node.expanded and any(self._best[cell] is node for cell in node.cells):
                self._visits[key] += 1
                return node
        return self._rng.choice(list(self._best.values()))

    def _cost(self, key: tuple[int, bool]) -> float:
        return self._queues[key][0][0] + _WORTH_OF_A_VISIT * self._visits[key]


def _cells(node: Node, useful: Collection[int]) -> Iterator[Hashable]:
    place = node.situation.place
    yield place
    yield from node.changes
    for thing in node.situation.held:
        yield thing
        yield place, thing.number, thing.attributes if thing.number in useful else None
    for thing in node.situation.near:
        # Which room a thing was dropped in would make many cells, and rarely matters.
        yield thing._replace(parent=0) if thing.parent == place else thing
