"""Stopping a command where the story counts the turn.

Inform does that after the command has acted, and before everything that moves by itself. The rest
of the turn can take most of the time, and it blurs what the command did.
"""

import re
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager

from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.image import GLOBALS

_INCREMENT = 0x95
_FIRST_GLOBAL = 0x10


class Clock:
    def __init__(self, game: Interpreter) -> None:
        self._game = game
        self._count = self._find_the_count() if game.image.inform else None
        self.can_stop = self._count is not None
        """If not, every turn runs to its end."""

    def stopped(self) -> AbstractContextManager[None]:
        """Within this, a command leaves a memory to read, but no snapshot to play on from."""
        return self._stopping_at(self._count)

    @contextmanager
    def _stopping_at(self, address: int | None) -> Iterator[None]:
        frotz = self._game.frotz
        before, frotz.breakpoint = frotz.breakpoint, address
        try:
            yield
        finally:
            frotz.breakpoint = before

    def _find_the_count(self) -> int | None:
        """Any two bytes may look like the instruction, so each such place is tried."""
        game = self._game
        for number in self._counters():
            instruction = re.compile(re.escape(bytes([_INCREMENT, _FIRST_GLOBAL + number])))
            for found in instruction.finditer(game.image.story, len(game.opening.memory)):
                with self._stopping_at(found.start()):
                    game.ask(game.opening, "wait")
                if game.frotz.is_at_breakpoint:
                    return found.start()
        return None

    def _counters(self) -> list[int]:
        """The globals that go up by one in each of two turns."""
        game, states = self._game, [self._game.opening]
        for _ in range(2):
            if not game.ask(states[-1], "wait"):
                return []
            states.append(game.frotz.snapshot())
        counts = ([game.image.read_global(s.memory, n) for s in states] for n in range(GLOBALS))
        return [number for number, (a, b, c) in enumerate(counts) if a + 2 == b + 1 == c]
