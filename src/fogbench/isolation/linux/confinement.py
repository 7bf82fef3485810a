"""What the launcher, and then each of its forks, does to itself before an agent's code is run."""

import faulthandler
import os
import pickle
import signal
import socket
import sys
from functools import partial
from typing import NamedTuple

from fogbench.isolation import limits
from fogbench.isolation.linux import landlock, seccomp, syscalls
from fogbench.isolation.process import Command
from fogbench.isolation.settings import BUBBLEWRAP, LANDLOCK

_UNTOUCHED_BYTES = 4096 * limits.MB
"""Threads' stacks and libraries' pools take far more address space than memory."""


class Confinement(NamedTuple):
    """What holds for all forks of one fork server."""

    tier: str
    package: str | None
    """The world's, for Python agents. With None, each fork runs a command."""
    readable: list[str]
    filter: seccomp.Filter | None
    temporary_folder: str


class Allowance(NamedTuple):
    """What one agent may hold, with its own files counted in."""

    memory_mb: int
    bytes: int
    files: int


def confine_launcher(confinement: Confinement, supervisor: socket.socket) -> None:
    """Sets the guards that all agents inherit, and sends the supervisor the filter's gate."""
    import resource

    os.setsid()
    syscalls.set_process_flag(syscalls.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    syscalls.set_process_flag(syscalls.SET_CHILD_SUBREAPER)
    _set_limit(resource.RLIMIT_NOFILE, limits.OPEN_FILES)
    # Unlike 0, this also keeps a crash from the system's crash reporter.
    _set_limit(resource.RLIMIT_CORE, 1)
    gates = []
    if confinement.filter is not None:
        syscalls.give_up_privileges()
        gates.append(seccomp.load(confinement.filter))
    socket.send_fds(supervisor, [b"confined"], gates)
    for gate in gates:
        os.close(gate)


def confine_agent(confinement: Confinement, home: str, memory_mb: int, file_bytes: int) -> None:
    import resource

    # The supervisor lets only this first call through, so the agent stays in this group.
    os.setpgid(0, 0)
    # Memory in use is measured from outside. This only stops one enormous request.
    _set_limit(resource.RLIMIT_DATA, memory_mb * limits.MB + _UNTOUCHED_BYTES)
    _set_limit(resource.RLIMIT_FSIZE, file_bytes)
    if confinement.tier != BUBBLEWRAP:  # There it ends with its namespace.
        syscalls.set_process_flag(syscalls.SET_PARENT_DEATH_SIGNAL, signal.SIGKILL)
    if confinement.tier == LANDLOCK:
        landlock.restrict(confinement.readable, home)


def play(confinement: Confinement, home: str, channel: int) -> None:
    """Greets the referee with the folder for the agent's files, and then serves it."""
    os.set_inheritable(channel, False)
    os.write(channel, os.fsencode(home))
    with open(channel, "rb") as requests:
        if confinement.package is None:
            if requests.peek():
                _become(pickle.load(requests), channel)
            return
        from fogbench.isolation.child import serve

        # The referee learns of a death by the channel's end, which a fork must not hold open.
        os.register_at_fork(after_in_child=partial(os.dup2, 0, channel))
        faulthandler.register(signal.SIGUSR2, channel, chain=True)
        serve(sys.modules[confinement.package].SPEC, partial(pickle.load, requests), channel)


def _become(command: Command, channel: int) -> None:
    os.write(channel, b"\n")
    if command.talks:
        os.dup2(channel, 0)
        os.dup2(channel, 1)
    else:
        os.set_inheritable(channel, True)
    # Python ignores these, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.chdir(command.folder)
        os.execvpe(command.words[0], command.words, {**os.environ, **command.environment})
    except OSError as error:
        print(command.failed_to_start(error), file=sys.stderr)
        os._exit(127)


def _set_limit(limit: int, wanted: int) -> None:
    import resource

    highest = resource.getrlimit(limit)[1]
    value = wanted if highest == resource.RLIM_INFINITY else min(wanted, highest)
    resource.setrlimit(limit, (value, value))
