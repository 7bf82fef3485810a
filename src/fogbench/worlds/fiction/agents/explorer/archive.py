"""The best state found for each cell, and which of them to return to next.

A cell is one thing to be said of a state: that it is in a place, is there with a certain thing, has
a thing in view, or has just changed a fact. A state is kept while it is the best of some cell.
"""

import heapq
from collections import Counter, defaultdict, deque
from collections.abc import Hashable, Iterator
from itertools import count

from fogbench.core.seeds import Rng
from fogbench.worlds.fiction.agents.explorer.facts import changes_in
from fogbench.worlds.fiction.agents.explorer.node import News, Node

_WORTH_OF_A_VISIT = 0.2
_NEARLY = 0.15
_SHARE_OF_FAINT_NEWS = 0.3
_LONG_BACKLOG, _SHARE_OF_A_BACKLOG = 30, 0.6
"""Where news never runs out, the worthiest states must get their turns too."""


class Archive:
    def __init__(self, rng: Rng) -> None:
        self._rng = rng
        self._news: dict[News, deque[Node]] = {News.FAINT: deque(), News.PLAIN: deque()}
        self._news_from: Counter[int] = Counter()
        self._best: dict[Hashable, Node] = {}
        # Each place has two queues by worth: of all that waits there, and of unexplored cells.
        self._queues: dict[tuple[int, bool], list[tuple[float, int, Node]]] = defaultdict(list)
        self._explored: set[Hashable] = set()
        self._visits: Counter[tuple[int, bool]] = Counter()
        self._order = count()
        self._turn = 0

    def offer(self, node: Node) -> None:
        best, worth = self._best, node.worth
        node.cells = [cell for cell in _cells(node) if cell not in best or best[cell].worth < worth]
        if not node.cells:
            return
        entry = (-node.worth, next(self._order), node)
        heapq.heappush(self._queues[node.place, False], entry)
        if not self._explored.issuperset(node.cells):
            heapq.heappush(self._queues[node.place, True], entry)
        self._best.update(dict.fromkeys(node.cells, node))

    def hurry(self, node: Node, news: News) -> None:
        node.news = news
        self._news[news].append(node)

    def revisit(self, place: int) -> None:
        if (best := self.best_in(place)) and best.expanded and not best.news:
            best.expanded = False
            self.hurry(best, News.FAINT)

    def waiting_news(self) -> list[Node]:
        return [*self._news[News.PLAIN], *self._news[News.FAINT]]

    @property
    def has_news(self) -> bool:
        return bool(self._news[News.PLAIN])

    @property
    def is_exhausted(self) -> bool:
        return not (self._queues or self.waiting_news())

    def best_in(self, place: int) -> Node | None:
        return self._best.get(("place", place))

    def any_state(self) -> Node:
        return self._rng.choice(list(self._best.values()))

    def leads(self, node: Node) -> bool:
        best = self._best.get(("seat", node.place, node.situation.seat), node)
        return node.news is News.PLAIN or node.worth > best.worth - _NEARLY

    def choose(self) -> Node:
        node = self._next()
        self._explored.update(node.cells)
        return node

    def _next(self) -> Node:
        """News. Then twice from the least visited place and once by worth, or else any at all."""
        backlog = len(self._news[News.PLAIN])
        if backlog and (backlog < _LONG_BACKLOG or self._rng.random() < _SHARE_OF_A_BACKLOG):
            news = self._news[News.PLAIN]
            news.remove(node := min(news, key=lambda node: self._news_from[node.place]))
            self._news_from[node.place] += 1
            return node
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
        return self.any_state()

    def _cost(self, key: tuple[int, bool]) -> float:
        return self._queues[key][0][0] + _WORTH_OF_A_VISIT * self._visits[key]


def _cells(node: Node) -> Iterator[Hashable]:
    place, seat, *_ = situation = node.situation
    yield "place", place
    yield "seat", place, seat
    yield from (("held", place, thing) for thing in situation.held)
    yield from situation.near
    yield from changes_in(node)
