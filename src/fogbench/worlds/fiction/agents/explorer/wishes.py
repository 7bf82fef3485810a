"""What the search would like to try: a known move, with the world as it has never found it."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from typing import NamedTuple

from fogbench.worlds.fiction.agents.explorer.moves import Move, Recipe
from fogbench.worlds.fiction.agents.explorer.node import Node
from fogbench.worlds.fiction.zmachine.tracing import Trace, read_test

_MOST_MOVES = 4
"""Of those that try to turn one test."""


class Wish(NamedTuple):
    recipe: Recipe
    """With the facts as they are wished to be."""
    origins: tuple[Node, ...]
    """The states to start from: where it became possible, and where it arose."""
    fact: int | None = None
    """The one to bring about."""
    test: int = 0
    """The test that would be new. With none, it is enough that the parser accepts the move."""
    tries: int = 0


class Wishes:
    def __init__(self) -> None:
        self.tests: dict[int, int] = {}
        """Those that the story has made, each with its fact."""
        self._outcomes: dict[int, set[bool]] = defaultdict(set)
        self._waiting: dict[Hashable, deque[Wish]] = defaultdict(deque)
        self.keen: deque[Wish] = deque()
        """Those that may lead to code that has never run."""
        self.mild: deque[Wish] = deque()
        self.failed: deque[Wish] = deque()
        self._stubborn: dict[int, set[Move]] = {}
        """The tests that would not come out the other way, with the moves that have tried."""

    def note(self, test: int, fact: int) -> None:
        instruction, _, outcome = read_test(test)
        self.tests[test] = fact
        self._outcomes[instruction].add(outcome)

    def next_in(self, queue: deque[Wish], lack: Callable[[Wish], Hashable]) -> Wish | None:
        """One that has a `lack` is set aside until that is supplied."""
        while queue:
            if self.is_granted(wish := queue.popleft()):
                continue
            if lacking := lack(wish):
                self._waiting[lacking].append(wish)
            elif queue is self.keen and not self._is_keen(wish):
                self.mild.append(wish)
            else:
                return wish
        return None

    def supply(self, lacking: Hashable, node: Node) -> None:
        for wish in self._waiting.pop(lacking, ()):
            self.keen.append(wish._replace(origins=(node, *wish.origins[-1:])))

    def is_granted(self, wish: Wish) -> bool:
        return wish.test in self.tests if wish.test else wish.recipe.move.is_understood

    def postpone(self, wish: Wish) -> None:
        if self._is_keen(wish):
            self.failed.append(wish._replace(origins=(), tries=wish.tries + 1))
            self._stubborn.setdefault(wish.test ^ 1, set()).add(wish.recipe.move)

    def new_in(self, trace: Trace, move: Move) -> list[int]:
        """The tests that no move has made, or that this one may turn where others have failed."""
        new = list(trace.tests.difference(self.tests))
        for test in self._stubborn.keys() & trace.tests:
            tried = self._stubborn[test]
            if move not in tried and len(tried) < _MOST_MOVES and test ^ 1 not in self.tests:
                tried.add(move)
                new.append(test)
        return sorted(new)

    def forget_origins(self) -> None:
        """They belong to an attempt that has been given up."""
        for wishes in (self.keen, self.mild, *self._waiting.values()):
            for _ in range(len(wishes)):
                wishes.append(wishes.popleft()._replace(origins=()))

    def _is_keen(self, wish: Wish) -> bool:
        if wish.test:
            return len(self._outcomes[read_test(wish.test)[0]]) < 2
        return wish.fact is None
