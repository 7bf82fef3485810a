"""An agent's process on Linux, in any tier: a fresh fork, in a sandbox under a supervisor."""

import os
import pickle
import select
import shutil
import signal
import socket
import struct
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

from fogbench.core.errors import WorkError
from fogbench.isolation import limits
from fogbench.isolation.clock import TICK_SECONDS
from fogbench.isolation.linux import bubblewrap
from fogbench.isolation.linux.confinement import Allowance
from fogbench.isolation.linux.sandboxes import (
    PATIENCE_SECONDS,
    ForkServer,
    fork_server_for,
    last_line,
)
from fogbench.isolation.linux.supervisor import FINISH, STOP, TAKE_OUTPUT
from fogbench.isolation.meter import Meter, Reading, killed_for_memory, parent_of
from fogbench.isolation.process import (
    FOR_COMMANDS,
    Command,
    Ending,
    PythonAgent,
    SandboxLost,
)
from fogbench.isolation.settings import BUBBLEWRAP, DEFAULT_MEMORY_MB, PLAIN

_WITHOUT_WAITING = 0x40 | 0x4000
"""MSG_DONTWAIT and MSG_NOSIGNAL, which other systems lack."""
_UNREAD_BYTES = 0x5411
"""SIOCOUTQ."""
_CREDENTIALS = struct.Struct("iII")
_TICK = struct.pack("ll", 0, int(TICK_SECONDS * 1e6))
_PATIENCE = struct.pack("ll", PATIENCE_SECONDS, 0)


