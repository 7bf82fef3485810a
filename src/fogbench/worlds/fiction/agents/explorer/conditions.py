"""The condition of things: their attributes, and which of those a player could notice.

Stories keep many that say only that a thing has been examined or that a joke has been told.
"""

from collections import defaultdict

from fogbench.worlds.fiction.zmachine.frotz import Breakpoint, Snapshot
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.image import Memory


class Conditions:
    def __init__(self, game: Interpreter, half_turn: Breakpoint | None, start: Memory) -> None:
        self._game, self._half_turn = game, half_turn
        self._start = {n: game.objects.attributes(start, n) for n in game.objects.numbers}
        self._tested = self._tested_in_hand = 0
        self._shown_of: dict[int, int] = defaultdict(int)
        self._telling: dict[int, bool] = {}
        self.shown = 0
        """The bits of the tree that are known to show in a description or in the inventory."""

    def of(self, memory: Memory, number: int) -> int:
        """How the thing has noticeably changed since the start."""
        if shown := self._shown_of[number]:
            return shown & (self._game.objects.attributes(memory, number) ^ self._start[number])
        return 0

    def test(self, snapshot: Snapshot, altered: int, in_hand: int) -> None:
        """Changes back each attribute that is altered for the first time, to see if that shows.

        A thing is tested again in hand, since a room's set phrase for it may tell nothing.
        """
        untested = altered & ~self.shown & (~self._tested | in_hand & ~self._tested_in_hand)
        if not untested:
            return
        self._tested |= untested
        self._tested_in_hand |= untested & in_hand
        objects, view = self._game.objects, self._view(snapshot)
        while untested:
            bit = untested.bit_length() - 1
            untested ^= 1 << bit
            memory = bytearray(snapshot.memory)
            memory[objects.start + bit // 8] ^= 1 << bit % 8
            if self._view(snapshot._replace(memory=bytes(memory))) != view:
                self.count_as_shown(1 << bit)

    def count_as_shown(self, bits: int) -> None:
        self.shown |= bits
        while bits:
            bit = bits.bit_length() - 1
            bits ^= 1 << bit
            index, attribute = divmod(bit, 8 * self._game.objects.entry_size)
            self._shown_of[index + 1] |= 1 << attribute

    def reads_differently(self, before: Snapshot, after: Snapshot, altered: int) -> bool:
        """Whether the inventory showed it when these hidden attributes first changed.

        Changing them back misses that if the story describes the thing by something else.
        """
        if altered not in self._telling:
            self._telling[altered] = self._view(before)[1] != self._view(after)[1]
        return self._telling[altered]

    def _view(self, snapshot: Snapshot) -> list[str]:
        with self._game.frotz.stopping_at(self._half_turn):
            return [self._game.ask(snapshot, command) for command in ("look", "inventory")]
