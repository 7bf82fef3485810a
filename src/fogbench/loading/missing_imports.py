"""The modules that a submission imports and this machine lacks. None of its code is run."""

import ast
import warnings
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import sha256
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError
from fogbench.core.spec import WorldSpec
from fogbench.loading.scripts import script_text

_LARGEST_SOURCE = 1_000_000
"""A longer file is a table of data, and its tree would take a hundred times its size."""
_IN_THE_CLASS_EXTRA = {
    "onnxruntime": "onnxruntime",
    "pandas": "pandas",
    "sklearn": "scikit-learn",
    "torch": "torch",
}
"""Each module's package."""
_NEVER_TRUE = ("__name__ == '__main__'", "TYPE_CHECKING", "typing.TYPE_CHECKING")
_CATCHES_IMPORTS = {"ImportError", "ModuleNotFoundError", "Exception", "BaseException"}

_Import = ast.Import | ast.ImportFrom


class MissingImport(NamedTuple):
    module: str
    file: str
    line: int

    def __str__(self) -> str:
        remedy = (
            f"Install Fogbench's extra 'class', or only this: pip install {package}"
            if (package := _IN_THE_CLASS_EXTRA.get(self.module))
            else "Install it, or add it to the submission."
        )
        return (
            f"{self.file}, line {self.line}, imports {self.module}, which is missing on this "
            f"machine. {remedy}"
        )


def missing_imports(spec: WorldSpec, entrant: Entrant) -> list[MissingImport]:
    """Follows the agent's own modules, and passes over imports that it can do without."""
    if entrant.file is None or entrant.file.suffix.lower() != ".py":
        return []
    root = entrant.folder or entrant.file.parent
    own = _own_modules(entrant.files(), root)
    missing: dict[str, MissingImport] = {}
    files = [entrant.file]
    for file in files:
        for node in _needed_imports(_parse(file)):
            for top, *rest in _dotted_names(node):
                if not top or top in own:
                    named = [found for part in (top, *rest) for found in own.get(part, ())]
                    files += [found for found in dict.fromkeys(named) if found not in files]
                elif top not in (*missing, *spec.provided_modules) and not _installed(top):
                    where = file.relative_to(root).as_posix()
                    missing[top] = MissingImport(top, where, node.lineno)
    return list(missing.values())


def warn_of_missing_imports(spec: WorldSpec, teams: Iterable[Entrant]) -> None:
    for team in teams:
        for missing in missing_imports(spec, team):
            warnings.warn(f"Team {team.name}: {missing}", stacklevel=1)


def as_it_runs_here(spec: WorldSpec, entrant: Entrant) -> Entrant:
    """Adds the missing modules to its hash, so that it plays again once they are installed."""
    missing = [each.module for each in missing_imports(spec, entrant)]
    if not missing:
        return entrant
    identity = ascii([entrant.content_hash, *missing])
    return replace(entrant, content_hash=sha256(identity.encode()).hexdigest())


def _own_modules(files: list[Path], root: Path) -> dict[str, list[Path]]:
    """Source files by module name, at any depth, since agents add folders to `sys.path`."""
    own: dict[str, list[Path]] = defaultdict(list)
    for file in files:
        if file.suffix.lower() in (".py", ".pyc", ".so", ".pyd"):
            for name in (*file.relative_to(root).parent.parts, file.name.partition(".")[0]):
                own.setdefault(name, [])
        if file.suffix == ".py":
            own[file.parent.name if file.stem == "__init__" else file.stem].append(file)
    return dict(own)


def _parse(file: Path) -> list[ast.stmt]:
    """Parses a file. One that cannot be read gives nothing, since loading will report it."""
    try:
        if file.stat().st_size > _LARGEST_SOURCE:
            return []
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(script_text(file)).body
    except (OSError, InputError, SyntaxError, ValueError, RecursionError, MemoryError):
        return []


def _needed_imports(statements: list[ast.stmt]) -> Iterator[_Import]:
    unread: list[ast.AST] = [*reversed(statements)]
    while unread:
        node = unread.pop()
        if isinstance(node, _Import):
            yield node
        elif isinstance(node, ast.If) and _never_true(node.test):
            unread += reversed(node.orelse)
        elif not isinstance(node, ast.expr) and not _has_fallback(node):
            unread += reversed(list(ast.iter_child_nodes(node)))


def _never_true(test: ast.expr) -> bool:
    is_short = sum(1 for _ in ast.walk(test)) < 10
    return is_short and ast.unparse(test) in _NEVER_TRUE


def _has_fallback(node: ast.AST) -> bool:
    return isinstance(node, ast.Try) and any(
        handler.type is None
        or any(getattr(name, "id", None) in _CATCHES_IMPORTS for name in ast.walk(handler.type))
        for handler in node.handlers
    )


def _dotted_names(node: _Import) -> list[list[str]]:
    """Each name's parts. The first part of a relative one is empty."""
    if isinstance(node, ast.Import):
        return [alias.name.split(".") for alias in node.names]
    module = "." * node.level + (node.module or "")
    return [[*module.split("."), alias.name] for alias in node.names]


def _installed(module: str) -> bool:
    try:
        return find_spec(module) is not None
    except ValueError:  # It is imported already, with no spec, as `__main__` may be.
        return True
