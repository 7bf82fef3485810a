"""Finding worlds: the folders of `fogbench.worlds`, and other packages' entry points."""

import pkgutil
from functools import cache
from importlib import import_module

from fogbench.core.agent import BuiltinAgent
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.spec import WorldSpec

WORLDS = "fogbench.worlds"
"""Both the package of built-in worlds and the entry point's group."""
GENERAL_AGENTS: dict[str, BuiltinAgent] = {
    "llm": BuiltinAgent(
        "fogbench.llm.agent:LlmAgent",
        "A language model, told the rules and all that has happened, in words.",
        version=1,
        uses_model=True,
    ),
    "policy": BuiltinAgent(
        "fogbench.learning.policy:Policy",
        "A trained network: policy,path=FILE takes an ONNX file or a Stable-Baselines3 zip.",
        version=1,
        file_option="path",
        state_option="full_state",
    ),
}
"""Agents that play any world. A constructor that names `spec` is given the world's `WorldSpec`."""


def world_names() -> list[str]:
    return sorted({*_built_in(), *_plugged_in()})


@cache
def world_spec(name: str) -> WorldSpec:
    target = _built_in().get(name) or _plugged_in().get(name)
    if target is None:
        raise unknown_name("world", name, world_names())
    try:
        spec = pkgutil.resolve_name(target)
    except Exception as error:
        raise InputError(f"The world {name} cannot be loaded from {target}: {error}") from error
    if not isinstance(spec, WorldSpec) or spec.name != name:
        raise InputError(f"{target} must be a WorldSpec whose name is {name!r}.")
    return spec


def builtin_agents(spec: WorldSpec) -> dict[str, BuiltinAgent]:
    """Returns the world's own agents, and the general ones whose names it has not taken."""
    general = {name: agent for name, agent in GENERAL_AGENTS.items() if name not in spec.agents}
    return {**spec.agents, **general}


def _built_in() -> dict[str, str]:
    folders = pkgutil.iter_modules(import_module(WORLDS).__path__)
    return {folder.name: f"{WORLDS}.{folder.name}:SPEC" for folder in folders if folder.ispkg}


def _plugged_in() -> dict[str, str]:
    from importlib.metadata import entry_points  # Slow, and built-in worlds do without it.

    return {entry.name: entry.value for entry in entry_points(group=WORLDS)}
