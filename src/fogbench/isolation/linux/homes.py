"""The one folder that an agent can write to. Each episode gets a new one, at the same path."""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from fogbench.isolation.linux import bubblewrap
from fogbench.isolation.linux.confinement import Allowance


class MemoryHome:
    """Under bubblewrap: a new file system in memory."""

    def __init__(self, readable: Sequence[str], allowance: Allowance) -> None:
        self.path = str(bubblewrap.HOME)
        self._allowance = allowance
        # Python itself may be installed under the folder that is about to be covered.
        self._covered = [path for path in readable if path.startswith(f"{self.path}/")]

    def make(self) -> None:
        bubblewrap.mount_home(self._covered, self._allowance.bytes, self._allowance.files)

    def is_overfull(self) -> bool:
        """Never, since the file system has a size of its own. A write simply fails."""
        return False

    def remove(self) -> None:
        bubblewrap.unmount(self.path)


class DiskHome:
    """In the other tiers: a new folder on the real disk."""

    def __init__(self, temporary_folder: str, allowance: Allowance) -> None:
        self.path = str(Path(temporary_folder, f"fogbench-{os.urandom(8).hex()}").resolve())
        self._allowance = allowance

    def make(self) -> None:
        Path(self.path).mkdir(0o700)

    def is_overfull(self) -> bool:
        allowance = self._allowance
        size = files = 0
        folders = [self.path]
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

    def remove(self) -> None:
        with suppress(RecursionError):
            shutil.rmtree(self.path, ignore_errors=True)
        if Path(self.path).exists():
            # The agent has made folders too deep or too private for Python.
            for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
                os.spawnvp(os.P_WAIT, command[0], [*command, self.path])
