"""What the search would like to try: a known move, with the world as it has never found it."""

from collections import defaultdict, deque
from collections.abc import Callable, Hashable
from typing import NamedTuple

from fogbench.worlds.fiction.agents.explorer.moves import Recipe
from fogbench.worlds.fiction.agents.explorer.node import Node
from fogbench.worlds.fiction.zmachine.tracing import read_test

_MOST_TRIES = 4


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
        if wish.tries < _MOST_TRIES and self._is_keen(wish):
            queue = self.keen if wish.origins[1:] else self.failed
            queue.append(wish._replace(origins=wish.origins[1:], tries=wish.tries + 1))

    def forget_origins(self) -> None:
        """They belong to an attempt that has been given up."""
        for wishes in (self.keen, self.mild, *self._waiting.values()):
            for _ in range(len(wishes)):
                wishes.append(wishes.popleft()._replace(origins=()))

    def _is_keen(self, wish: Wish) -> bool:
        if wish.test:
            return len(self._outcomes[read_test(wish.test)[0]]) < 2
        return wish.fact is None
