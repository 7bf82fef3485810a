"""Choosing the isolation tier, by trying what this machine offers."""

import sys
import warnings
from functools import cache

from fogbench.core.errors import InputError, unknown_name
from fogbench.isolation.settings import (
    BUBBLEWRAP,
    DEFAULT_MEMORY_MB,
    LANDLOCK,
    PLAIN,
    TIERS,
    Isolation,
)

_MEMORY_MB = range(64, 2**22 + 1)

_WEAKNESS = {
    LANDLOCK: "An agent can learn which files exist, though it cannot read them",
    PLAIN: "It contains accidents but not cheating: an agent can read and change your files",
}


def choose_isolation(tier: str | None = None, memory_mb: int = DEFAULT_MEMORY_MB) -> Isolation:
    """The tier that is demanded, or else the strongest that this machine offers."""
    if memory_mb not in _MEMORY_MB:
        raise InputError(
            f"An agent's memory cannot be {memory_mb} MB. "
            f"It must be from {_MEMORY_MB[0]} to {_MEMORY_MB[-1]:,}."
        )
    if tier not in (None, "strongest", *TIERS):
        raise unknown_name("isolation tier", str(tier), [*TIERS, "strongest"])
    if tier is None:
        chosen = next(offered for offered in TIERS if obstacle(offered) is None)
    else:
        chosen = TIERS[0] if tier == "strongest" else tier
    if reason := obstacle(chosen):
        raise InputError(f"This machine does not offer the isolation tier {chosen}: {reason}")
    if chosen != BUBBLEWRAP:
        why = "" if tier else f" The tier {BUBBLEWRAP} is not on offer: {obstacle(BUBBLEWRAP)}"
        warnings.warn(
            f"Agents are isolated in the weaker tier {chosen}. {_WEAKNESS[chosen]}.{why}",
            stacklevel=1,
        )
    return Isolation(chosen, memory_mb)


@cache
def obstacle(tier: str) -> str | None:
    """Why this machine does not offer the tier, found by trying it. None if it does."""
    if tier == PLAIN:
        return None
    if sys.platform != "linux":
        return "it needs Linux."
    from fogbench.isolation.linux.forked import try_tier

    return try_tier(tier)
