"""The launcher: a confined process that forks a fresh one for each of one agent's episodes.

Whatever all those episodes need is done once, here: the filter of system calls is loaded, and the
agent's source is compiled. The launcher runs no agent's code, and is outside the process group that
an agent can signal, so every fork starts from the same state.
"""

import faulthandler
import gc
import os
import pickle
import signal
import socket
import struct
import sys
import traceback
from collections.abc import Callable
from functools import partial
from typing import NoReturn

from fogbench.isolation.linux.confinement import (
    Allowance,
    Confinement,
    confine_agent,
    confine_launcher,
)
from fogbench.isolation.linux.syscalls import bare_fork
from fogbench.isolation.process import Command, PythonAgent

REPORT = struct.Struct("iq?")
"""The agent's wait status, its peak memory in bytes, and whether any of its processes are left."""
_TWO_FILES = struct.Struct("ii")


def run_launcher(
    confinement: Confinement, allowance: Allowance, home: str, supervisor: socket.socket
) -> NoReturn:
    """Starts the agent at each of the supervisor's orders, and reports its end."""
    try:
        confine_launcher(confinement, allowance, supervisor)
        own_end, space = supervisor.fileno(), socket.CMSG_SPACE(_TWO_FILES.size)
        # Each fork finds its channel to the referee under this number.
        channel = os.dup(0)
        play, greeting, fork = None, os.fsencode(home), bare_fork()
        while files := supervisor.recvmsg(1, space)[1]:
            new_channel, output = _TWO_FILES.unpack(files[0][2])
            if play is None:
                os.write(new_channel, greeting)
                with open(new_channel, "rb", closefd=False) as first_message:
                    play = _prepare(confinement, pickle.load(first_message), channel)
            agent = fork()
            if agent == 0:
                os.dup2(new_channel, channel, inheritable=False)
                os.dup2(output, 1)
                os.dup2(output, 2)
                for end in (new_channel, output, own_end):
                    os.close(end)
                confine_agent(confinement, home)
                os.write(channel, greeting)
                play()
                break
            if agent < 0:
                raise OSError("the machine can start no more processes")
            os.close(new_channel)
            os.close(output)
            _wait_for_all(agent, supervisor)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


def _prepare(
    confinement: Confinement, task: Command | PythonAgent, channel: int
) -> Callable[[], None]:
    """Returns what each fork is to do."""
    if isinstance(task, Command):
        return partial(_become, task, channel)
    from fogbench.isolation.python.child import Host

    host = Host(sys.modules[str(confinement.runtime.package)].SPEC, task.entrant)
    host.prepare(task.home)
    # The referee learns of a death by the channel's end, which a fork must not hold open.
    os.register_at_fork(after_in_child=partial(os.dup2, 0, channel))
    faulthandler.register(signal.SIGUSR2, channel, chain=True)
    requests = open(channel, "rb", closefd=False)  # noqa: SIM115
    gc.freeze()
    return partial(host.serve, partial(pickle.load, requests), channel)


def _become(command: Command, channel: int) -> None:
    """Runs the command, once the referee has put its files in place and sent its input."""
    referee = socket.socket(socket.AF_UNIX, socket.SOCK_STREAM, 0, channel)
    (incoming,) = socket.recv_fds(referee, 1, 1)[1]
    referee.detach()
    os.set_inheritable(incoming, False)
    if command.talks:
        os.dup2(incoming, 0)
        os.dup2(channel, 1)
    else:
        os.set_inheritable(channel, True)
    # Python ignores these, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    try:
        os.chdir(command.folder)
        os.execvpe(command.words[0], [*command.words], {**os.environ, **command.environment})
    except OSError as error:
        print(command.failed_to_start(error), file=sys.stderr)
        os._exit(127)


def _wait_for_all(agent: int, supervisor: socket.socket) -> None:
    """Collects the agent and every process that it started. Orphans come to the launcher."""
    process, status, usage = os.wait4(-1, 0)
    while process != agent:
        process, status, usage = os.wait4(-1, 0)
    peak = usage.ru_maxrss * 1024
    try:
        while True:
            if os.waitpid(-1, os.WNOHANG)[0] == 0:
                supervisor.send(REPORT.pack(status, peak, True))
                os.wait()
    except ChildProcessError:
        supervisor.send(REPORT.pack(status, peak, False))
