"""How strongly agents are isolated."""

from dataclasses import dataclass

from fogbench.core.errors import InputError

TIERS = ("plain",)
"""Strongest first."""
DEFAULT_MEMORY_MB = 1024


@dataclass(frozen=True)
class Isolation:
    tier: str
    memory_mb: int


def choose_isolation(tier: str | None = None, memory_mb: int = DEFAULT_MEMORY_MB) -> Isolation:
    """The tier that is asked for, or else the strongest that this machine offers."""
    if tier not in (None, *TIERS):
        raise InputError(f"Unknown tier {tier!r}. Choose from: {', '.join(TIERS)}.")
    return Isolation(tier or TIERS[0], memory_mb)
