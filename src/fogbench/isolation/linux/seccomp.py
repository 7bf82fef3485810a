"""The system calls that an agent may make, in both of the strong tiers.

Whatever is not listed fails as if the kernel lacked it, so a new kernel opens no new door. A few
calls stop at a gate, where the agent's supervisor decides.
"""

import ctypes
import errno
import struct
from contextlib import suppress
from functools import cache
from typing import NamedTuple

from fogbench.core.errors import WorkError
from fogbench.isolation.linux.syscalls import call

_ALLOWED = """
    read readv pread64 preadv preadv2 write writev pwrite64 pwritev pwritev2 lseek sendfile
    copy_file_range open openat creat close close_range dup dup2 dup3 pipe pipe2 flock fsync
    fdatasync ftruncate truncate fadvise64 readahead umask stat lstat fstat newfstatat statx statfs
    fstatfs access faccessat faccessat2 readlink readlinkat getdents getdents64 getcwd chdir fchdir
    mkdir mkdirat rmdir unlink unlinkat rename renameat renameat2 link linkat symlink symlinkat

    brk mmap munmap mremap mprotect madvise msync mincore membarrier get_mempolicy

    poll ppoll select pselect6 epoll_create epoll_create1 epoll_ctl epoll_wait epoll_pwait eventfd2
    sendto recvfrom sendmsg recvmsg shutdown getsockname getpeername getsockopt

    execve exit exit_group wait4 waitid futex set_robust_list set_tid_address rseq arch_prctl
    sched_yield sched_getaffinity sched_getparam sched_getscheduler sched_get_priority_min
    sched_get_priority_max getpriority getcpu getrlimit setrlimit getrusage times

    rt_sigaction rt_sigprocmask rt_sigreturn rt_sigpending rt_sigsuspend rt_sigtimedwait
    sigaltstack restart_syscall pause alarm getitimer setitimer

    clock_gettime clock_getres clock_nanosleep nanosleep gettimeofday time getrandom uname sysinfo
    getpid getppid gettid getpgrp getpgid getsid getuid geteuid getresuid getgid getegid getresgid
    getgroups
"""
_REFUSED = "socket connect bind ptrace process_vm_readv process_vm_writev mount unshare"
_IGNORED = "setsid chmod fchmod fchmodat utime utimes utimensat setresuid setresgid"
"""Libraries expect these to work. All of an agent's processes must stay in one group, to be paused
and ended as one, and Landlock does not guard a file's mode or times. `make` sets its user to the
one that it has."""
_WITHOUT_ATTRIBUTES = "getxattr lgetxattr fgetxattr listxattr llistxattr flistxattr"
_LANDLOCK = "landlock_create_ruleset landlock_add_rule landlock_restrict_self"
"""Each agent's process adds its own rules in that tier. They can only take rights away."""
CREATES, REGROUPS = "clone fork vfork", "setpgid"
AIMED = "kill tkill tgkill prlimit64 sched_setaffinity"
"""Their first argument is a process, or 0 for the caller's own."""

_NEW_NAMESPACES = 0x7E020000
_COMMANDS = {
    # Duplicating, flags and locks; not the owner, who would be sent signals.
    "fcntl": (1, (0, 1, 2, 3, 4, 5, 6, 7, 36, 37, 38, 1030)),
    # FIONREAD, FIONBIO, FIONCLEX and FIOCLEX.
    "ioctl": (1, (0x541B, 0x5421, 0x5450, 0x5451)),
    # The signal at a parent's death, and a thread's name.
    "prctl": (0, (1, 15, 16)),
}
_SET_FILTER, _WITH_GATE = 1, 8
_RECEIVE_CALL, _SEND_VERDICT, _LET_THROUGH = 0xC0502100, 0xC0182101, 1


class Filter(NamedTuple):
    program: bytes
    load_call: int
    kinds: dict[int, str]
    """`CREATES`, `REGROUPS` or `AIMED`, by the number of each call that stops at the gate."""


class HeldCall(NamedTuple):
    id: int
    kind: str
    caller: int
    target: int
    """The process or group, for a call that is aimed at one."""


@cache
def build_filter(with_landlock: bool) -> Filter:
    """Compiles the filter. The referee does this, since a sandbox cannot find libseccomp."""
    try:
        import pyseccomp as seccomp
    except (ImportError, RuntimeError, OSError):
        raise WorkError(
            "libseccomp is missing. On Debian: sudo apt-get install libseccomp2"
        ) from None
    import socket
    import tempfile

    def number(name: str) -> int:
        return int(seccomp.resolve_syscall(seccomp.Arch.NATIVE, name))

    def rule(action: int, names: str, *conditions: object) -> None:
        for name in names.split():
            # Each processor lacks some of them.
            if number(name) >= 0:
                rules.add_rule(action, name, *conditions)

    rules = seccomp.SyscallFilter(seccomp.ERRNO(errno.ENOSYS))
    rule(seccomp.ALLOW, _ALLOWED + (_LANDLOCK if with_landlock else ""))
    rule(seccomp.ERRNO(errno.EPERM), _REFUSED)
    rule(seccomp.ERRNO(0), _IGNORED)
    rule(seccomp.ERRNO(errno.ENOTSUP), _WITHOUT_ATTRIBUTES)
    for name, (position, commands) in _COMMANDS.items():
        for command in commands:
            rule(seccomp.ALLOW, name, seccomp.Arg(position, seccomp.EQ, command))
    # Either end of a datagram pair could still send to any socket that has a path.
    for kind in (socket.SOCK_STREAM, socket.SOCK_SEQPACKET):
        rule(seccomp.ALLOW, "socketpair", seccomp.Arg(1, seccomp.MASKED_EQ, 0xF, kind))
    rule(seccomp.ALLOW, AIMED, seccomp.Arg(0, seccomp.EQ, 0))
    rule(seccomp.NOTIFY, AIMED, seccomp.Arg(0, seccomp.NE, 0))
    rule(seccomp.NOTIFY, "fork vfork setpgid")
    rule(seccomp.NOTIFY, "clone", seccomp.Arg(0, seccomp.MASKED_EQ, _NEW_NAMESPACES, 0))
    kinds = {number(name): some for some in (CREATES, REGROUPS, AIMED) for name in some.split()}
    with tempfile.TemporaryFile() as file:
        rules.export_bpf(file)
        file.seek(0)
        return Filter(file.read(), number("seccomp"), kinds)


def load(rules: Filter) -> int:
    """Binds this process and its children. Returns the gate, which the agent must not keep."""
    program = ctypes.create_string_buffer(rules.program)
    header = struct.pack("HP", len(rules.program) // 8, ctypes.addressof(program))
    return call("syscall", rules.load_call, _SET_FILTER, _WITH_GATE, header)


def next_call(gate: int, rules: Filter) -> HeldCall | None:
    """Reads the next system call that awaits a decision. None if its thread was interrupted."""
    import fcntl

    try:
        notice = fcntl.ioctl(gate, _RECEIVE_CALL, bytes(80))
    except OSError:
        return None
    call_id, caller, number, first_argument = struct.unpack_from("=QI4xi12xQ", notice)
    return HeldCall(call_id, rules.kinds[number], caller, ctypes.c_int32(first_argument).value)


def decide(gate: int, held: HeldCall, error: int | None) -> None:
    """Lets the call through for None, or else skips it with this error number. 0 is success."""
    import fcntl

    verdict = struct.pack("=QqiI", held.id, 0, -(error or 0), _LET_THROUGH if error is None else 0)
    with suppress(OSError):
        fcntl.ioctl(gate, _SEND_VERDICT, verdict)
