"""A fixed copy of an agent's files, so that a later edit cannot change a run that has begun."""

import os
import shutil
import weakref
from collections.abc import Sequence
from pathlib import Path
from typing import Any, Self

from fogbench.core.errors import WorkError
from fogbench.loading.content_hash import hash_files
from fogbench.loading.scratch import is_scratch, scratch_folder

MOST_BYTES = 2**30
MOST_FILES = 20_000


class FileCopy:
    """A private folder, which is removed when nothing in this process refers to it any more."""

    def __init__(self, name: str) -> None:
        root = scratch_folder()
        weakref.finalize(self, _remove, root, os.getpid())
        self.folder = root / (name or "agent")
        """It has the original's name, which an agent may read from its own path."""
        self.content_hash = ""

    def __deepcopy__(self, memo: object) -> Self:
        return self

    def __reduce__(self) -> tuple[Any, ...]:
        # Another process uses the folder, but does not own it.
        return type(None), ()


def is_worth_copying(files: Sequence[Path]) -> bool:
    """No if they are a copy already, or more than isolation would take."""
    if len(files) > MOST_FILES or is_scratch(files[0]):
        return False
    return sum(file.stat().st_size for file in files) <= MOST_BYTES


def copy_files(folder: Path, names: Sequence[str]) -> FileCopy:
    """Copies these files of a folder, and hashes the copies.

    Raises `PermissionError` for a file that cannot be read, and `WorkError` for any other failure.
    """
    copy = FileCopy(folder.name)
    for name in names:
        target = copy.folder / name
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / name, target)
            target.chmod(0o700 if os.access(folder / name, os.X_OK) else 0o600)
        except PermissionError:
            raise
        except OSError as error:
            raise WorkError(
                f"{folder / name} could not be copied: {error.strerror}. Check the file, and the "
                "free space in the temporary folder (TMPDIR)."
            ) from error
    copy.content_hash = hash_files([copy.folder / name for name in names], copy.folder)
    return copy


def _remove(root: Path, owner: int) -> None:
    if os.getpid() == owner:
        shutil.rmtree(root, ignore_errors=True)
