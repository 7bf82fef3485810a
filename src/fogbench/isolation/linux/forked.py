"""An agent's process on Linux, in any tier: a fresh fork, in a sandbox under a supervisor."""

import os
import pickle
import select
import shutil
import signal
import socket
import struct
from contextlib import closing, suppress
from pathlib import Path

from fogbench.core.errors import WorkError
from fogbench.isolation import limits
from fogbench.isolation.clock import TICK_SECONDS
from fogbench.isolation.linux.confinement import Allowance
from fogbench.isolation.linux.sandboxes import PATIENCE_SECONDS, ForkServer, last_line
from fogbench.isolation.linux.supervisor import FINISH, STOP, TAKE_OUTPUT
from fogbench.isolation.meter import Meter, Reading, killed_for_memory, parent_of
from fogbench.isolation.process import Command, Ending, SandboxLost
from fogbench.isolation.settings import BUBBLEWRAP, DEFAULT_MEMORY_MB, PLAIN

_WITHOUT_WAITING = 0x40 | 0x4000
"""MSG_DONTWAIT and MSG_NOSIGNAL, which other systems lack."""
_UNREAD_BYTES = 0x5411
"""SIOCOUTQ."""
_CREDENTIALS = struct.Struct("iII")
_TICK = struct.pack("ll", 0, int(TICK_SECONDS * 1e6))
_PATIENCE = struct.pack("ll", PATIENCE_SECONDS, 0)


class ForkedProcess:
    def __init__(self, server: ForkServer, memory_mb: int, size: int = 0, files: int = 0) -> None:
        """`size` and `files` are those of the agent's own files."""
        self._server = server
        self._memory_cap = memory_mb * limits.MB
        self._unsent = b""
        self._paused = self._died = False
        self._sandbox = server.sandbox()
        self._channel, channel = socket.socketpair()
        # The kernel then says who greets, by the number that the process has out here.
        self._channel.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        with channel:
            # Each file may have a folder of its own.
            allowed = size + limits.WRITTEN_BYTES, 2 * files + limits.WRITTEN_FILES
            self._sandbox.start_agent(Allowance(memory_mb, *allowed), channel)
        try:
            self._await_greeting()
        except BaseException:
            self._channel.close()
            self._sandbox.close()
            raise

    def run(self, command: Command | None) -> None:
        if command is not None:
            self.send(pickle.dumps(command))
            # Nothing more may be sent until Python has stopped reading.
            self._wait_at_most(_PATIENCE)
            try:
                self._channel.sendall(self._unsent)
                self._channel.recv(1)
            except OSError as error:
                raise SandboxLost(f"a program was not started: {error}.") from None
            self._unsent = b""
            self._wait_at_most(_TICK)

    def send(self, request: bytes) -> None:
        if self._paused:
            self._resume()
        try:
            self._unsent = request[self._channel.send(request, _WITHOUT_WAITING) :]
        except BlockingIOError:
            self._unsent = request
        except ConnectionError:
            self._unsent = b""

    def receive(self) -> bytes | None:
        if self._unsent:
            channel = select.poll()
            channel.register(self._channel, select.POLLIN | select.POLLOUT)
            channel.poll(TICK_SECONDS * 1000)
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
            changes.register(self._channel, select.EPOLLIN | select.EPOLLOUT | select.EPOLLET)
            for seconds in (0, TICK_SECONDS):
                if any(event != select.EPOLLOUT for _, event in changes.poll(seconds)):
                    return True
                if self._is_all_read():
                    return True
        return False

    def close_input(self) -> None:
        self._resume()
        with suppress(OSError):
            self._channel.shutdown(socket.SHUT_WR)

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
        with self._channel:
            try:
                ending = self._ask(STOP)
            except BaseException:
                self._sandbox.close()
                raise
        if ending.status is not None:
            self._server.idle.append(self._sandbox)
        self._check_the_machine(ending)
        return ending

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

    def _await_greeting(self) -> None:
        self._wait_at_most(_PATIENCE)
        home = b""
        sender: list[tuple[int, int, bytes]] = []
        with suppress(OSError):
            home, sender, _, _ = self._channel.recvmsg(4096, socket.CMSG_SPACE(_CREDENTIALS.size))
        self._agent: int = _CREDENTIALS.unpack(sender[0][2])[0] if home else 0
        sandbox = self._sandbox
        if not sandbox.helpers and (launcher := parent_of(self._agent)):
            sandbox.helpers = (parent_of(launcher) or launcher, launcher)
        if not (home and sandbox.helpers):
            ending = sandbox.ask(STOP)
            raise SandboxLost(last_line(ending.output) if ending else self._server.last_error())
        self._wait_at_most(_TICK)
        self._channel.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 0)
        self._meter = Meter(sandbox.helpers[0], self._memory_cap, sandbox.helpers)
        self.home = self.home_from_outside = Path(os.fsdecode(home))
        if self._server.tier == BUBBLEWRAP:
            self.home_from_outside = Path(f"/proc/{sandbox.helpers[1]}/root{self.home}")

    def _wait_at_most(self, limit: bytes) -> None:
        """The kernel's own time limit saves the call to `poll` that Python's would make."""
        self._channel.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, limit)

    def _is_all_read(self) -> bool:
        import fcntl

        if self._unsent:
            self.send(self._unsent)
        # While it wakes the writer, the kernel still counts one byte.
        (unread,) = struct.unpack("i", fcntl.ioctl(self._channel, _UNREAD_BYTES, bytes(4)))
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
        with closing(ForkServer(tier, None)) as server:
            ForkedProcess(server, DEFAULT_MEMORY_MB).stop()
    except SandboxLost as error:
        return error.cause
    except (WorkError, OSError) as error:
        return str(error)
    return None
