"""How strongly agents are isolated."""

from dataclasses import dataclass

BUBBLEWRAP, LANDLOCK, PLAIN = TIERS = ("bubblewrap", "landlock", "plain")
"""Strongest first."""
DEFAULT_MEMORY_MB = 1024


@dataclass(frozen=True)
class Isolation:
    tier: str
    memory_mb: int
