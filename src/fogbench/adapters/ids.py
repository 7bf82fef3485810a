"""The Gymnasium ids. Registering them loads no world."""

import re
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from fogbench.core.registry import world_names

_ENV = "fogbench.adapters.env:WorldEnv"
_VECTOR_ENV = "fogbench.adapters.vector:make_vector_env"

_NAMES = {"hideseek": "HideSeek"}
"""Where the id is not the world's name in capitalised words."""


def register_environments(gymnasium: ModuleType) -> None:
    """Gives every installed world an id, and leaves alone the ids that are already taken."""
    for env_id, settings in _registrations():
        # Gymnasium refuses a version of a name that is registered without one.
        if not {env_id, env_id.rpartition("-")[0]} & gymnasium.registry.keys():
            # The environment refuses a step out of order itself, so it needs no wrapper for that.
            gymnasium.register(
                env_id, _ENV, vector_entry_point=_VECTOR_ENV, order_enforce=False, **settings
            )


def _registrations() -> Iterator[tuple[str, dict[str, Any]]]:
    for world in world_names():
        if world == "cliff":
            for version in ("v0", "v1"):
                for namespace in ("", "fogbench/"):
                    yield (
                        f"{namespace}CliffCircular-{version}",
                        {"kwargs": {"world": world, "version": version}, "max_episode_steps": 128},
                    )
        elif name := _NAMES.get(world) or _in_capitalised_words(world):
            yield f"fogbench/{name}-v0", {"kwargs": {"world": world}}


def _in_capitalised_words(name: str) -> str:
    return "".join(word.capitalize() for word in re.findall(r"[^\W_]+", name))
