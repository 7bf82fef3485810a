"""`program.py`: agents in a course's own form that run as programs, with no `agent.toml`."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Protocol

from fogbench.core.capability import Capability
from fogbench.core.spec import WorldSpec

MANIFEST = "agent.toml"
"""In every world, a submission with this file is a program."""


@dataclass(frozen=True, kw_only=True)
class Recipe:
    """How to build and start a program. Commands run in a copy of its folder, with no shell."""

    run: Sequence[str]
    build: Sequence[Sequence[str]] = ()
    """Commands that are run once, in order."""
    files: Mapping[str, str] = field(default_factory=dict)
    """Texts by relative path, which are written into the copy first, over any file of that name."""


class ProgramLoader(Protocol):
    def claims(self, file: Path) -> bool:
        """Whether a submission with this entry file is a program."""

    def recipe(self, file: Path, rules: Any) -> Recipe:
        """Returns the recipe for a claimed file. It runs in the referee, so it only reads files.

        It raises `AgentFailure` if the submission cannot play under these rules.
        """


PROGRAM: Capability[ProgramLoader] = Capability("program", "program loader", ProgramLoader)


def entry_files(spec: WorldSpec) -> tuple[str, ...]:
    """The names that mark a submission's folder. Where it has several, the earliest counts."""
    return (MANIFEST, *spec.entry_files)


def is_program(spec: WorldSpec, file: Path) -> bool:
    """Whether the submission with this entry file is a program."""
    if file.name.lower() == MANIFEST:
        return True
    loader = spec.find(PROGRAM)
    return loader is not None and loader.claims(file)
