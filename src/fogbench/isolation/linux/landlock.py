"""The middle tier: the kernel's Landlock hides files, and needs no privilege or program."""

import os
import struct
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from fogbench.core.errors import WorkError
from fogbench.isolation.linux.syscalls import call
from fogbench.isolation.visible_files import DEVICES

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_ASK_VERSION = _PATH_BENEATH = 1
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_EVERYTHING = (1 << 15) - 1
_FOR_A_FILE = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
# The rest of /proc would show the referee's command line, and so perhaps its seed.
_ABOUT_THE_MACHINE = ("/proc/self", "/proc/cpuinfo", "/proc/meminfo", "/proc/stat")


def require() -> None:
    """Raises unless the kernel has Landlock 3 or later. Earlier ones let any file be truncated."""
    with suppress(OSError):
        if call("syscall", _CREATE_RULESET, None, 0, _ASK_VERSION) >= 3:
            return
    raise WorkError("it needs Linux 6.2 or later, with Landlock switched on.")


def restrict(readable: Sequence[str], home: str) -> None:
    """Denies this process and its children every file but those given."""
    rights = dict.fromkeys([*readable, *_ABOUT_THE_MACHINE], _EXECUTE | _READ_FILE | _READ_FOLDER)
    rights |= dict.fromkeys(DEVICES, _READ_FILE | _WRITE_FILE | _TRUNCATE)
    rights[home] = _EVERYTHING
    ruleset = call("syscall", _CREATE_RULESET, struct.pack("Q", _EVERYTHING), 8, 0)
    for path, allowed in rights.items():
        handle = os.open(path, os.O_PATH)
        allowed &= _EVERYTHING if Path(path).is_dir() else _FOR_A_FILE
        call("syscall", _ADD_RULE, ruleset, _PATH_BENEATH, struct.pack("=Qi", allowed, handle), 0)
        os.close(handle)
    call("syscall", _RESTRICT_SELF, ruleset, 0)
    os.close(ruleset)
