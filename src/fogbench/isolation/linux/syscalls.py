"""The system calls that Python 3.11 does not wrap."""

import ctypes
import os
import struct
from collections.abc import Callable
from functools import cache

SET_PARENT_DEATH_SIGNAL, SET_CHILD_SUBREAPER, SET_NO_NEW_PRIVILEGES = 1, 36, 38
_CAPABILITIES_VERSION = 0x20080522
_KCMP_BY_PROCESSOR = {"x86_64": 312, "aarch64": 272, "riscv64": 272, "ppc64le": 354, "s390x": 343}
_SAME_MEMORY = 1


@cache
def _libc() -> ctypes.CDLL:
    return ctypes.CDLL(None, use_errno=True)


def call(function: str, *arguments: int | bytes | None) -> int:
    """Calls the C library, and raises `OSError` if that fails."""
    words = [ctypes.c_long(value) if isinstance(value, int) else value for value in arguments]
    result: int = getattr(_libc(), function)(*words)
    if result == -1:
        number = ctypes.get_errno()
        raise OSError(number, f"{function}: {os.strerror(number)}")
    return result


def bare_fork() -> Callable[[], int]:
    """The C library's `fork`, for a process with one thread. It gives -1 for a failure.

    `os.fork` also renews the locks of `threading` and `logging`, which doubles its cost.
    """
    return ctypes.PyDLL(None).fork


def set_process_flag(flag: int, value: int = 1) -> None:
    call("prctl", flag, value, 0, 0, 0)


def give_up_privileges() -> None:
    """Drops every privilege permanently, even as root and even through `exec`."""
    set_process_flag(SET_NO_NEW_PRIVILEGES)
    call("capset", struct.pack("Ii", _CAPABILITIES_VERSION, 0), bytes(24))


def share_memory(one: int, other: int) -> bool:
    """Whether two processes have one address space. False where the kernel will not say."""
    try:
        kcmp = _KCMP_BY_PROCESSOR[os.uname().machine]
        return call("syscall", kcmp, one, other, _SAME_MEMORY, 0, 0) == 0
    except (KeyError, OSError):
        return False
