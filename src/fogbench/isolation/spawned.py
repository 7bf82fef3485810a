"""An agent's process where there is no safe fork: a fresh Python, in the plain tier."""

import faulthandler
import os
import pickle
import pkgutil
import shutil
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
from fogbench.isolation.meter import Meter, Reading, descendants
from fogbench.isolation.process import Command, Ending, PythonAgent, Runtime, SandboxLost
from fogbench.isolation.settings import PLAIN

_WHERE = pickle.dumps(("where", None))


class SpawnedProcess:
    """Threads move the bytes, since Windows cannot wait on a pipe with a time limit."""

    def __init__(self, runtime: Runtime, memory_mb: int) -> None:
        self._package = runtime.package
        self._environment = visible_files.environment(PLAIN, runtime.tools)
        self._memory_cap = memory_mb * limits.MB
        self._folder = tempfile.TemporaryDirectory(prefix="fogbench-", ignore_cleanup_errors=True)
        self.home = self.home_from_outside = Path(self._folder.name).resolve()
        self._requests: SimpleQueue[bytes] = SimpleQueue()
        self._answers: Queue[bytes] = Queue(maxsize=100)
        self._output = limits.CappedOutput()
        self._process: subprocess.Popen[bytes] | None = None

    def run(self, task: Callable[[], Command | PythonAgent]) -> None:
        command = task()
        if isinstance(command, PythonAgent):
            self.send(pickle.dumps(command))
            assert self._package is not None
            words = [*visible_files.python_command(__name__, self._package), self._package]
            command = Command(words, str(self.home), {}, talks=True)
        environment = {**self._environment, **command.environment}
        # Windows would look for the program from the referee's own folder and PATH.
        name = command.words[0]
        name = str(Path(command.folder, name)) if Path(name).name != name else name
        try:
            self._process = process = subprocess.Popen(
                [shutil.which(name, path=environment["PATH"]) or name, *command.words[1:]],
                bufsize=0,
                stdin=subprocess.PIPE if command.talks else subprocess.DEVNULL,
                stdout=subprocess.PIPE,
                stderr=subprocess.PIPE if command.talks else subprocess.STDOUT,
                cwd=command.folder,
                env=environment,
                start_new_session=True,
            )
        except OSError as error:
            if self._package is not None:
                raise SandboxLost(command.failed_to_start(error)) from None
            self._output.add(command.failed_to_start(error).encode())
            return
        self._meter = Meter(process.pid, self._memory_cap)
        if command.talks:
            _in_thread(self._write_requests, process.stdin)
            _in_thread(_pump, process.stdout, self._answers.put)
        printed = process.stderr if command.talks else process.stdout
        self._printing = _in_thread(_pump, printed, lambda chunk: self._output.add(chunk))

    def send(self, request: bytes) -> None:
        self._requests.put(request)

    def receive(self) -> bytes | None:
        try:
            return self._answers.get(timeout=TICK_SECONDS)
        except Empty:
            return b"" if self.has_ended() else None

    def has_read_all(self) -> None:
        """Cannot tell, since a pipe does not say so on every system."""

    def has_ended(self) -> bool:
        return self._process is None or self._process.poll() is not None

    def close_input(self) -> None:
        self._requests.put(b"")

    def pause(self) -> None:
        """Does nothing, since a process cannot be paused on every system."""

    def measure(self) -> Reading:
        return self._meter.read() if self._process else Reading()

    def ask_where(self) -> None:
        self.send(_WHERE)

    def take_output(self) -> str:
        output, self._output = self._output, limits.CappedOutput()
        return output.text()

    def finish(self) -> Ending:
        if self._process is None:
            return Ending(127, None, self.take_output())
        peak_memory = self.measure().memory
        _end_tree(self._process.pid)
        status = self._process.wait()
        self.close_input()
        self._printing.join(1)
        return Ending(status, None, self.take_output(), peak_memory)

    def stop(self) -> Ending:
        ending = self.finish()
        self._folder.cleanup()
        return ending

    def _write_requests(self, pipe: Any) -> None:
        with suppress(OSError), pipe:
            for request in iter(self._requests.get, b""):
                while request:
                    request = request[pipe.write(request) :]


def main() -> None:
    """The agent's process. Its standard streams become those of an ordinary script."""
    from fogbench.isolation.python.child import Host

    incoming, answers = os.fdopen(os.dup(0), "rb"), os.dup(1)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    sys.stdout = sys.stderr
    spec = pkgutil.resolve_name(f"{sys.argv[1]}:SPEC")
    entrant, home = pickle.load(incoming)
    host = Host(spec, entrant)
    host.prepare(home)
    requests: SimpleQueue[tuple[str, Any]] = SimpleQueue()

    def listen() -> None:
        try:
            while (request := pickle.load(incoming))[0] != "where":
                requests.put(request)
            faulthandler.dump_traceback(answers)
        finally:
            _end_tree(os.getpid())

    _in_thread(listen)
    host.serve(requests.get, answers)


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