class ForkedProcess:
    def __init__(
        self, server: ForkServer, purpose: object, memory_mb: int, size: int = 0, files: int = 0
    ) -> None:
        """`size` and `files` are those of the agent's own files."""
        self._server = server
        self._memory_cap = memory_mb * limits.MB
        self._unsent = b""
        self._paused = self._died = False
        # Each file may have a folder of its own.
        allowed = size + limits.WRITTEN_BYTES, 2 * files + limits.WRITTEN_FILES
        self._sandbox = sandbox = server.take(purpose, Allowance(memory_mb, *allowed))
        self._channel, channel = socket.socketpair()
        self._input = self._channel
        # The kernel then says who greets, by the number that the process has out here.
        self._channel.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        self._wait_at_most(_PATIENCE)
        with channel:
            sandbox.start_agent(channel)
        greeter, home = self._await_greeting()
        # In a new sandbox the launcher greets first, to be told its task.
        self._agent = greeter if sandbox.helpers else 0
        if not sandbox.helpers:
            sandbox.helpers = (parent_of(greeter) or greeter, greeter)
            sandbox.home = sandbox.home_from_outside = Path(os.fsdecode(home))
            if server.tier == BUBBLEWRAP:
                sandbox.home_from_outside = Path(f"/proc/{greeter}/root{sandbox.home}")
        self.home, self.home_from_outside = sandbox.home, sandbox.home_from_outside
        self._meter = Meter(sandbox.helpers[0], self._memory_cap, sandbox.helpers)

    def run(self, task: Callable[[], Command | PythonAgent]) -> None:
        if not self._agent:
            with suppress(OSError):  # The missing greeting will tell.
                self._channel.sendall(pickle.dumps(task()), socket.MSG_NOSIGNAL)
            self._agent, _ = self._await_greeting()
        self._wait_at_most(_TICK)
        self._channel.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 0)
        if self._server.runs_commands:
            # A program's input is a socket of its own, as Node makes its output non-blocking.
            self._input, theirs = socket.socketpair()
            with theirs, suppress(ConnectionError):
                socket.send_fds(self._channel, [b"\n"], [theirs.fileno()], socket.MSG_NOSIGNAL)

    def send(self, request: bytes) -> None:
        if self._paused:
            self._resume()
        try:
            self._unsent = request[self._input.send(request, _WITHOUT_WAITING) :]
        except BlockingIOError:
            self._unsent = request
        except ConnectionError:
            self._unsent = b""

    def receive(self) -> bytes | None:
        if self._unsent:
            ends = select.poll()
            ends.register(self._channel, select.POLLIN)
            ends.register(self._input, select.POLLIN | select.POLLOUT)
            ends.poll(TICK_SECONDS * 1000)
            self.send(self._unsent)
        try:
            if chunk := self._channel.recv(65_536, _WITHOUT_WAITING if self._unsent else 0):
                return chunk
        except BlockingIOError:
            return None
        except ConnectionError:
            pass
        self._died = True
        return b""

    def has_read_all(self) -> bool:
        if self._is_all_read():
            return True
        with select.epoll() as changes:
            # Each read at the other end is a new edge. The first poll takes the present state.
            changes.register(self._input, select.EPOLLOUT | select.EPOLLET)
            changes.register(self._channel, select.EPOLLIN)
            for seconds in (0, TICK_SECONDS):
                if any(event != select.EPOLLOUT for _, event in changes.poll(seconds)):
                    return True
                if self._is_all_read():
                    return True
        return False

    def has_ended(self) -> bool:
        hang_ups = select.poll()
        for end in (self._input, self._channel):
            hang_ups.register(end, select.POLLHUP)
        return bool(hang_ups.poll(0))

    def close_input(self) -> None:
        self._resume()
        with suppress(OSError):
            self._input.shutdown(socket.SHUT_WR)

    def pause(self) -> None:
        self._paused = True
        self._signal_all(signal.SIGSTOP)

    def measure(self) -> Reading:
        return self._meter.read()

    def ask_where(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._agent, signal.SIGUSR2)
        self._resume()

    def take_output(self) -> str:
        return self._ask(TAKE_OUTPUT).output

    def finish(self) -> Ending:
        ending = self._ask(FINISH)
        self._check_the_machine(ending)
        return ending

    def stop(self) -> Ending:
        if not self._agent or self._channel.fileno() < 0:
            self._abandon()
            return Ending(None, None, "")
        try:
            ending = self._ask(STOP)
        except BaseException:
            self._abandon()
            raise
        self._channel.close()
        self._input.close()
        if ending.status is not None:
            self._server.give_back(self._sandbox)
        self._check_the_machine(ending)
        return ending

    def _abandon(self) -> None:
        self._channel.close()
        self._input.close()
        self._sandbox.close()

    def _ask(self, request: bytes) -> Ending:
        if ending := self._sandbox.ask(request):
            return ending
        self._sandbox.close()
        self._signal_all(signal.SIGKILL)
        if self._server.tier != BUBBLEWRAP:
            shutil.rmtree(self.home, ignore_errors=True)
        if self._server.tier == PLAIN:
            # Here nothing stops an agent from killing its supervisor.
            return Ending(None, None, "")
        raise SandboxLost(self._server.last_error())

    def _check_the_machine(self, ending: Ending) -> None:
        """Raises if the kernel ended an agent that was within its limit, for want of memory."""
        if self._died and ending.status == -signal.SIGKILL and not ending.excess:
            sandbox, before = self._sandbox, self._sandbox.killed_for_memory
            sandbox.killed_for_memory = killed_for_memory()
            if sandbox.killed_for_memory > before and ending.peak_memory <= self._memory_cap:
                raise SandboxLost("the machine ran out of memory. Lower --jobs or --memory.")

    def _await_greeting(self) -> tuple[int, bytes]:
        """Returns the process that greets, and the path of its home."""
        try:
            with suppress(OSError):
                space = socket.CMSG_SPACE(_CREDENTIALS.size)
                home, sender, _, _ = self._channel.recvmsg(4096, space)
                if home:
                    return _CREDENTIALS.unpack(sender[0][2])[0], home
                if ending := self._sandbox.ask(STOP):
                    raise SandboxLost(last_line(ending.output))
            raise SandboxLost(self._server.last_error())
        except BaseException:
            self._abandon()
            raise

    def _wait_at_most(self, limit: bytes) -> None:
        """The kernel's own time limit saves the call to `poll` that Python's would make."""
        self._channel.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, limit)

    def _is_all_read(self) -> bool:
        import fcntl

        if self._unsent:
            self.send(self._unsent)
        # While it wakes the writer, the kernel still counts one byte.
        (unread,) = struct.unpack("i", fcntl.ioctl(self._input, _UNREAD_BYTES, bytes(4)))
        return not self._unsent and unread <= 1

    def _resume(self) -> None:
        self._paused = False
        self._signal_all(signal.SIGCONT)

    def _signal_all(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._agent, number)


def try_tier(tier: str) -> str | None:
    """Confines a process as an agent's would be, and returns what went wrong."""
    try:
        process = ForkedProcess(fork_server_for(tier, FOR_COMMANDS), None, DEFAULT_MEMORY_MB)
        process.run(lambda: Command(["true"], "/", {}, talks=False))
        process.stop()
    except SandboxLost as error:
        return error.cause + (bubblewrap.remedy() if tier == BUBBLEWRAP else "")
    except (WorkError, OSError) as error:
        return str(error)
    return None
