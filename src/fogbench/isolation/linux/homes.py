"""The one folder that an agent can write to. Each episode gets a new one."""

import os
import shutil
import tempfile
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from fogbench.isolation.linux import bubblewrap
from fogbench.isolation.linux.confinement import Allowance


class MemoryHomes:
    """Under bubblewrap: a new file system in memory, always at the same place."""

    def __init__(self, readable: Sequence[str]) -> None:
        # Python itself may be installed under the folder that is about to be covered.
        self._covered = {
            path: os.open(path, os.O_PATH)
            for path in readable
            if bubblewrap.HOME in Path(path).parents
        }

    def make(self, allowance: Allowance) -> str:
        return bubblewrap.mount_home(self._covered, allowance.bytes, allowance.files)

    def is_overfull(self, home: str, allowance: Allowance) -> bool:
        """Never, since the file system has a size of its own. A write simply fails."""
        return False

    def remove(self, home: str) -> None:
        bubblewrap.unmount(home)


class DiskHomes:
    """In the other tiers: a new folder on the real disk."""

    def __init__(self, temporary_folder: str) -> None:
        self._parent = os.path.realpath(temporary_folder)

    def make(self, allowance: Allowance) -> str:
        return tempfile.mkdtemp(prefix="fogbench-", dir=self._parent)

    def is_overfull(self, home: str, allowance: Allowance) -> bool:
        size = files = 0
        folders = [home]
        while folders and files <= allowance.files:
            try:
                with os.scandir(folders.pop()) as entries:
                    for entry in entries:
                        files += 1
                        size += entry.stat(follow_symlinks=False).st_size
                        folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
            except FileNotFoundError:
                continue
            except OSError:
                return True  # A folder that cannot be measured could hold anything.
        return size > allowance.bytes or files > allowance.files

    def remove(self, home: str) -> None:
        with suppress(RecursionError):
            shutil.rmtree(home, ignore_errors=True)
        if Path(home).exists():
            # The agent has made folders too deep or too private for Python.
            for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
                os.spawnvp(os.P_WAIT, command[0], [*command, home])
