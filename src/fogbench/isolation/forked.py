"""An agent's process on Linux, in any tier: a fork of a warm process, under a keeper."""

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
from fogbench.isolation import bubblewrap, installation, landlock, limits, seccomp
from fogbench.isolation.clock import TICK_SECONDS
from fogbench.isolation.confinement import Allowance, Sandbox
from fogbench.isolation.meter import Reading, measure, parent_of
from fogbench.isolation.process import Ending, SandboxLost
from fogbench.isolation.settings import BUBBLEWRAP, DEFAULT_MEMORY_MB, LANDLOCK, PLAIN

_PATIENCE_SECONDS = 120
_WITHOUT_WAITING = 0x40 | 0x4000
"""MSG_DONTWAIT and MSG_NOSIGNAL, which other systems lack."""
_CREDENTIALS = struct.Struct("iII")


class WarmProcess:
    """The referee's handle on one. It ends by itself when the referee does."""

    def __init__(self, tier: str, package: str | None) -> None:
        self.tier = tier
        readable = installation.readable_paths(package or "fogbench")
        command = installation.python_command("fogbench.isolation.warm", package or "fogbench")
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
            # In its own session, so that Ctrl-C cannot end a keeper before it has cleared up.
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=errors.fileno(),
                cwd="/",
                env=installation.environment(tier),
                start_new_session=True,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def order(self, allowance: Allowance, channel: socket.socket, lifeline: socket.socket) -> None:
        with suppress(ConnectionError):  # The missing greeting will tell.
            ends = [channel.fileno(), lifeline.fileno()]
            socket.send_fds(self._orders, [pickle.dumps(allowance)], ends)

    def complaint(self) -> str:
        """The last line that it or a keeper wrote."""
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
    def __init__(self, warm: WarmProcess, memory_mb: int, size: int = 0, files: int = 0) -> None:
        """`size` and `files` are those of the agent's own files."""
        self._warm = warm
        self._memory_cap = memory_mb * limits.MB
        self._unsent = b""
        self._paused = False
        self._channel, channel = socket.socketpair()
        self._lifeline, lifeline = socket.socketpair()
        # The kernel then says who greets, by the number that the process has out here.
        self._channel.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 1)
        with channel, lifeline:
            # Each file may have a folder of its own.
            allowed = size + limits.WRITTEN_BYTES, 2 * files + limits.WRITTEN_FILES
            warm.order(Allowance(memory_mb, *allowed), channel, lifeline)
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
        return measure(self._keeper, self._memory_cap, root_is_keeper=True)

    def ask_where(self) -> None:
        with suppress(ProcessLookupError):
            os.kill(self._agent, signal.SIGUSR2)
        self._resume()

    def stop(self) -> Ending:
        if ending := self._hang_up():
            return ending
        self._signal_all(signal.SIGKILL)
        if self._warm.tier != BUBBLEWRAP:
            shutil.rmtree(self.home, ignore_errors=True)
        if self._warm.tier == PLAIN:
            # Here nothing stops an agent from killing its keeper.
            return Ending(None, None, "")
        raise SandboxLost(self._warm.complaint())

    def _await_greeting(self) -> None:
        self._channel.settimeout(_PATIENCE_SECONDS)
        home = b""
        sender: list[tuple[int, int, bytes]] = []
        with suppress(OSError):
            home, sender, _, _ = self._channel.recvmsg(4096, socket.CMSG_SPACE(_CREDENTIALS.size))
        self._agent: int = _CREDENTIALS.unpack(sender[0][2])[0] if home else 0
        keeper = parent_of(self._agent)
        if keeper is None:
            ending = self._hang_up()
            raise SandboxLost(_last_line(ending.output) if ending else self._warm.complaint())
        # The kernel's own time limit saves the call to `poll` that Python's would make.
        self._channel.setblocking(True)
        tick = struct.pack("ll", 0, int(TICK_SECONDS * 1e6))
        self._channel.setsockopt(socket.SOL_SOCKET, socket.SO_RCVTIMEO, tick)
        self._channel.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, 0)
        self._keeper = keeper
        self.home = self.home_from_outside = Path(os.fsdecode(home))
        if self._warm.tier == BUBBLEWRAP:
            self.home_from_outside = Path(f"/proc/{self._agent}/root{self.home}")

    def _resume(self) -> None:
        self._paused = False
        self._signal_all(signal.SIGCONT)

    def _signal_all(self, number: int) -> None:
        with suppress(ProcessLookupError, PermissionError):
            os.killpg(self._agent, number)

    def _hang_up(self) -> Ending | None:
        """The keeper answers by ending the agent, and then reports."""
        with self._channel, self._lifeline, suppress(OSError, ValueError):
            self._lifeline.settimeout(_PATIENCE_SECONDS)
            self._lifeline.shutdown(socket.SHUT_WR)
            report = b"".join(iter(lambda: self._lifeline.recv(65_536), b""))
            return Ending(*json.loads(report))
        return None


_warm: dict[tuple[int, str, str], WarmProcess] = {}
_warm_lock = threading.Lock()


def warm_process(tier: str, package: str) -> WarmProcess:
    """This process's own, started when it is first needed and again if it has died."""
    key = (os.getpid(), tier, package)
    with _warm_lock:
        if key in _warm and not _warm[key].alive:
            _warm.pop(key).close()
        if key not in _warm:
            _warm[key] = WarmProcess(tier, package)
        return _warm[key]


@atexit.register
def close_warm_processes() -> None:
    """Only then does the system book their agents' CPU time to this process."""
    with _warm_lock:
        for key in [key for key in _warm if key[0] == os.getpid()]:
            _warm.pop(key).close()


def try_tier(tier: str) -> str | None:
    """Confines a process as an agent's would be, and returns what went wrong."""
    try:
        with closing(WarmProcess(tier, None)) as warm:
            ForkedProcess(warm, DEFAULT_MEMORY_MB).stop()
    except SandboxLost as error:
        return error.cause
    except (WorkError, OSError) as error:
        return str(error)
    return None


def _last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
