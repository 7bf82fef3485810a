"""Moves for which a model gave no usable answer. They are no part of its skill, so we say so."""

from collections import Counter, defaultdict
from collections.abc import Iterable

from fogbench.runs.store.reader import Run, StoredLineup


def fallback_share(fallbacks: float, choices: float) -> str:
    """Rounding never hides a single one."""
    share = fallbacks / ((fallbacks + choices) or 1)
    return "<1%" if 0 < share < 0.01 else f"{share:.0%}"


def fallback_remarks(run: Run, lineups: Iterable[StoredLineup]) -> list[str]:
    """One for each built-in agent that fell back, in whichever role."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for lineup in lineups:
        for role, usage in run.usage(lineup):
            if lineup.agents[role].builtin:
                counts[lineup.agents[role].name].update(usage.counters)
    return [
        f"{fallback_share(count['fallbacks'], count['choices'])} of the moves of {name} were not "
        "its model's, which gave no usable answer for them. Its results include those moves."
        for name, count in counts.items()
        if count["fallbacks"]
    ]
