"""An agent's content hash, which tells a resumed run whose episodes are out of date."""

import ast
import os
from collections.abc import Iterable, Iterator
from hashlib import file_digest, sha256
from pathlib import Path, PurePosixPath

_CLUTTER = {"__pycache__", "__MACOSX", ".git", ".ipynb_checkpoints", ".DS_Store", "Thumbs.db"}
LIBRARY_FOLDERS = {"site-packages", "dist-packages"}
_ENVIRONMENT_MARKS = {"pyvenv.cfg", "conda-meta"}


def submission_files(folder: Path) -> list[Path]:
    """A submission's regular files. Links are left out, since they may point anywhere."""
    return list_files(folder)[0]


def list_files(root: Path) -> tuple[list[Path], list[str]]:
    """A submission's files, and the folders of bundled libraries that are left out of them."""
    found: list[Path] = []
    libraries: list[str] = []
    for parent, folders, names in os.walk(root):
        here = Path(parent)
        is_bundled = here.name in LIBRARY_FOLDERS or _ENVIRONMENT_MARKS & {*folders, *names}
        if is_bundled and here != root:
            libraries.append(here.relative_to(root).as_posix())
            folders.clear()
            continue
        folders[:] = [name for name in folders if not is_clutter([name])]
        found += (here / name for name in names if not is_clutter([name]))
    return sorted(f for f in found if f.is_file() and not f.is_symlink()), sorted(libraries)


def bundled_libraries(files: Iterable[PurePosixPath]) -> set[PurePosixPath]:
    """The folders that `list_files` would leave out, given only the files' paths."""
    found: set[tuple[str, ...]] = set()
    for parts in (file.parts for file in files if not is_clutter(file.parts)):
        for depth, part in enumerate(parts):
            if part in LIBRARY_FOLDERS:
                found.add(parts[: depth + 1])
            elif part in _ENVIRONMENT_MARKS and depth:
                found.add(parts[:depth])
    return {
        PurePosixPath(*parts)
        for parts in found
        if not any(parts[:depth] in found for depth in range(len(parts)))
    }


def is_clutter(parts: Iterable[str]) -> bool:
    """Whether a path holds what editors and systems leave behind."""
    return any(part in _CLUTTER or part.startswith("._") for part in parts)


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
