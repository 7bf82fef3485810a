"""An agent's process on Linux, in any tier: a fork of a fork server, under a supervisor."""

import atexit
import json
import os
import pickle
import select
import shutil
import signal
import socket
import struct
import subprocess
import tempfile
import threading
from contextlib import closing, suppress
from pathlib import Path

from fogbench.core.errors import WorkError
from fogbench.isolation import limits, visible_files
from fogbench.isolation.clock import TICK_SECONDS
from fogbench.isolation.linux import bubblewrap, landlock, seccomp
from fogbench.isolation.linux.confinement import Allowance, Sandbox
from fogbench.isolation.meter import Reading, measure, parent_of
from fogbench.isolation.process import Ending, SandboxLost
from fogbench.isolation.settings import BUBBLEWRAP, DEFAULT_MEMORY_MB, LANDLOCK, PLAIN

_PATIENCE_SECONDS = 120
_WITHOUT_WAITING = 0x40 | 0x4000
"""MSG_DONTWAIT and MSG_NOSIGNAL, which other systems lack."""
_CREDENTIALS = struct.Struct("iII")


class ForkServer:
    """The referee's handle on a fork server, which ends by itself when the referee does."""

    def __init__(self, tier: str, package: str | None) -> None:
        self.tier = tier
        readable = visible_files.readable_paths(package or "fogbench")
        command = visible_files.python_command(
            "fogbench.isolation.linux.fork_server", package or "fogbench"
        )
        if tier == BUBBLEWRAP:
            command = bubblewrap.command(readable) + command
        elif tier == LANDLOCK:
            landlock.require()
        rules = None if tier == PLAIN else seccomp.build_filter()
        sandbox = Sandbox(tier, package, readable, rules, tempfile.gettempdir())
        self._orders, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._orders.send(pickle.dumps(sandbox))
        self._errors, errors = socket.socketpair()
        with theirs, errors:
            # In its own session, so that Ctrl-C cannot end a supervisor before it has cleared up.
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=errors.fileno(),
                cwd="/",
                env=visible_files.environment(tier),
                start_new_session=True,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def order(self, allowance: Allowance, channel: socket.socket, control: socket.socket) -> None:
        with suppress(ConnectionError):  # The missing greeting will tell.
            ends = [channel.fileno(), control.fileno()]
            socket.send_fds(self._orders, [pickle.dumps(allowance)], ends)

    def last_error(self) -> str:
        """The last line that it or a supervisor wrote."""
        with suppress(OSError):
            return _last_line(self._errors.recv(1_000_000, socket.MSG_DONTWAIT).decode("latin-1"))
        return ""

    def close(self) -> None:
        self._orders.close()
        self._errors.close()
        try:
            self._process.wait(5)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


class ForkedProcess:
    def __init__(self, server: ForkServer, memory_mb: int, size: int = 0, files: int = 0) -> None:
        """`size` and `files` are those of the agent's own files."""
        self._server = server
        self._memory_cap = memory_mb * limits.MB
        self._unsent = b""
        self._paused = False
        self._channel, channel = socket.socketpair()
        self._control, control = socket.socketpair()
        # The kernel then says who greets, by the number that the process has out here.
        self._channel.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        with channel, control:
            # Each file may have a folder of its own.
            allowed = size + limits.WRITTEN_BYTES, 2 * files + limits.WRITTEN_FILES
            server.order(Allowance(memory_mb, *allowed), channel, control)
        try:
            self._await_greeting()
        except BaseException:
            self._hang_up()
            raise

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
            return self._channel.recv(65_536, _WITHOUT_WAITING if self._unsent else 0)
        except BlockingIOError:
            return None
        except ConnectionError:
            return b""

    def pause(self) -> None:
        self._paused = True
        self._signal_all(signal.SIGSTOP)

    def measure(self) -> Reading:
        return measure(self._supervisor, self._memory_cap, root_is_supervisor=True)

    def ask_where(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._agent, signal.SIGUSR2)
        self._resume()

    def stop(self) -> Ending:
        if ending := self._hang_up():
            return ending
        self._signal_all(signal.SIGKILL)
        if self._server.tier != BUBBLEWRAP:
            shutil.rmtree(self.home, ignore_errors=True)
        if self._server.tier == PLAIN:
            # Here nothing stops an agent from killing its supervisor.
            return Ending(None, None, "")
        raise SandboxLost(self._server.last_error())

    def _await_greeting(self) -> None:
        self._channel.settimeout(_PATIENCE_SECONDS)
        home = b""
        sender: list[tuple[int, int, bytes]] = []
        with suppress(OSError):
            home, sender, _, _ = self._channel.recvmsg(4096, socket.CMSG_SPACE(_CREDENTIALS.size))
        self._agent: int = _CREDENTIALS.unpack(sender[0][2])[0] if home else 0
        supervisor = parent_of(self._agent)
        if supervisor is None:
            ending = self._hang_up()
            raise SandboxLost(_last_line(ending.output) if ending else self._server.last_error())
        # The kernel's own time limit saves the call to `poll` that Python's would make.
        self._channel.setblocking(True)
        tick = struct.pack("ll", 0, int(TICK_SECONDS * 1e6))
        self._channel.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, tick)
        self._channel.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 0)
        self._supervisor = supervisor
        self.home = self.home_from_outside = Path(os.fsdecode(home))
        if self._server.tier == BUBBLEWRAP:
            self.home_from_outside = Path(f"/proc/{self._agent}/root{self.home}")

    def _resume(self) -> None:
        self._paused = False
        self._signal_all(signal.SIGCONT)

    def _signal_all(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._agent, number)

    def _hang_up(self) -> Ending | None:
        """Closes the control socket, so that the supervisor ends the agent and reports on it."""
        with self._channel, self._control, suppress(OSError, ValueError):
            self._control.settimeout(_PATIENCE_SECONDS)
            self._control.shutdown(socket.SHUT_WR)
            report = b"".join(iter(lambda: self._control.recv(65_536), b""))
            return Ending(*json.loads(report))
        return None


_servers: dict[tuple[int, str, str], ForkServer] = {}
_servers_lock = threading.Lock()


def fork_server_for(tier: str, package: str) -> ForkServer:
    """Returns this process's fork server, starting it when first needed or if it has died."""
    key = (os.getpid(), tier, package)
    with _servers_lock:
        if key in _servers and not _servers[key].alive:
            _servers.pop(key).close()
        if key not in _servers:
            _servers[key] = ForkServer(tier, package)
        return _servers[key]


@atexit.register
def close_fork_servers() -> None:
    """Ends this process's fork servers. Only then is their agents' CPU time counted as its own."""
    with _servers_lock:
        for key in [key for key in _servers if key[0] == os.getpid()]:
            _servers.pop(key).close()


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


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
