"""The referee's handles on its fork servers, and on the sandboxes that they keep ready."""

import atexit
import json
import marshal
import os
import pickle
import socket
import subprocess
import tempfile
import threading
from collections.abc import Sequence
from contextlib import suppress

from fogbench.isolation import visible_files
from fogbench.isolation.linux import bubblewrap, landlock, seccomp
from fogbench.isolation.linux.confinement import Allowance, Confinement
from fogbench.isolation.meter import killed_for_memory
from fogbench.isolation.process import Ending
from fogbench.isolation.settings import BUBBLEWRAP, LANDLOCK, PLAIN
from fogbench.isolation.tools import search_settings

PATIENCE_SECONDS = 120


class Sandbox:
    """A supervisor with its launcher. It holds one agent at a time, and keeps nothing of it."""

    def __init__(self, control: socket.socket) -> None:
        self._control = control
        control.settimeout(PATIENCE_SECONDS)
        self.helpers: tuple[int, ...] = ()
        """The supervisor's and the launcher's process numbers, once an agent has played."""
        self.killed_for_memory = killed_for_memory()

    def start_agent(self, allowance: Allowance, channel: socket.socket) -> None:
        with suppress(OSError):  # The missing greeting will tell.
            socket.send_fds(self._control, [marshal.dumps(tuple(allowance))], [channel.fileno()])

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

    def __init__(self, tier: str, package: str | None, tools: Sequence[str] = ()) -> None:
        self.tier = tier
        self.idle: list[Sandbox] = []
        readable = visible_files.readable_paths(package or "fogbench", tools)
        command = visible_files.python_command(
            "fogbench.isolation.linux.fork_server", package or "fogbench"
        )
        if tier == BUBBLEWRAP:
            command = bubblewrap.command(readable) + command
        elif tier == LANDLOCK:
            landlock.require()
        rules = None if tier == PLAIN else seccomp.build_filter(tier == LANDLOCK)
        confinement = Confinement(tier, package, readable, rules, tempfile.gettempdir())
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
                env=visible_files.environment(tier, tools),
                start_new_session=True,
            )

    @property
    def alive(self) -> bool:
        return self._process.poll() is None

    def sandbox(self) -> Sandbox:
        """An idle sandbox, or else a new one."""
        with suppress(IndexError):
            return self.idle.pop()
        control, theirs = socket.socketpair()
        with theirs, suppress(ConnectionError):  # The missing greeting will tell.
            socket.send_fds(self._orders, [b"sandbox"], [theirs.fileno()])
        return Sandbox(control)

    def last_error(self) -> str:
        """The last line that it or a supervisor wrote."""
        with suppress(OSError):
            return last_line(self._errors.recv(1_000_000, socket.MSG_DONTWAIT).decode("latin-1"))
        return ""

    def close(self) -> None:
        while self.idle:
            self.idle.pop().close()
        self._orders.close()
        self._errors.close()
        try:
            self._process.wait(5)
        except subprocess.TimeoutExpired:
            self._process.kill()
            self._process.wait()


_servers: dict[tuple[object, ...], ForkServer] = {}
_servers_lock = threading.Lock()


def fork_server_for(tier: str, package: str | None, tools: tuple[str, ...]) -> ForkServer:
    """Returns this process's fork server, starting it when first needed or if it has died."""
    key = (os.getpid(), tier, package, tools, tools and search_settings())
    with _servers_lock:
        if key in _servers and not _servers[key].alive:
            _servers.pop(key).close()
        if key not in _servers:
            _servers[key] = ForkServer(tier, package, tools)
        return _servers[key]


@atexit.register
def close_fork_servers() -> None:
    """Ends this process's fork servers. Only then is their agents' CPU time counted as its own."""
    with _servers_lock:
        for key in [key for key in _servers if key[0] == os.getpid()]:
            _servers.pop(key).close()


def last_line(text: str) -> str:
    return text.strip().rpartition("\n")[2]
