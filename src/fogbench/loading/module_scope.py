"""Keeps apart the agents that share a process: two may each have a `utils.py`, or call `chdir`."""

import os
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from importlib import invalidate_caches
from importlib.machinery import EXTENSION_SUFFIXES, ModuleSpec, PathFinder, SourceFileLoader
from itertools import islice
from pathlib import Path
from types import CodeType, ModuleType
from typing import ClassVar

from fogbench.core.entrant import Entrant
from fogbench.loading.libraries import is_users_module, is_users_path
from fogbench.loading.printed import Tee


class Scope:
    """One agent's working directory and output streams. One scope is active at a time."""

    active: ClassVar["Scope | None"] = None
    was_entered: ClassVar[bool] = False
    """Whether any user's agent has run in this process."""

    def __init__(self) -> None:
        self.modules: dict[str, ModuleType] = {}
        """The agent's own modules, as they were when the scope was last left."""
        self._directory: Path | None = None

    def activate(self) -> None:
        if Scope.active is not self:
            if Scope.active is not None:
                Scope.active.deactivate()
            Scope.active, Scope.was_entered = self, True
            self._enter()

    def deactivate(self) -> None:
        if Scope.active is self:
            Scope.active = None
            self._leave()

    def _enter(self) -> None:
        self._streams = sys.stdout, sys.stderr
        sys.stdout, sys.stderr = (stream and Tee(stream) for stream in self._streams)
        self._outer_directory = Path.cwd()
        if self._directory is not None:
            with suppress(OSError):
                os.chdir(self._directory)

    def _leave(self) -> None:
        sys.stdout, sys.stderr = self._streams
        with suppress(OSError):
            self._directory = None if Path.cwd() == self._outer_directory else Path.cwd()
        os.chdir(self._outer_directory)


class ModuleScope(Scope):
    """Also the agent's modules, which are imported afresh and from the copy of its files.

    A submission plays in that copy. A single file keeps its own path, so that it finds whatever
    lies around it, and only its code comes from the copy.
    """

    def __init__(self, entrant: Entrant, world_package: str) -> None:
        super().__init__()
        assert entrant.file is not None
        self._copy = entrant.file.parent
        self._origin = entrant.origin or self._copy
        in_place = entrant.folder is None and self._origin.is_dir()
        self.home = self._origin if in_place else self._copy
        self._copied = set(entrant.file_names)
        self._path = list(dict.fromkeys([str(self.home), str(self._copy)]))
        self._shared = {"__main__", "__mp_main__", "fogbench", world_package.partition(".")[0]}
        self._stale: list[str] | None = None
        invalidate_caches()

    def locate(self, file: Path) -> tuple[Path, Path]:
        """Returns where to read a source file, and the path that tracebacks and debuggers know."""
        for folder in filter(file.is_relative_to, (self._copy, self._origin)):
            if (name := file.relative_to(folder).as_posix()) in self._copied:
                return self._copy / name, self._origin / name
        return file, file

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        """Finds users' modules for Python. Cached bytecode would hide an edit within a second."""
        spec = PathFinder.find_spec(name, path)
        if spec and isinstance(spec.loader, SourceFileLoader) and is_users_path(spec.loader.path):
            spec.loader = _SourceLoader(name, spec.loader.path, self)
            return spec
        return None

    def _enter(self) -> None:
        super()._enter()
        if self._stale is None:
            # What a notebook imported earlier may have been edited since.
            self._stale = self._reloadable(list(sys.modules))
        names = {*self._stale, *self.modules} & sys.modules.keys()
        self._hidden = {name: sys.modules.pop(name) for name in names}
        self._outer_count, self._outer_path = len(sys.modules), set(sys.path)
        sys.modules.update(self.modules)
        sys.path[:0] = self._path
        sys.meta_path.insert(sys.meta_path.index(PathFinder), self)

    def _leave(self) -> None:
        sys.meta_path.remove(self)
        new = set(islice(reversed(sys.modules), max(0, len(sys.modules) - self._outer_count)))
        own = [*(new & self.modules.keys()), *self._reloadable(new - self.modules.keys())]
        self.modules = {name: sys.modules.pop(name) for name in own}
        sys.modules.update(self._hidden)
        added = (entry for entry in sys.path if entry not in self._outer_path)
        own_path = [
            e for e in added if e not in self._path and is_users_path(str(Path(e).absolute()))
        ]
        own_path += self._path
        for entry in own_path:
            with suppress(ValueError):
                sys.path.remove(entry)
        self._path = list(dict.fromkeys(own_path))
        super()._leave()

    def _reloadable(self, names: Iterable[str]) -> list[str]:
        """Those of the user's modules among these that are safe to import twice."""
        users = {name: sys.modules[name] for name in names if is_users_module(sys.modules[name])}
        self._shared.update(
            name.partition(".")[0]
            for name, module in users.items()
            if str(vars(module).get("__file__")).endswith(tuple(EXTENSION_SUFFIXES))
        )
        return [name for name in users if name.partition(".")[0] not in self._shared]


class _SourceLoader(SourceFileLoader):
    def __init__(self, name: str, path: str, scope: ModuleScope) -> None:
        super().__init__(name, path)
        self._scope = scope

    def get_code(self, fullname: str) -> CodeType:
        source, shown = self._scope.locate(Path(self.path))
        return compile(source.read_bytes(), str(shown), "exec", dont_inherit=True)
