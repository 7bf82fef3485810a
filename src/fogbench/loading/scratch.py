"""Private folders that last as long as this process, for its workers to read too."""

import os
import shutil
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path

_PREFIX = "fogbench-unpacked-"


def scratch_folder() -> Path:
    """A new, empty folder that only this user can enter."""
    return Path(tempfile.mkdtemp(dir=_root().name)).resolve()


def is_scratch(path: Path | str) -> bool:
    return f"{os.sep}{_PREFIX}" in str(path)


@cache
def _root() -> tempfile.TemporaryDirectory[str]:
    remove_those_of_killed_processes()
    prefix = f"{_PREFIX}{os.getpid()}-"
    return tempfile.TemporaryDirectory(prefix=prefix, ignore_cleanup_errors=True)


@cache
def remove_those_of_killed_processes() -> None:
    for folder in Path(tempfile.gettempdir()).glob(f"{_PREFIX}*"):
        import psutil

        with suppress(ValueError, OverflowError):
            if not psutil.pid_exists(int(folder.name.removeprefix(_PREFIX).partition("-")[0])):
                shutil.rmtree(folder, ignore_errors=True)
