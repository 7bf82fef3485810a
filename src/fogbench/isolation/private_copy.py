"""The copy of an agent's files that it may write to for one episode."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path, PurePosixPath
from typing import Self

from fogbench.core.entrant import Entrant
from fogbench.core.errors import WorkError
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.isolation.limits import MB, SUBMISSION_BYTES, SUBMISSION_FILES

_BLOCK_BYTES = 4096
_SUBMISSIONS = "submissions"


class PrivateCopy:
    """The files of these `names` in the folder `root`. `team` is another name for the folder."""

    def __init__(
        self, root: Path, names: Sequence[str], team: str = "", all_executable: bool = False
    ) -> None:
        self.root = root
        self._name = root.name or "agent"
        self._files = {name: root / name for name in names}
        self.count = len(names)
        self.size = sum(file.stat().st_size + _BLOCK_BYTES for file in self._files.values())
        if self.count > SUBMISSION_FILES or self.size > SUBMISSION_BYTES:
            raise AgentFailure(
                FaultKind.LOAD,
                f"The submission is over the limit of {SUBMISSION_FILES:,} files and "
                f"{SUBMISSION_BYTES // MB:,} MB. Leave out what the agent does not need.",
            )
        self._executable = {
            name for name, file in self._files.items() if all_executable or os.access(file, os.X_OK)
        }
        folders = {str(up) for name in names for up in PurePosixPath(name).parents[:-1]}
        self._folders = ["", *sorted(folders)]
        self._aliases = {self._name, team} if team.replace("-", "").isalnum() else {self._name}

    @classmethod
    def of(cls, entrant: Entrant) -> Self:
        assert entrant.file is not None
        return cls(entrant.file.parent, entrant.file_names, entrant.name)

    def write(self, home: Path) -> None:
        """Lays the files out as in a course, since agents look for things from their own path."""
        submissions = f"{home}/{_SUBMISSIONS}"
        self.write_into(submissions)
        # A course's runner works in a folder beside `submissions`, so agents that were tried
        # there open ../submissions/ID/FILE. Windows may refuse links.
        with suppress(OSError):
            os.mkdir(f"{submissions}/{_SUBMISSIONS}")  # noqa: PTH102
            for alias in self._aliases:
                link = f"{submissions}/{_SUBMISSIONS}/{alias}"
                os.symlink(os.pardir + os.sep + self._name, link, True)  # noqa: PTH211

    def write_into(self, parent: str) -> None:
        """Makes the folder `parent`, with the agent's folder in it."""
        # Paths are plain text here: `pathlib` would take a tenth of a short episode's time.
        folder = f"{parent}/{self._name}"
        try:
            os.mkdir(parent)  # noqa: PTH102
            for inner in self._folders:
                os.mkdir(f"{folder}/{inner}")  # noqa: PTH102
            for name, original in self._files.items():
                mode = 0o700 if name in self._executable else 0o600
                _copy(original, f"{folder}/{name}", mode)
        except OSError as error:
            raise WorkError(
                f"The files of {self._name} could not be copied for its agent: {error.strerror}. "
                "Check the free space in the temporary folder."
            ) from error

    def originals(self, home: Path) -> dict[str, Path]:
        """Each file by the path of its copy."""
        folder = self.folder(home)
        return {str(folder / name): file for name, file in self._files.items()}

    def folder(self, home: Path) -> Path:
        return home / _SUBMISSIONS / self._name


def _copy(original: Path, copy: str, mode: int) -> None:
    def create(path: str, flags: int) -> int:
        return os.open(path, flags, mode)

    with original.open("rb", buffering=0) as source, open(copy, "xb", opener=create) as target:
        shutil.copyfileobj(source, target)
