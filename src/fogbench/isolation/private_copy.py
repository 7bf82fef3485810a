"""The copy of an agent's files that it may write to for one episode."""

import os
import shutil
from dataclasses import replace
from pathlib import Path

from fogbench.core.entrant import Entrant
from fogbench.core.errors import WorkError
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.isolation.limits import MB, SUBMISSION_BYTES, SUBMISSION_FILES

_BLOCK_BYTES = 4096


class PrivateCopy:
    def __init__(self, entrant: Entrant) -> None:
        assert entrant.file is not None
        self._entrant = entrant
        self._file = entrant.file
        self._root = entrant.folder or entrant.file.parent
        self._files = entrant.files()
        self.count = len(self._files)
        self.size = sum(file.stat().st_size + _BLOCK_BYTES for file in self._files)
        if self.count > SUBMISSION_FILES or self.size > SUBMISSION_BYTES:
            raise AgentFailure(
                FaultKind.LOAD,
                f"The submission is over the limit of {SUBMISSION_FILES:,} files and "
                f"{SUBMISSION_BYTES // MB:,} MB. Leave out what the agent does not need.",
            )

    def write(self, home: Path) -> None:
        for copy, original in self.originals(home).items():
            try:
                Path(copy).parent.mkdir(parents=True, exist_ok=True)
                shutil.copyfile(original, copy)
                if os.access(original, os.X_OK):
                    Path(copy).chmod(0o700)
            except OSError as error:
                raise WorkError(
                    f"{original} could not be copied for its agent: {error.strerror}. "
                    "Check the file, and the free space in the temporary folder."
                ) from error

    def originals(self, home: Path) -> dict[str, Path]:
        """Each file by the path of its copy."""
        folder = self.folder(home)
        return {str(folder / file.relative_to(self._root)): file for file in self._files}

    def folder(self, home: Path) -> Path:
        # Laid out as in a course, since agents look for things from their own path.
        return home / "submissions" / (self._root.name or "agent")

    def entrant(self, home: Path) -> Entrant:
        """The entrant as its own process knows it, with no word of where the original is."""
        folder = self.folder(home)
        file = folder / self._file.relative_to(self._root)
        unplaced = replace(self._entrant, origin=None)
        return replace(unplaced, name=file.name, source=str(file), file=file, folder=folder)
