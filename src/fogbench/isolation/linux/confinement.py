"""What the launcher, and then each of its forks, does to itself before an agent's code is run."""

import os
import signal
import socket
from typing import NamedTuple

from fogbench.isolation import limits
from fogbench.isolation.linux import landlock, seccomp, syscalls
from fogbench.isolation.process import Runtime
from fogbench.isolation.settings import BUBBLEWRAP, LANDLOCK

_UNTOUCHED_BYTES = 4096 * limits.MB
"""Threads' stacks and libraries' pools take far more address space than memory."""


class Confinement(NamedTuple):
    """What holds for all forks of one fork server."""

    tier: str
    runtime: Runtime
    readable: list[str]
    filter: seccomp.Filter | None
    temporary_folder: str


class Allowance(NamedTuple):
    """What one agent may hold, with its own files counted in."""

    memory_mb: int
    bytes: int
    files: int


def confine_launcher(
    confinement: Confinement, allowance: Allowance, supervisor: socket.socket
) -> None:
    """Sets the guards that all agents inherit, and sends the supervisor the filter's gate."""
    import resource

    os.setsid()
    syscalls.set_process_flag(syscalls.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    syscalls.set_process_flag(syscalls.SET_CHILD_SUBREAPER)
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
    gates = []
    if confinement.filter is not None:
        syscalls.give_up_privileges()
        gates.append(seccomp.load(confinement.filter))
    socket.send_fds(supervisor, [b"confined"], gates)
    for gate in gates:
        os.close(gate)


def confine_agent(confinement: Confinement, home: str) -> None:
    # The supervisor lets only this first call through, so the agent stays in this group.
    os.setpgid(0, 0)
    if confinement.tier != BUBBLEWRAP:  # There it ends with its namespace.
        syscalls.set_process_flag(syscalls.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    if confinement.tier == LANDLOCK:
        landlock.restrict(confinement.readable, home)
