"""The referee's handles on its fork servers, and on the sandboxes that they keep ready."""

import atexit
import json
import os
import pickle
import socket
import subprocess
import tempfile
import threading
from contextlib import suppress
from pathlib import Path

from fogbench.isolation import visible_files
from fogbench.isolation.linux import bubblewrap, landlock, seccomp
from fogbench.isolation.linux.confinement import Allowance, Confinement
from fogbench.isolation.linux.supervisor import START
from fogbench.isolation.meter import killed_for_memory
from fogbench.isolation.process import Ending, Runtime
from fogbench.isolation.settings import BUBBLEWRAP, LANDLOCK, PLAIN
from fogbench.isolation.tools import search_settings

PATIENCE_SECONDS = 120
_MOST_IDLE = 20
"""Enough for a small class. Each holds several megabytes."""


class Sandbox:
    """A supervisor with its launcher. It serves one agent, and keeps nothing of an episode."""

    def __init__(self, control: socket.socket, purpose: object) -> None:
        self.purpose = purpose
        self._control = control
        control.settimeout(PATIENCE_SECONDS)
        self.helpers: tuple[int, ...] = ()
        """The supervisor's and the launcher's process numbers, once an agent has played."""
        self.home = self.home_from_outside = Path()
        self.killed_for_memory = killed_for_memory()

    def start_agent(self, channel: socket.socket) -> None:
        with suppress(OSError):  # The missing greeting will tell.
            socket.send_fds(self._control, [START], [channel.fileno()])

    def ask(self, request: bytes) -> Ending | None:
        """The supervisor's reply, or None if it is gone."""
        with suppress(OSError, ValueError):
            self._control.send(request, socket.MSG_NOSIGNAL)
            reply = b""
            while not reply.endswith(b"\n") and (chunk := self._control.recv(65_536)):
                reply += chunk
            return Ending(*json.loads(reply))
        return None

    def close(self) -> None:
        """Makes the supervisor end all its processes, and itself."""
        self._control.close()


class ForkServer:
    """The referee's handle on a fork server, which ends by itself when the referee does."""

    def __init__(self, tier: str, runtime: Runtime) -> None:
        self.tier = tier
        self.runs_commands = runtime.package is None
        self._idle: list[Sandbox] = []
        """The one that has been idle longest comes first."""
        self._lock = threading.Lock()
        package = runtime.package or "fogbench"
        readable = visible_files.readable_paths(package, runtime.tools)
        module = "fogbench.isolation.linux.fork_server"
        command = visible_files.python_command(module, package, runtime.has_libraries)
        if tier == BUBBLEWRAP:
            command = bubblewrap.command(readable) + command
        elif tier == LANDLOCK:
            landlock.require()
        rules = None if tier == PLAIN else seccomp.build_filter(tier == LANDLOCK)
        confinement = Confinement(tier, runtime, readable, rules, tempfile.gettempdir())
        self._orders, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._orders.send(pickle.dumps(confinement))
        self._errors, errors = socket.socketpair()
        with theirs, errors:
            # In its own session, so that Ctrl-C cannot end a supervisor before it has cleared up.
            self._process = subprocess.Popen(
                command,
                stdin=theirs.fileno(),
                stdout=subprocess.DEVNULL,
                stderr=errors.fileno(),
                cwd="/",
                env=visible_files.environment(tier, runtime.tools),
                start_new_session=True,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def take(self, purpose: object, allowance: Allowance) -> Sandbox:
        """An idle sandbox that was made for the same purpose, or else a new one."""
        purpose = purpose, allowance
        with self._lock:
            for sandbox in reversed(self._idle):
                if sandbox.purpose == purpose:
                    self._idle.remove(sandbox)
                    return sandbox
        control, theirs = socket.socketpair()
        with theirs, suppress(ConnectionError):  # The missing greeting will tell.
            socket.send_fds(self._orders, [pickle.dumps(allowance)], [theirs.fileno()])
        return Sandbox(control, purpose)

    def give_back(self, sandbox: Sandbox) -> None:
        with self._lock:
            self._idle.append(sandbox)
            if len(self._idle) > _MOST_IDLE:
                self._idle.pop(0).close()

    def last_error(self) -> str:
        """The last line that it or a supervisor wrote."""
        with suppress(OSError):
            return last_line(self._errors.recv(1_000_000, socket.MSG_DONTWAIT).decode("latin-1"))
        return ""

    def close(self) -> None:
        while self._idle:
            self._idle.pop().close()
        self._orders.close()
        self._errors.close()
        try:
            self._process.wait(5)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


_servers: dict[tuple[object, ...], ForkServer] = {}
_servers_lock = threading.Lock()


def fork_server_for(tier: str, runtime: Runtime) -> ForkServer:
    """Returns this process's fork server, starting it when first needed or if it has died."""
    key = (os.getpid(), tier, runtime, runtime.tools and search_settings())
    with _servers_lock:
        if key in _servers and not _servers[key].alive:
            _servers.pop(key).close()
        if key not in _servers:
            _servers[key] = ForkServer(tier, runtime)
        return _servers[key]


@atexit.register
def close_fork_servers() -> None:
    """Ends this process's fork servers. Only then is their agents' CPU time counted as its own."""
    with _servers_lock:
        for key in [key for key in _servers if key[0] == os.getpid()]:
            _servers.pop(key).close()


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
