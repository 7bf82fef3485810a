"""How long work tells its caller how far it has got."""

from collections.abc import Callable
from typing import TypeAlias

Progress: TypeAlias = Callable[[float, float], None]
"""Called with the work done and the work in all."""
