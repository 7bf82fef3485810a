"""What is installed: `list_worlds` describes the worlds, and `new_agent` starts an agent."""

import dataclasses
from importlib.resources import files
from importlib.resources.abc import Traversable
from os import PathLike
from pathlib import Path

from fogbench.core.capabilities.words import WORDS
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.options import Json, write_options
from fogbench.core.registry import builtin_agents, world_names, world_spec
from fogbench.core.spec import WorldSpec
from fogbench.core.text import at_home

LANGUAGES = {"python": ".py", "prolog": ".pl"}
PROGRAM_LANGUAGES = ("java", "cpp", "javascript")


def list_worlds() -> list[dict[str, Json]]:
    """Describes every installed world: its roles, agents, options and metrics.

    Returns:
        A dictionary for each world. If one cannot be played here, `unavailable` says why.

    >>> "wumpus" in [world["name"] for world in fogbench.list_worlds()]
    True
    """
    described = []
    for name in world_names():
        try:
            described.append(describe_world(name))
        except InputError as error:
            described.append({"name": name, "about": "", "agents": [], "unavailable": str(error)})
    return described


def describe_world(name: str) -> dict[str, Json]:
    spec = world_spec(name)
    defaults = write_options(spec.options())
    return {
        "name": name,
        "about": spec.about,
        "unavailable": _why_unavailable(spec),
        "roles": list(spec.roles),
        "agents": [
            {"name": name, "about": agent.about, "planner": agent.planner}
            for name, agent in builtin_agents(spec).items()
        ],
        "options": [
            {
                "name": field.name,
                "default": defaults[field.name],
                "allowed": field.metadata["kind"].allowed,
                "about": field.metadata["about"],
            }
            for field in sorted(
                dataclasses.fields(spec.options), key=lambda field: field.name == "move_seconds"
            )
        ],
        "metrics": [{"name": name, "about": metric.about} for name, metric in spec.metrics.items()],
    }


def new_agent(world: str, folder: str | PathLike[str], language: str = "python") -> list[Path]:
    """Writes a starter agent that runs as it is.

    Args:
        world: The world's name.
        folder: Where to write it. The folder is made if it is missing.
        language: `python`, `java`, `cpp`, `javascript`, or `prolog` where the world has it.

    Returns:
        The files written.

    Raises:
        InputError: There is no such starter, or one of its files already exists.

    >>> [file.name for file in fogbench.new_agent("wumpus", "mine")]
    ['agent.py']
    """
    by_language = _starters(world_spec(world))
    if language not in by_language:
        raise unknown_name(f"language for a {world} starter:", language, by_language)
    targets = {at_home(folder) / name: file for name, file in by_language[language].items()}
    for target in targets:
        if target.exists() or target.is_symlink():
            raise InputError(f"{target} already exists, and was left as it is. Use another folder.")
    try:
        for target, source in targets.items():
            target.parent.mkdir(parents=True, exist_ok=True)
            target.write_bytes(source.read_bytes())
    except OSError as error:
        raise InputError(f"Cannot write into {folder}: {error.strerror}.") from None
    return sorted(targets)


def _starters(spec: WorldSpec) -> dict[str, dict[str, Traversable]]:
    """The files of each language's starter, by name."""
    own = files(spec.package) / "starter"
    starters = {
        language: {name: file for name, file in _files_in(own).items() if name.endswith(suffix)}
        for language, suffix in LANGUAGES.items()
    }
    if spec.find(WORDS):
        # A world's own files replace those of the starter that plays at random in any world.
        general = files("fogbench.programs") / "starters"
        for language in PROGRAM_LANGUAGES:
            starters[language] = _files_in(general / language) | _files_in(own / language)
    return {language: sources for language, sources in starters.items() if sources}


def _files_in(folder: Traversable) -> dict[str, Traversable]:
    inside = folder.iterdir() if folder.is_dir() else ()
    return {file.name: file for file in inside if file.is_file()}


def _why_unavailable(spec: WorldSpec) -> str | None:
    try:
        spec.require()
    except InputError as error:
        return str(error)
    return None
