"""Keeps apart the modules of agents that share a process: two may each have a `utils.py`."""

import sys
from contextlib import suppress
from importlib import invalidate_caches
from pathlib import Path
from types import ModuleType
from typing import ClassVar


class ModuleScope:
    """One agent's folder and the modules imported from it. One scope is active at a time."""

    _active: ClassVar["ModuleScope | None"] = None

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._own: dict[str, ModuleType] = {}
        self._outside: set[str] = set()
        self._wrote_no_bytecode = False
        invalidate_caches()

    def activate(self) -> None:
        if ModuleScope._active is self:
            return
        if ModuleScope._active is not None:
            ModuleScope._active.deactivate()
        ModuleScope._active = self
        self._outside = set(sys.modules)
        for name, module in self._own.items():
            sys.modules.setdefault(name, module)
        sys.path.insert(0, str(self._folder))
        # Cached bytecode would hide an edit made within the same second.
        self._wrote_no_bytecode, sys.dont_write_bytecode = sys.dont_write_bytecode, True

    def deactivate(self) -> None:
        if ModuleScope._active is not self:
            return
        ModuleScope._active = None
        for name in [name for name in sys.modules.keys() - self._outside if self._owns(name)]:
            self._own[name] = sys.modules.pop(name)
        with suppress(ValueError):
            sys.path.remove(str(self._folder))
        sys.dont_write_bytecode = self._wrote_no_bytecode

    def _owns(self, name: str) -> bool:
        top = vars(sys.modules.get(name.partition(".")[0]) or ModuleType(name))
        places = top.get("__path__") or [top.get("__file__")]
        # A library in a virtual environment below the folder is not the agent's own.
        return any(
            Path(place).is_relative_to(self._folder)
            and "site-packages" not in Path(place).relative_to(self._folder).parts
            and not name.startswith("fogbench")
            for place in places
            if isinstance(place, str)
        )
