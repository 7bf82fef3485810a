"""Which actions an object's own code looks out for.

Most verbs only print a stock reply, unless an object's routine tests for them. Those tests are
plain to see in the story's code, so the rest need not be tried.
"""

import re
from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Iterator

from fogbench.worlds.fiction.zmachine.image import Image, byte_at, word_at
from fogbench.worlds.fiction.zmachine.objects import ObjectTable

# `je global constant...`: its short form, then its long form with one to three constants.
_COMPARISON = re.compile(
    rb"(?=\x41([\x10-\xff].)|\xc1(?:\x9f(..)|\x97(...)|\x95(....)|\x8f(...)|\x83(.{5})|\x80(.{7})))",
    re.DOTALL,
)
_FIRST_WIDE_GROUP = 5
_MOST_LOCALS = 15
_LONGEST_ROUTINE = 6_000


def read_handlers(image: Image, objects: ObjectTable) -> dict[int, frozenset[int]]:
    """For each object, the numbers of the actions that its routines test for."""
    routines = {number: set(_routines(image, objects, number)) for number in objects.numbers}
    starts = sorted(set().union(*routines.values()))
    comparisons = list(_comparisons(image))
    places = [place for place, _, _ in comparisons]

    def inside(start: int) -> list[tuple[int, int, list[int]]]:
        # With no disassembler, a routine is taken to reach to the next one that is known.
        end = min([*starts[bisect_right(starts, start) :][:1], start + _LONGEST_ROUTINE])
        return comparisons[bisect_left(places, start) : bisect_left(places, end)]

    tests = {start: inside(start) for start in starts}
    # The action is what objects' routines test most often. Inform has it in two variables.
    uses = Counter(variable for found in tests.values() for variable in {t[1] for t in found})
    variables = [v for v, count in uses.most_common(2) if 10 * count > max(uses.values())]
    variables = variables if image.inform else variables[:1]
    return {
        number: frozenset(
            action
            for start in own
            for _, variable, actions in tests[start]
            if variable in variables
            for action in actions
        )
        for number, own in routines.items()
    }


def _routines(image: Image, objects: ObjectTable, number: int) -> Iterator[int]:
    code = word_at(image.story, 0x04)
    for value in objects.property_values(image.story, number):
        address = value * image.packing
        is_code = code <= address < len(image.story) and value not in image.words_by_address
        if is_code and byte_at(image.story, address) <= _MOST_LOCALS:
            yield address


def _comparisons(image: Image) -> Iterator[tuple[int, int, list[int]]]:
    """The place, the variable and the constants of everything that looks like a comparison."""
    for found in _COMPARISON.finditer(image.story, word_at(image.story, 0x04)):
        assert found.lastindex is not None
        variable, *constants = found[found.lastindex]
        if found.lastindex >= _FIRST_WIDE_GROUP:
            constants = [256 * high + low for high, low in zip(*[iter(constants)] * 2, strict=True)]
        yield found.start(), variable, constants
