"""Telling a user's own files and modules from those of libraries and of the system."""

import os
import sysconfig
from functools import lru_cache
from pathlib import Path
from types import ModuleType

from fogbench.loading.content_hash import LIBRARY_FOLDERS

_FOLDERS = (
    Path(__file__).parent.parent,
    *(Path(sysconfig.get_path(name)) for name in ("stdlib", "platstdlib")),
    *map(Path, ("/etc", "/lib", "/proc", "/sys", "/usr/lib", "/usr/share")),
)
_PREFIXES = tuple({f"{path}{os.sep}" for folder in _FOLDERS for path in (folder, folder.resolve())})


@lru_cache(maxsize=20_000)
def is_users_path(path: str) -> bool:
    """Whether a path is absolute, and outside Python, its libraries, Fogbench and the system."""
    inside = f"{path}{os.sep}"
    is_installed = any(f"{os.sep}{name}{os.sep}" in inside for name in LIBRARY_FOLDERS)
    return Path(path).is_absolute() and not is_installed and not inside.startswith(_PREFIXES)


def is_users_module(module: object) -> bool:
    """Whether a module is the main program, or was imported from a user's own files."""
    if not issubclass(type(module), ModuleType):  # The libraries of cffi only pose as modules.
        return False
    # Some libraries' modules answer to any attribute, or import more when they are asked.
    names = object.__getattribute__(module, "__dict__")
    if names.get("__name__") == "__main__":
        return True
    locations = getattr(names.get("__spec__"), "submodule_search_locations", None)
    places = [names["__file__"]] if names.get("__file__") else getattr(locations, "_path", ())
    return any(is_users_path(str(place)) for place in places)
