"""Digests of what a path holds now."""

import os
from contextlib import suppress
from hashlib import file_digest, sha256
from pathlib import Path
from typing import NamedTuple

from fogbench.loading.content_hash import is_clutter

ABSENT = "absent"
_RUN_FILES = (".fog", ".fog-journal")


class Stamp(NamedTuple):
    """Changes when a file does, and is quicker to get than its digest. A missing file's is 0."""

    inode: int = 0
    size: int = 0
    modified: int = 0
    changed: int = 0


def path_digest(path: str) -> str:
    """Returns the digest of a file's content, or of the names in a folder."""
    with suppress(OSError, ValueError):
        if Path(path).is_file():
            with Path(path).open("rb") as content:
                return file_digest(content, "sha256").hexdigest()
        names = (entry.name for entry in Path(path).iterdir())
        return text_digest(sorted(name for name in names if may_be_input(name)))
    return ABSENT


def text_digest(value: object) -> str:
    return sha256(ascii(value).encode()).hexdigest()


def stamp(path: str | Path) -> Stamp:
    try:
        status = os.stat(path)  # noqa: PTH116
    except (OSError, ValueError):
        return Stamp()
    return Stamp(status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


def may_be_input(path: str) -> bool:
    return not path.endswith(_RUN_FILES) and not is_clutter(Path(path).parts)
