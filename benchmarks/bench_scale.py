"""Tournaments of light teams: 100 teams against 30, in CPU time and in the referee's memory.

The larger one has 9,900 isolated games, and takes a quarter of an hour.
"""

from collections.abc import Iterator

from benchmarks.light_class import stored_light_class
from benchmarks.measure import Figure

SMALL_CLASS, LARGE_CLASS = 30, 100
NOISE = 1.1


def figures() -> Iterator[Figure]:
    (_, small), (_, large) = map(stored_light_class, (SMALL_CLASS, LARGE_CLASS))
    fewer = f"{SMALL_CLASS} teams"
    yield Figure(
        f"A game among {LARGE_CLASS} teams",
        1000 * large.cpu_seconds / large.games,
        1000 * small.cpu_seconds / small.games,
        "CPU ms",
        fewer,
        at_most=NOISE,
    )
    yield Figure(
        f"The referee's peak memory with {LARGE_CLASS} teams",
        large.megabytes,
        small.megabytes,
        "MB",
        fewer,
        at_most=NOISE,
    )
