"""Compilers and interpreters: where they are installed, so that a sandbox can show them."""

import os
import shutil
from collections.abc import Iterable, Iterator
from pathlib import Path

FOLDERS_VARIABLE = "FOGBENCH_TOOL_FOLDERS"
"""More folders to show to programs, for a language that is installed in a place of its own."""
LANGUAGES = {
    "javac": "default-jdk-headless",
    "java": "default-jdk-headless",
    "g++": "g++",
    "gcc": "gcc",
    "clang++": "clang",
    "clang": "clang",
    "make": "make",
    "node": "nodejs",
    "swipl": "swi-prolog-nox",
}
"""The tools that are shown to programs wherever they are, each with its Debian package.

The list is fixed, since a submission must not choose which of the user's folders it can read.
"""
SYSTEM_FOLDERS = ("/usr/local/bin", "/usr/bin", "/bin")
_IN_AN_INSTALLATION = ("bin", "lib", "lib64", "libexec", "include", "conf", "*-linux-gnu")
_MOST_LINKS = 10


def installed_files(tools: Iterable[str]) -> set[Path]:
    """The tools' own programs and libraries."""
    paths = set(_named_folders()) if tools else set()
    for program in _found(tools):
        places = list(_links(program))
        paths.add(places[-1])
        for root in {up.parent for place in places for up in place.parents if up.name == "bin"}:
            # The `bin` of a home folder holds its owner's private scripts.
            if not Path.home().is_relative_to(root):
                paths.update(path for part in _IN_AN_INSTALLATION for path in root.glob(part))
    return paths


def search_path(tools: Iterable[str]) -> list[str]:
    """The folders in which a sandbox finds the same tools as the referee, in the same order."""
    folders = {str(program.parent): [program.parent] for program in _found(tools)}
    for program in _found(tools):
        # The folder of a link may stay hidden.
        folders[str(program.parent)].append(program.resolve().parent)
    path: list[Path] = []
    for entry in map(Path, os.get_exec_path()):
        if str(entry) in folders and str(entry) not in SYSTEM_FOLDERS:
            path += folders[str(entry)]
        elif str(entry) in folders or any(map(entry.is_relative_to, _named_folders())):
            path.append(entry)
    return list(dict.fromkeys(map(str, path))) if tools else []


def search_settings() -> tuple[str | None, ...]:
    """All that the search depends on."""
    return os.environ.get("PATH"), os.environ.get(FOLDERS_VARIABLE)


def _found(tools: Iterable[str]) -> list[Path]:
    return [Path(found).absolute() for tool in tools if (found := shutil.which(tool))]


def _links(path: Path) -> Iterator[Path]:
    """A path, and each one that it leads to."""
    for _ in range(_MOST_LINKS):
        yield path
        if not path.is_symlink():
            break
        path = Path(os.path.normpath(path.parent.resolve() / path.readlink()))
    yield path.resolve()


def _named_folders() -> list[Path]:
    folders = map(Path, os.environ.get(FOLDERS_VARIABLE, "").split(os.pathsep))
    return [folder for folder in folders if folder.is_absolute()]
