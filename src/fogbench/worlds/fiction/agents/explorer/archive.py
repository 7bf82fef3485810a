"""The best state found for each cell, and which of them to return to next.

A cell is one fact about a state: being in a place, being there with a certain thing, a thing being
open or lit or inside another, having just changed something. A state is kept while it is the best
of at least one cell.
"""

import heapq
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass
from enum import IntEnum
from itertools import count
from typing import TypeAlias

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.events import Events
from fogbench.worlds.fiction.agents.explorer.moves import THEN
from fogbench.worlds.fiction.agents.explorer.situation import Situation
from fogbench.worlds.fiction.zmachine.frotz import Snapshot

Trail: TypeAlias = "tuple[Trail, str] | None"
"""The moves so far, as a linked list that states share."""
_WORTH_OF_A_VISIT = 0.2
_NEARLY = 0.15
_SHARE_OF_FAINT_NEWS = 0.3
_LONG_BACKLOG, _SHARE_OF_A_BACKLOG = 30, 0.6
"""Where news never runs out, the worthiest states must get their turns too."""


class News(IntEnum):
    """How much a state shows that no attempt has seen."""

    NONE = 0
    FAINT = 1
    PLAIN = 2


@dataclass(slots=True, eq=False)
class Node:
    snapshot: Snapshot
    text: str
    situation: Situation
    events: Events
    """What the last command altered."""
    trail: Trail
    length: int
    worth: float
    ever_held: int = 0
    """A bit for each thing that was held on the way."""
    doings: tuple[tuple[int, str], ...] = ()
    """The last commands that changed something other than what is held, each with its place."""
    handed_in: frozenset[int] = frozenset()
    """The things that were parted with for points on the way."""
    cells: Sequence[Hashable] = ()
    """Those that it was the best of when it was found."""
    expanded: bool = False
    news: News = News.NONE
    altered_in_hand: Sequence[int] = ()
    """The held things that now read differently, though their condition is the same."""

    def has_held(self, thing: int) -> bool:
        return bool(self.ever_held >> thing & 1)

    def commands(self) -> list[str]:
        commands: list[str] = []
        trail = self.trail
        while trail:
            trail, move = trail
            commands += reversed(move.split(THEN))
        return commands[::-1]


class Archive:
    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self._news: dict[News, deque[Node]] = {News.FAINT: deque(), News.PLAIN: deque()}
        self._best: dict[Hashable, Node] = {}
        # Each place has two queues by worth: of all that waits there, and of unexplored cells.
        self._queues: dict[tuple[int, bool], list[tuple[float, int, Node]]] = defaultdict(list)
        self._explored: set[Hashable] = set()
        self._visits: Counter[tuple[int, bool]] = Counter()
        self._order = count()
        self._turn = 0

    def cells_won_by(self, node: Node) -> list[Hashable]:
        best, worth = self._best, node.worth
        return [cell for cell in _cells(node) if cell not in best or best[cell].worth < worth]

    def offer(self, node: Node) -> None:
        node.cells = self.cells_won_by(node)
        if not node.cells:
            return
        entry = (-node.worth, next(self._order), node)
        heapq.heappush(self._queues[node.situation.place, False], entry)
        if not self._explored.issuperset(node.cells):
            heapq.heappush(self._queues[node.situation.place, True], entry)
        self._best.update(dict.fromkeys(node.cells, node))

    def hurry(self, node: Node, news: News) -> None:
        node.news = news
        self._news[news].append(node)

    def waiting_news(self) -> list[Node]:
        return [*self._news[News.PLAIN], *self._news[News.FAINT]]

    def leads(self, node: Node) -> bool:
        best = self._best["scene", node.situation.scene]
        return node.news is News.PLAIN or node.worth > best.worth - _NEARLY

    def choose(self) -> Node:
        node = self._next()
        self._explored.update(node.cells)
        return node

    def _next(self) -> Node:
        """News. Then twice from the least visited place and once by worth, or else any at all."""
        backlog = len(self._news[News.PLAIN])
        if backlog and (backlog < _LONG_BACKLOG or self._rng.random() < _SHARE_OF_A_BACKLOG):
            return self._news[News.PLAIN].popleft()
        if self._news[News.FAINT] and self._rng.random() < _SHARE_OF_FAINT_NEWS:
            return self._news[News.FAINT].popleft()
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


def _cells(node: Node) -> Iterator[Hashable]:
    place, dark = node.situation.place, node.situation.dark
    yield "scene", node.situation.scene
    yield from node.events.plain
    yield from node.events.faint
    for thing in node.situation.held:
        yield thing
        yield place, dark, thing.number, thing.condition
    for thing in node.situation.near:
        # Which room a thing was dropped in would make many cells, and rarely matters.
        yield thing._replace(parent=0) if thing.parent == place else thing
