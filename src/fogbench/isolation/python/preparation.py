"""Work on an agent's source that is done once for all its episodes. None of the source is run."""

import ast
import os
import sys
import warnings
from contextlib import suppress
from importlib import import_module
from importlib.machinery import (
    BYTECODE_SUFFIXES,
    EXTENSION_SUFFIXES,
    SOURCE_SUFFIXES,
    ExtensionFileLoader,
    FileFinder,
    SourceFileLoader,
    SourcelessFileLoader,
)
from importlib.util import decode_source
from pathlib import Path
from types import CodeType
from typing import Any

from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError
from fogbench.loading.scripts import COMPILED, script_text

_MOST_BYTES = 1_000_000
"""Of source. A larger agent is compiled in each episode, within its own limits."""
_UNREADABLE = (InputError, OSError, SyntaxError, ValueError, RecursionError, MemoryError)
_IMPORT_BY_NAME = {
    "__import__",
    "eval",
    "exec",
    "importlib",
    "pickle",
    "pkgutil",
    "runpy",
    "shelve",
}
_COMMON_MODULES = {
    "datetime",
    "decimal",
    "fractions",
    "logging",
    "queue",
    "statistics",
    "subprocess",
}
"""Slow to import, often used, and not always in the fork server."""
_sources: dict[str, bytes] = {}


def needs_libraries(entrant: Entrant, package: str) -> bool:
    """Whether the agent may import more than itself, Python's own modules and its world.

    A process without NumPy and Gymnasium is half the size, and so is much quicker to fork.
    """
    files = _python_files(entrant)
    if files is None or any(file.suffix in (".pyc", ".so", ".zip") for file in entrant.files()):
        return True
    known = {package, *sys.stdlib_module_names} - _IMPORT_BY_NAME
    try:
        with warnings.catch_warnings(action="ignore"):
            nodes = [node for file in files for node in ast.walk(ast.parse(file.read_bytes()))]
    except _UNREADABLE:
        return True
    names = [alias.name for node in nodes if isinstance(node, ast.Import) for alias in node.names]
    names += [node.module or "" for node in nodes if isinstance(node, ast.ImportFrom)]
    known |= {"", *_own_modules(entrant)}
    return any(name not in known and name.partition(".")[0] not in known for name in names) or any(
        isinstance(node, ast.Name) and node.id in _IMPORT_BY_NAME for node in nodes
    )


def compile_ahead(entrant: Entrant) -> None:
    """Compiles the agent's modules, for `run_script` and `import` to find in every fork."""
    for file in _python_files(entrant) or ():
        with suppress(*_UNREADABLE), warnings.catch_warnings(record=True) as warned:
            script_text(file)  # A renamed notebook would compile, and lose its own message.
            source = file.read_bytes()
            code = compile(decode_source(source), str(file), "exec", dont_inherit=True)
            # A warning belongs in the agent's output, so that file is left to each episode.
            if not warned:
                COMPILED[str(file)], _sources[str(file)] = code, source
    # With a module of the agent's under one of Python's names, an import might have been for that.
    if sys.stdlib_module_names.isdisjoint(_own_modules(entrant)):
        for name in _COMMON_MODULES & {
            name for code in COMPILED.values() for name in code.co_names
        }:
            import_module(name)
    for folder in {os.path.dirname(file) for file in _sources}:  # noqa: PTH120
        sys.path_importer_cache[folder] = FileFinder(
            folder,
            (ExtensionFileLoader, EXTENSION_SUFFIXES),
            (_CompiledLoader, SOURCE_SUFFIXES),
            (SourcelessFileLoader, BYTECODE_SUFFIXES),
        )


class _CompiledLoader(SourceFileLoader):
    def get_code(self, fullname: str) -> CodeType | Any:
        # The agent may have rewritten the file.
        if self.path in _sources and _sources[self.path] == self.get_data(self.path):
            return COMPILED[self.path]
        return super().get_code(fullname)


def _own_modules(entrant: Entrant) -> set[str]:
    """The modules and packages beside the agent's file. They come before any installed library."""
    modules = (name.removesuffix("/__init__.py").removesuffix(".py") for name in entrant.file_names)
    return {name for name in modules if name.isidentifier() and name not in entrant.file_names}


def _python_files(entrant: Entrant) -> list[Path] | None:
    """None if they are too large to be read outside the agent's limits."""
    files = [file for file in entrant.files() if file.suffix.lower() == ".py"]
    return files if sum(file.stat().st_size for file in files) <= _MOST_BYTES else None
