"""The files that an isolated agent may read: programs and libraries, and nobody's data."""

import os
import site
import sys
import sysconfig
from collections.abc import Sequence
from importlib.util import find_spec
from pathlib import Path

from fogbench.isolation import tools
from fogbench.isolation.settings import PLAIN

# Not all of /usr: containers keep projects in /usr/src and /usr/local/src.
_SYSTEM = (
    *(
        f"{prefix}/{folder}"
        for prefix in ("", "/usr", "/usr/local")
        for folder in ("bin", "lib", "lib64", "libexec")
    ),
    "/usr/include",
    "/usr/local/include",
    "/usr/share",
    "/usr/local/share",
    "/nix/store",
    "/etc/alternatives",
    "/etc/ld.so.cache",
    "/etc/localtime",
    "/sys/devices/system/cpu",
)
DEVICES = ("/dev/null", "/dev/zero", "/dev/random", "/dev/urandom")
_IN_A_PYTHON = ("bin", "lib", "lib64", "pyvenv.cfg")
_LAZY_FACADE = """\
from importlib.util import find_spec, module_from_spec
facade = sys.modules["fogbench"] = module_from_spec(find_spec("fogbench"))
def load(name):
    del facade.__getattr__
    facade.__spec__.loader.exec_module(facade)
    return getattr(facade, name)
facade.__getattr__ = load
"""
"""Puts off `fogbench/__init__.py` until one of its names is used."""


def readable_paths(package: str, needed_tools: Sequence[str] = ()) -> list[str]:
    """Lists the readable folders and files, none inside another. `package` is the world's."""
    interpreter = Path(getattr(sys, "_base_executable", sys.executable))
    pythons: list[str | Path] = [
        sys.prefix,
        sys.base_prefix,
        interpreter.parents[1],
        interpreter.resolve().parents[1],
    ]
    paths = {
        *map(Path, _SYSTEM),
        # Distributions keep the JVM's settings there, behind links from its own folder.
        *(Path("/etc").glob("java*") if "java" in needed_tools else ()),
        *tools.installed_files(needed_tools),
        *(Path(python, part) for python in pythons for part in _IN_A_PYTHON),
        *map(Path, _shared_libraries()),
        *(Path(entry) for entry in sys.path if _holds_libraries(entry)),
        *_own_packages(package),
    }
    existing = {path for path in paths if os.access(path, os.R_OK)}
    return sorted(str(path) for path in existing if existing.isdisjoint(path.parents))


def python_command(module: str, package: str, has_libraries: bool = True) -> list[str]:
    """Runs a module's `main` with this Python's libraries, but not its scripts' folders."""
    parents = [str(path.parent) for path in _own_packages(package)]
    path = [entry for entry in sys.path if _holds_libraries(entry) or entry in parents]
    path = list(dict.fromkeys(path + parents))
    imports = "import fogbench, gymnasium\n" if has_libraries else _LAZY_FACADE
    start = f"import sys; sys.path[:] = {path!a}\n{imports}from {module} import main; main()"
    return [sys.executable, "-s", "-c", start]


def environment(tier: str, needed_tools: Sequence[str] = ()) -> dict[str, str]:
    python = str(Path(sys.executable).parent)
    found = [os.environ.get("PATH", "")] if tier == PLAIN else tools.search_path(needed_tools)
    programs = [python, *found, *tools.SYSTEM_FOLDERS]
    variables = {
        "PATH": os.pathsep.join(filter(None, programs)),
        "LANG": "C.UTF-8",
        "USER": "agent",
        "PYTHONUTF8": "1",
        # The order of a set of strings must be the same in every run.
        "PYTHONHASHSEED": "0",
        # Games are played on all cores at once, so more threads would only wait for each other.
        **{f"{library}_NUM_THREADS": "1" for library in ("OMP", "OPENBLAS", "MKL", "NUMBA")},
    }
    if libraries := _shared_libraries():
        variables["LD_LIBRARY_PATH"] = os.pathsep.join(libraries)
    if tier == PLAIN and "SYSTEMROOT" in os.environ:
        variables["SYSTEMROOT"] = os.environ["SYSTEMROOT"]
    return variables


def _holds_libraries(entry: str) -> bool:
    path = Path(entry)
    standard = Path(sysconfig.get_path("stdlib"))
    return path.is_absolute() and (
        path.name in ("site-packages", "dist-packages", "lib-dynload", "DLLs")
        or path == standard
        or (entry in site.getsitepackages() and entry != sys.prefix)
    )


def _own_packages(package: str) -> list[Path]:
    """Finds the packages that an editable install keeps in a checkout, whose rest stays hidden."""
    tops = (find_spec(name.partition(".")[0]) for name in ("fogbench", "numpy", package))
    found = (top.submodule_search_locations or [str(top.origin)] for top in tops if top)
    return [Path(place) for places in found for place in places]


def _shared_libraries() -> list[str]:
    """Lists the library folders in LD_LIBRARY_PATH, which a cluster's Python often needs."""
    folders = map(Path, os.environ.get("LD_LIBRARY_PATH", "").split(os.pathsep))
    return [str(path) for path in folders if path.is_absolute() and path.name.startswith("lib")]
