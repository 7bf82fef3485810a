"""An agent as a run knows it: its name, where its code is, and its identity."""

import secrets
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import lru_cache
from hashlib import sha256
from os import PathLike
from pathlib import Path
from typing import Any, TypeAlias, Union

from fogbench.core.agent import AgentClass
from fogbench.core.errors import InputError
from fogbench.core.options import Json

AgentSource: TypeAlias = Union[str, PathLike[str], AgentClass, "Entrant"]
"""A built-in's name, `file.py`, `file.py:Class`, folder or zip, with `,key=value`; or a class."""

SUPPLIED = ("rng", "rules", "role", "simulator")
"""The constructor's parameters that Fogbench fills."""
STATE_MARK = " (full state)"
VERSION_PREFIX = "version "
"""A built-in agent has its declared version in place of a content hash, as in `version 1`."""
NO_SOURCE = "no source"
"""In place of the content hash of a class that was typed into a notebook."""
MCP_CLIENT = "an MCP client"
"""In place of the content hash of an agent whose stored episode changes with each move."""


class LoadedCode(dict[object, Any]):
    """What has been loaded for one entrant. Each process that it is sent to has one of its own."""

    def __init__(self, token: str | None = None) -> None:
        self._token = token or secrets.token_hex()

    def __reduce__(self) -> tuple[Any, ...]:
        return _loaded_here, (self._token,)


@lru_cache(maxsize=256)
def _loaded_here(token: str) -> LoadedCode:
    return LoadedCode(token)


@dataclass(frozen=True, kw_only=True)
class Entrant:
    """An agent in a run: where its code is, and a hash of it. It pickles."""

    name: str
    source: str
    """Text from which `resolve_entrant` finds the agent again."""
    content_hash: str
    options: Mapping[str, Json] = field(default_factory=dict)
    model: Mapping[str, Json] | None = None
    """The options of the language model that it is given, if any."""
    builtin: str | None = None
    planner: bool = False
    sees_state: bool = False
    """Its name then ends in `STATE_MARK`, so that every table shows it."""
    file: Path | None = None
    """Its entry file, in the copy that was taken when it was named."""
    origin: Path | None = None
    """The folder that the copy was taken from."""
    class_name: str | None = None
    folder: Path | None = None
    """A submission's own folder. None for a single file, whose folder may hold anything."""
    file_names: tuple[str, ...] = ()
    """The files that the agent consists of, relative to the folder of `file`."""
    copy: object = field(default=None, compare=False, repr=False)
    """Keeps the copy of its files on disk for as long as the entrant is in use."""
    loaded: LoadedCode = field(default_factory=LoadedCode, compare=False, repr=False)
    agent_class: AgentClass | None = None
    """A class handed over from Python."""
    load_error: str | None = None
    """Why this submission cannot be loaded. It forfeits its episodes, and the others play."""
    isolated: bool = False
    """By default all but a single `.py` file are, so that a debugger works on that."""
    notes: tuple[str, ...] = ()
    """What was put right in a submission's packing, or left out of it."""
    misnamed: tuple[str, ...] = ()
    """How a submission departs from `<group id>.zip` with `<group id>/agent.py` in it."""

    @property
    def has_free_access(self) -> bool:
        """Whether it is a user's code outside isolation, which can use more than its own files."""
        return (
            not self.isolated and (self.file or self.agent_class) is not None and not self.builtin
        )

    def with_isolation(self, isolate: bool | None) -> "Entrant":
        """Applies `--isolate` or `--no-isolate`. Built-in agents are the referee's own code."""
        if isolate is None or self.builtin is not None:
            return self
        if isolate and self.agent_class is not None:
            raise InputError(f"The class {self.name} cannot be isolated. Give its file instead.")
        return replace(self, isolated=isolate)

    def renamed(self, name: str) -> "Entrant":
        """Gives it a name of the user's. What the old name said becomes part of its identity."""
        if self.sees_state:
            name = name.removesuffix(STATE_MARK) + STATE_MARK
        identity = sha256(ascii([self.content_hash, self.name]).encode()).hexdigest()
        prefix = VERSION_PREFIX if self.content_hash.startswith(VERSION_PREFIX) else ""
        return (
            self if name == self.name else replace(self, name=name, content_hash=prefix + identity)
        )

    def files(self) -> list[Path]:
        """The files that the agent consists of."""
        return [self.file.parent / name for name in self.file_names] if self.file else []
