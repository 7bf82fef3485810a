"""`layout.py`: finding the agent in a folder that is laid out as some course hands it out."""

from collections.abc import Sequence
from pathlib import Path, PurePosixPath
from typing import NamedTuple, Protocol

from fogbench.core.capability import Capability


class Located(NamedTuple):
    place: PurePosixPath
    """The agent's entry file, relative to the upload."""
    notes: tuple[str, ...]
    """Why it was chosen, where there was a choice."""


class Layout(Protocol):
    def locate(self, folder: Path, paths: Sequence[PurePosixPath]) -> Located | None:
        """Chooses among an upload's files, by reading them. None leaves it to `entry_files`.

        It raises `InputError` if the upload has a course's layout but not exactly one agent.
        """

    def sources_with(self, file: Path) -> list[Path]:
        """For a course's file that must be compiled: it and the sources beside it that it needs."""


LAYOUT: Capability[Layout] = Capability("layout", "layouts of courses' folders", Layout)
