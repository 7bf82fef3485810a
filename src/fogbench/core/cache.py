"""The folder for results that can always be worked out again."""

import hashlib
from collections.abc import Iterable
from pathlib import Path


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
