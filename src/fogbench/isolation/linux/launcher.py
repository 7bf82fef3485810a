"""The launcher: a confined process that forks a fresh one for each episode.

Loading the filter of system calls costs more than a short episode, so it is loaded once, here. The
launcher runs no agent's code, and is outside the process group that an agent can signal.
"""

import marshal
import os
import socket
import struct
import traceback
from typing import NoReturn

from fogbench.isolation.linux.confinement import Confinement, confine_agent, confine_launcher, play

REPORT = struct.Struct("iq?")
"""The agent's wait status, its peak memory in bytes, and whether any of its processes are left."""
_ORDER_BYTES = 8192
_TWO_FILES = struct.Struct("ii")


def run_launcher(confinement: Confinement, supervisor: socket.socket) -> NoReturn:
    """Starts an agent for each of the supervisor's orders, and reports its end."""
    try:
        confine_launcher(confinement, supervisor)
        space = socket.CMSG_SPACE(_TWO_FILES.size)
        while True:
            order, files, _, _ = supervisor.recvmsg(_ORDER_BYTES, space)
            if not order:
                break
            channel, output = _TWO_FILES.unpack(files[0][2])
            agent = os.fork()
            if agent == 0:
                os.close(supervisor.detach())
                os.dup2(output, 1)
                os.dup2(output, 2)
                os.close(output)
                home, memory_mb, file_bytes = marshal.loads(order)
                confine_agent(confinement, home, memory_mb, file_bytes)
                play(confinement, home, channel)
                break
            os.close(channel)
            os.close(output)
            _wait_for_all(agent, supervisor)
    except BaseException:
        traceback.print_exc()
    finally:
        os._exit(1)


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
