"""An agent's process where there is no safe fork: a fresh Python, in the plain tier."""

import faulthandler
import os
import pickle
import pkgutil
import subprocess
import sys
import tempfile
import threading
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from queue import Empty, Queue, SimpleQueue
from typing import Any

from fogbench.isolation import limits, visible_files
from fogbench.isolation.clock import TICK_SECONDS
from fogbench.isolation.meter import Reading, descendants, measure
from fogbench.isolation.process import Ending
from fogbench.isolation.settings import PLAIN

_WHERE = pickle.dumps(("where", None))


class SpawnedProcess:
    """Threads move the bytes, since Windows cannot wait on a pipe with a time limit."""

    def __init__(self, package: str, memory_mb: int) -> None:
        self._memory_cap = memory_mb * limits.MB
        self._folder = tempfile.TemporaryDirectory(prefix="fogbench-", ignore_cleanup_errors=True)
        self.home = self.home_from_outside = Path(self._folder.name).resolve()
        self._process = subprocess.Popen(
            [*visible_files.python_command(__name__, package), package],
            bufsize=0,
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            env=visible_files.environment(PLAIN),
            start_new_session=True,
        )
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._answers: Queue[bytes] = Queue(maxsize=100)
        self._output = limits.CappedOutput()
        _in_thread(self._write_requests)
        _in_thread(_pump, self._process.stdout, self._answers.put)
        self._printing = _in_thread(_pump, self._process.stderr, self._output.add)

    def send(self, request: bytes) -> None:
        self._requests.put(request)

    def receive(self) -> bytes | None:
        try:
            return self._answers.get(timeout=TICK_SECONDS)
        except Empty:
            return None if self._process.poll() is None else b""

    def pause(self) -> None:
        """Does nothing, since a process cannot be paused on every system."""

    def measure(self) -> Reading:
        return measure(self._process.pid, self._memory_cap, root_is_supervisor=False)

    def ask_where(self) -> None:
        self.send(_WHERE)

    def stop(self) -> Ending:
        _end_tree(self._process.pid)
        status = self._process.wait()
        self._requests.put(b"")
        self._printing.join(1)
        self._folder.cleanup()
        return Ending(status, None, self._output.text())

    def _write_requests(self) -> None:
        assert self._process.stdin is not None
        with suppress(OSError), self._process.stdin as pipe:
            for request in iter(self._requests.get, b""):
                while request:
                    request = request[pipe.write(request) :]


def main() -> None:
    """The agent's process. Its standard streams become those of an ordinary script."""
    from fogbench.isolation.child import serve

    incoming, answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    spec = pkgutil.resolve_name(f"{sys.argv[1]}:SPEC")
    requests: SimpleQueue[tuple[str, Any]] = SimpleQueue()

    def listen() -> None:
        try:
            while (request := pickle.load(incoming))[0] != "where":
                requests.put(request)
            faulthandler.dump_traceback(answers)
        finally:
            _end_tree(os.getpid())

    _in_thread(listen)
    serve(spec, requests.get, answers)


def _in_thread(function: Callable[..., None], *arguments: object) -> threading.Thread:
    thread = threading.Thread(target=function, args=arguments, daemon=True)
    thread.start()
    return thread


def _pump(pipe: Any, take: Callable[[bytes], None]) -> None:
    with pipe:
        while chunk := pipe.read(65_536):
            take(chunk)
    take(b"")


def _end_tree(root: int) -> None:
    # On Windows, any signal's number ends a process.
    for process in [*descendants(root), *([-root] if os.name == "posix" else []), root]:
        with suppress(OSError):
            os.kill(process, 9)
