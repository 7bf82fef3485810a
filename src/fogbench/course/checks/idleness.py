"""Telling an agent that plays from one that only repeats itself, whatever it sees."""

from collections.abc import Sequence

from fogbench.core.options import Json

_LEAST_STEPS = 20
_LONGEST_CYCLE = 8
_LEAST_REPEATS = 3
_OPENING = 2
"""An agent may take this many other steps before it settles into its cycle."""


def idle_cycle(episodes: Sequence[Sequence[Json]]) -> int | None:
    """Returns the length of the short cycle that the actions of every episode keep to, if any."""
    if sum(map(len, episodes)) < _LEAST_STEPS:
        return None
    settled = [actions[_OPENING:] for actions in episodes]
    longest = max(settled, key=len)
    lengths = range(1, min(_LONGEST_CYCLE, len(longest) // _LEAST_REPEATS) + 1)
    length = next((n for n in lengths if longest[n:] == longest[:-n]), None)
    if length is None:
        return None

    def keeps_to_it(actions: Sequence[Json]) -> bool:
        return any(
            all(action == longest[(start + step) % length] for step, action in enumerate(actions))
            for start in range(length)
        )

    return length if all(map(keeps_to_it, settled)) else None


def idleness_in_words(cycle: int) -> str:
    repeated = "one action" if cycle == 1 else f"the same {cycle} actions"
    return f"only repeats {repeated}, whatever it sees"
