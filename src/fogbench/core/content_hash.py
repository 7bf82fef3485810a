"""An agent's content hash, which tells a resumed run whose episodes are out of date."""

import ast
import os
from collections.abc import Iterable, Iterator
from hashlib import file_digest, sha256
from pathlib import Path

_NOT_CONTENT = {"__pycache__", "__MACOSX", ".git", ".DS_Store"}


def submission_files(folder: Path) -> list[Path]:
    """A submission's regular files. Links are left out, since they may point anywhere."""
    found: list[Path] = []
    for parent, folders, names in os.walk(folder):
        folders[:] = [name for name in folders if name not in _NOT_CONTENT]
        found += (Path(parent, name) for name in names if name not in _NOT_CONTENT)
    return sorted(file for file in found if file.is_file() and not file.is_symlink())


def local_modules(script: Path) -> list[Path]:
    """A script and the modules beside it that it imports, directly or not."""
    found = {script}
    unread = [script]
    while unread:
        new = set(_imported_files(unread.pop(), script.parent)) - found
        found |= new
        unread += new
    return sorted(found)


def hash_files(files: Iterable[Path], root: Path) -> str:
    digest = sha256()
    for file in files:
        with file.open("rb") as content:
            digest.update(os.fsencode(file.relative_to(root).as_posix()) + b"\0")
            digest.update(file_digest(content, "sha256").digest())
    return digest.hexdigest()


def _imported_files(module: Path, root: Path) -> Iterator[Path]:
    try:
        tree = ast.parse(module.read_bytes())
    except (SyntaxError, ValueError, RecursionError):
        return
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                yield from _files_along(root, alias.name)
        elif isinstance(node, ast.ImportFrom) and node.level <= len(module.parents):
            base = module.parents[node.level - 1] if node.level else root
            if base.is_relative_to(root):
                for alias in node.names:
                    yield from _files_along(base, f"{node.module or ''}.{alias.name}".lstrip("."))


def _files_along(folder: Path, dotted_name: str) -> Iterator[Path]:
    for part in dotted_name.split("."):
        candidates = (folder / f"{part}.py", folder / part / "__init__.py")
        yield from (file for file in candidates if file.is_file())
        folder /= part
