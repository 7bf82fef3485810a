"""The strongest tier. Bubblewrap builds an empty machine around the fork server.

Starting bubblewrap and Python for each episode would cost more than playing it. So the server
process keeps one capability, which counts only inside, and uses it to give each sandbox its own
processes, and each episode its own files.
"""

import os
import shutil
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path

from fogbench.core.errors import WorkError
from fogbench.isolation.linux.syscalls import call
from fogbench.isolation.visible_files import DEVICES

HOME = Path("/tmp")
_NEW_MOUNTS, _NEW_PROCESSES = 0x20000, 0x20000000
_READ_ONLY, _NO_SETUID, _NO_DEVICES, _NO_PROGRAMS = 1, 2, 4, 8
_BIND, _RECURSIVE, _PRIVATE = 0x1000, 0x4000, 0x40000
_DETACH = 2
APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_APPARMOR_REMEDY = """
AppArmor restricts user namespaces here, and Ubuntu's own profile for bubblewrap also takes away \
the capability that Fogbench needs. To lift that for bubblewrap alone, for every user, run:
  echo 'abi <abi/4.0>, profile bwrap {} flags=(unconfined) {{ userns, }}' \
| sudo tee /etc/apparmor.d/bwrap
  sudo ln -sf /etc/apparmor.d/bwrap-userns-restrict /etc/apparmor.d/disable/
  sudo apparmor_parser -r /etc/apparmor.d/bwrap"""


def command(readable: Sequence[str]) -> list[str]:
    program = shutil.which("bwrap")
    if program is None:
        raise WorkError("bwrap is not installed. On Debian: sudo apt-get install bubblewrap")
    links = {"/dev/shm": str(HOME), "/dev/fd": "/proc/self/fd"}
    links |= {f"/dev/std{name}": f"fd/{fd}" for fd, name in enumerate(("in", "out", "err"))}
    return [
        program,
        *("--unshare-all", "--unshare-user", "--as-pid-1", "--hostname", "fogbench"),
        *("--cap-drop", "ALL", "--cap-add", "CAP_SYS_ADMIN"),
        *("--proc", "/proc", "--dir", str(HOME), "--chdir", "/"),
        *(word for path in readable for word in ("--ro-bind", path, path)),
        # `--dev` would nest a second user namespace, in which the capability is of no use.
        *(word for path in DEVICES for word in ("--dev-bind", path, path)),
        *(word for link, target in links.items() for word in ("--symlink", target, link)),
        *("--remount-ro", "/", "--"),
    ]


def remedy() -> str:
    """How to let bubblewrap work if AppArmor restricts it, as on Ubuntu 24.04, or nothing."""
    program = shutil.which("bwrap")
    try:
        is_restricted = APPARMOR_SWITCH.read_text().strip() == "1"
    except OSError:
        is_restricted = False
    return _APPARMOR_REMEDY.format(os.path.realpath(program)) if program and is_restricted else ""


def fork_in_new_namespace() -> int:
    """Like `os.fork`, but the child can see no other process, and takes its own with it."""
    own = os.open("/proc/self/ns/pid", os.O_RDONLY)
    try:
        call("unshare", _NEW_PROCESSES)
        if child := os.fork():
            call("setns", own, _NEW_PROCESSES)
        return child
    finally:
        os.close(own)


def take_own_mounts() -> None:
    """Keeps this process's mounts from all others, and shows it only its own processes."""
    call("unshare", _NEW_MOUNTS)
    _mount("none", "/", None, _RECURSIVE | _PRIVATE)
    _mount("proc", "/proc", "proc", _READ_ONLY | _NO_SETUID | _NO_DEVICES | _NO_PROGRAMS)


def open_process_numbering() -> int | None:
    """Opens the file that sets this namespace's last process number, if the kernel has it."""
    with suppress(OSError):
        _mount("proc", str(HOME), "proc", _NO_SETUID | _NO_DEVICES | _NO_PROGRAMS)
        try:
            numbering = os.open(HOME / "sys/kernel/ns_last_pid", os.O_WRONLY)
            os.pwrite(numbering, b"2", 0)
            return numbering
        finally:
            unmount(str(HOME))
    return None


def mount_home(covered: Sequence[str], size: int, files: int) -> None:
    """Mounts an empty file system in memory. `covered` holds what must stay visible under it."""
    handles = {path: os.open(path, os.O_PATH) for path in covered}
    limits = f"size={size},nr_inodes={files},mode=700"
    _mount("tmpfs", str(HOME), "tmpfs", _NO_SETUID | _NO_DEVICES, limits)
    for path, handle in handles.items():
        source = Path(f"/proc/self/fd/{handle}")
        Path(path).parent.mkdir(parents=True, exist_ok=True)
        (Path.mkdir if source.is_dir() else Path.touch)(Path(path))
        _mount(str(source), path, None, _BIND | _RECURSIVE)
        os.close(handle)


def unmount(path: str) -> None:
    call("umount2", os.fsencode(path), _DETACH)


def _mount(source: str, target: str, kind: str | None, flags: int, options: str = "") -> None:
    system = kind.encode() if kind else None
    call("mount", os.fsencode(source), os.fsencode(target), system, flags, options.encode())
