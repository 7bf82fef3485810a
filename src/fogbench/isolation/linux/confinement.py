"""What a fork of the fork server does to itself before it runs an agent's code."""

import faulthandler
import os
import pickle
import pkgutil
import signal
import socket
from functools import partial
from pathlib import Path
from typing import NamedTuple

from fogbench.isolation import limits
from fogbench.isolation.linux import landlock, seccomp, syscalls
from fogbench.isolation.settings import LANDLOCK

_UNTOUCHED_BYTES = 4096 * limits.MB
"""Threads' stacks and libraries' pools take far more address space than memory."""


class Sandbox(NamedTuple):
    """What holds for all forks of one fork server."""

    tier: str
    package: str | None
    """The world's. None only tries whether the tier works."""
    readable: list[str]
    filter: seccomp.Filter | None
    temporary_folder: str


class Allowance(NamedTuple):
    """What one agent may hold, with its own files counted in."""

    memory_mb: int
    bytes: int
    files: int


def confine(sandbox: Sandbox, allowance: Allowance, home: Path, supervisor: socket.socket) -> None:
    import resource

    os.setsid()
    syscalls.set_process_flag(syscalls.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    for limit, wanted in {
        # Memory in use is measured from outside. This only stops one enormous request.
        resource.RLIMIT_DATA: allowance.memory_mb * limits.MB + _UNTOUCHED_BYTES,
        resource.RLIMIT_FSIZE: allowance.bytes,
        resource.RLIMIT_NOFILE: limits.OPEN_FILES,
        # Unlike 0, this also keeps a crash from the system's crash reporter.
        resource.RLIMIT_CORE: 1,
    }.items():
        highest = resource.getrlimit(limit)[1]
        value = wanted if highest == resource.RLIM_INFINITY else min(wanted, highest)
        resource.setrlimit(limit, (value, value))
    if sandbox.filter is not None:
        syscalls.give_up_privileges()
        if sandbox.tier == LANDLOCK:
            landlock.restrict(sandbox.readable, home)
        gate = seccomp.load(sandbox.filter)
        socket.send_fds(supervisor, [b"gate"], [gate])
        os.close(gate)
    supervisor.close()


def play(sandbox: Sandbox, home: Path, channel: int) -> None:
    """Greets the referee with the folder for the agent's files, and then serves it."""
    os.set_inheritable(channel, False)
    os.write(channel, os.fsencode(home))
    with open(channel, "rb") as requests:
        if sandbox.package is None:
            requests.read()
            return
        from fogbench.isolation.child import serve

        # The referee learns of a death by the channel's end, which a fork must not hold open.
        os.register_at_fork(after_in_child=partial(os.dup2, 0, channel))
        faulthandler.register(signal.SIGUSR2, channel, chain=True)
        spec = pkgutil.resolve_name(f"{sandbox.package}:SPEC")
        serve(spec, partial(pickle.load, requests), channel)
