"""The folder for results that can always be worked out again."""

import hashlib
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path

_DAYS_KEPT = 180


def cache_folder(name: str) -> Path:
    """Returns a folder in the user's cache. It may not exist yet."""
    from platformdirs import user_cache_path

    return user_cache_path("fogbench") / name


def code_digest(files: Iterable[Path]) -> str:
    """Identifies the code that made a cached result, so that other code never trusts it."""
    digest = hashlib.sha256()
    for file in sorted(files):
        digest.update(file.read_bytes())
    return digest.hexdigest()[:16]


def remove_old_files(files: Iterable[Path]) -> None:
    """Removes those that have not been written for half a year, so that the cache stays small."""
    oldest = time.time() - _DAYS_KEPT * 24 * 3600
    for file in files:
        with suppress(OSError):
            if file.stat().st_mtime < oldest:
                file.unlink()
