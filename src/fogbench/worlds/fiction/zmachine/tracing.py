"""Watching a story's code as it runs a command: what is new, and what it asks of the world.

A *test* is an instruction that has compared something in memory, as in "is the key in the player?"
Only those are reported that are particular to the command. Code that runs for many verbs and many
things says nothing about any one of them.
"""

from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import NamedTuple

import numpy as np

from fogbench.worlds.fiction.zmachine.conditions import BYTE, CONDITION_BITS, WORD
from fogbench.worlds.fiction.zmachine.game import Interpreter
from fogbench.worlds.fiction.zmachine.instructions import INSTRUCTION
from fogbench.worlds.fiction.zmachine.watching import (
    ANY_DEPTH,
    MOST_MARKS,
    SYMBOLS,
    WATCH,
    run_to_prompt,
)

_LONGEST_REFUSAL = 40
"""The instructions that follow the parser when it has refused a command."""
_LONGEST_LOOP = 24
"""An instruction that makes more tests is going through all the objects."""
_OF_A_COMMAND = ["turn", "verb", "subject", "place", "marks", "instructions", "fresh", "found"]


class Trace(NamedTuple):
    is_understood: bool
    is_fresh: bool
    """Some instruction ran for the first time."""
    tests: frozenset[int]
    """Each is a number for `read_test`. Its lowest bit is its outcome."""
    rivals: list[tuple[int, int]]
    """The index of a mark, and a value that the code compared it with."""


def read_test(test: int) -> tuple[int, int, bool]:
    """The address of the instruction, its condition, and whether that held before the command."""
    address, rest = divmod(test, 2 << CONDITION_BITS)
    return address, rest >> 1, bool(rest & 1)


class Tracer:
    def __init__(self, game: Interpreter) -> None:
        self._frotz, image, objects = game.frotz, game.image, game.objects
        self._properties = np.zeros((objects.count + 1, 64, 2), np.int64)
        for number in objects.numbers:
            for name, data in objects.properties(image.story, number).items():
                self._properties[number, name] = data.start, BYTE if len(data) == 1 else WORD
        self._code = np.zeros(len(image.story), INSTRUCTION)
        self._watch = watch = np.zeros(1, WATCH)
        for symbol in SYMBOLS:
            watch[symbol] = self._frotz.address_of(symbol)
        watch["globals"], watch["objects"] = image.globals_address, objects.address(0)
        watch["entry_size"], watch["end_of_objects"] = objects.entry_size, objects.end
        watch["prompt"] = game.opening.counter
        watch["loop"] = game.half_turn.calls if game.half_turn else ANY_DEPTH
        self._command, self._findings = watch[_OF_A_COMMAND], watch["findings"][0]
        self._turn = 0
        # Compiling the kernel during a command would be taken for an endless loop.
        self._run(b"")

    @contextmanager
    def watching(
        self, before: bytes, place: int, verb: int, marks: Sequence[int] = ()
    ) -> Iterator[None]:
        """For commands that start from the memory `before`. `marks` stand for their nouns."""
        marks = (*marks, *[0] * MOST_MARKS)[:MOST_MARKS]
        self._turn, frotz = self._turn + 1, self._frotz
        self._command[0] = self._turn, verb, marks[1] or marks[0] or place, place, marks, 0, 0, 0
        frotz.runner = partial(self._run, before)
        try:
            yield
        finally:
            frotz.runner = None

    def trace(self) -> Trace:
        """Of the commands that were last watched."""
        *_, instructions, fresh, count = self._command[0].item()
        found = self._findings[:count].tolist()
        tests = frozenset(finding for finding in found if finding > 0)
        if len(tests) > _LONGEST_LOOP:
            counts = Counter(test >> CONDITION_BITS + 1 for test in tests)
            tests = frozenset(t for t in tests if counts[t >> CONDITION_BITS + 1] <= _LONGEST_LOOP)
        rivals = [divmod(-finding, 1 << 16) for finding in found if finding < 0]
        return Trace(instructions > _LONGEST_REFUSAL, fresh > 0, tests, rivals)

    def forget_what_has_run(self) -> None:
        self._code.fill(0)

    def _run(self, before: bytes) -> None:
        run_to_prompt(self._watch, self._code, self._properties, self._frotz.whole_memory, before)
