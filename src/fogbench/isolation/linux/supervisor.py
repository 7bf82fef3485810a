"""The supervisor: the parent of one agent's processes, for one episode.

It runs no agent's code. It collects the output, holds the limits while the referee looks away, and
leaves nothing behind, however the agent or the referee ends.
"""

import errno
import json
import os
import select
import shutil
import signal
import socket
import tempfile
import time
import traceback
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NoReturn

from fogbench.isolation import limits
from fogbench.isolation.linux import bubblewrap, seccomp, syscalls
from fogbench.isolation.linux.confinement import Allowance, Sandbox, confine, play
from fogbench.isolation.meter import descendants, measure
from fogbench.isolation.process import Ending
from fogbench.isolation.settings import BUBBLEWRAP

_ROUND_SECONDS = 0.25
_FORKS_PER_ROUND = 8


class Supervisor:
    def __init__(self, sandbox: Sandbox, allowance: Allowance, channel: int, control: int) -> None:
        self._sandbox = sandbox
        self._allowance = allowance
        self._channel = channel
        self._control = socket.socket(fileno=control)
        self._output = limits.CappedOutput()
        self._agent = 0
        self._status: int | None = None
        self._forks = 0

    def run(self) -> None:
        """Runs the agent until the referee closes the control socket, then reports its end."""
        with ExitStack() as stack:
            home = self._make_home(stack)
            printed, gate = self._start_agent(home)
            try:
                excess = self._watch(home, printed, gate)
            finally:
                self._end_all()
            while chunk := os.read(printed, 65_536):
                self._output.add(chunk)
        with self._control, suppress(OSError):
            ending = Ending(self._status, excess, self._output.text())
            self._control.sendall(json.dumps(ending).encode())

    def _make_home(self, stack: ExitStack) -> Path:
        sandbox, allowance = self._sandbox, self._allowance
        if sandbox.tier == BUBBLEWRAP:
            return bubblewrap.make_home(sandbox.readable, allowance.bytes, allowance.files)
        syscalls.set_process_flag(syscalls.SET_CHILD_SUBREAPER)
        home = Path(tempfile.mkdtemp(prefix="fogbench-", dir=sandbox.temporary_folder)).resolve()
        stack.callback(_remove, home)
        return home

    def _start_agent(self, home: Path) -> tuple[int, int | None]:
        """Returns the ends from which come its output and the calls held at the gate."""
        printed, printing = os.pipe()
        here, there = socket.socketpair()
        self._agent = os.fork()
        if self._agent == 0:
            os.dup2(printing, 1)
            os.dup2(printing, 2)
            for end in (printed, printing, here.detach(), self._control.detach()):
                os.close(end)
            self._be_agent(home, there)
        for end in (printing, there.detach(), self._channel):
            os.close(end)
        with here:
            gates = socket.recv_fds(here, 16, 1)[1]
        return printed, gates[0] if gates else None

    def _be_agent(self, home: Path, supervisor: socket.socket) -> NoReturn:
        try:
            confine(self._sandbox, self._allowance, home, supervisor)
            play(self._sandbox, home, self._channel)
        except BaseException:
            traceback.print_exc()
        finally:
            os._exit(1)

    def _watch(self, home: Path, printed: int, gate: int | None) -> str | None:
        """Returns the limit that was passed, if that is what ends the episode."""
        ends = select.poll()
        for end in (self._control.fileno(), printed, gate):
            if end is not None:
                ends.register(end, select.POLLIN)
        last_round = time.monotonic()
        while self._status is None:
            for end, event in ends.poll(_ROUND_SECONDS * 1000):
                if end == self._control.fileno():
                    return None
                if not event & select.POLLIN:
                    ends.unregister(end)
                elif end == printed:
                    self._output.add(os.read(printed, 65_536))
                else:
                    self._judge_call(end)
            if self._forks >= _FORKS_PER_ROUND or time.monotonic() > last_round + _ROUND_SECONDS:
                self._reap(os.WNOHANG)
                if excess := self._excess(home):
                    return excess
                self._forks, last_round = 0, time.monotonic()
        return None

    def _judge_call(self, gate: int) -> None:
        assert self._sandbox.filter is not None
        held = seccomp.next_call(gate, self._sandbox.filter)
        if held is None:
            return
        error = 0
        if held.target is None:
            self._forks += 1
        else:
            try:
                error = 0 if os.getpgid(abs(held.target)) == self._agent else errno.EPERM
            except (OSError, OverflowError):
                error = errno.ESRCH
        seccomp.decide(gate, held, error)

    def _excess(self, home: Path) -> str | None:
        memory_mb = self._allowance.memory_mb
        # Bubblewrap's folder has a size of its own, so there a write simply fails.
        if self._sandbox.tier != BUBBLEWRAP and _is_overfull(home, self._allowance):
            return (
                f"The agent wrote more than {limits.WRITTEN_BYTES // limits.MB} MB "
                f"or {limits.WRITTEN_FILES:,} files."
            )
        reading = measure(os.getpid(), memory_mb * limits.MB, root_is_supervisor=True)
        return limits.excess(reading, memory_mb)

    def _end_all(self) -> None:
        if self._status is None:
            with suppress(OSError):
                os.killpg(self._agent, signal.SIGKILL)
        # In the plain tier a process may have left the group. Orphans come to the supervisor.
        while True:
            for process in descendants(os.getpid()):
                with suppress(OSError):
                    os.kill(process, signal.SIGKILL)
            if not self._reap(0):
                return

    def _reap(self, options: int) -> bool:
        """Collects the children that have ended, and says whether any are left."""
        while True:
            try:
                process, status = os.waitpid(-1, options)
            except ChildProcessError:
                return False
            if process == 0:
                return True
            if process == self._agent:
                self._status = os.waitstatus_to_exitcode(status)
                with suppress(OSError):
                    os.killpg(process, signal.SIGKILL)
            options = os.WNOHANG


def _is_overfull(home: Path, allowance: Allowance) -> bool:
    size = files = 0
    folders = [str(home)]
    while folders and files <= allowance.files:
        try:
            with os.scandir(folders.pop()) as entries:
                for entry in entries:
                    files += 1
                    size += entry.stat(follow_symlinks=False).st_size
                    folders += [entry.path] if entry.is_dir(follow_symlinks=False) else []
        except FileNotFoundError:
            continue
        except OSError:
            return True  # A folder that cannot be measured could hold anything.
    return size > allowance.bytes or files > allowance.files


def _remove(home: Path) -> None:
    with suppress(RecursionError):
        shutil.rmtree(home, ignore_errors=True)
    if home.exists():
        # The agent has made folders too deep or too private for Python.
        for command in (["chmod", "-R", "u+rwX"], ["rm", "-rf"]):
            os.spawnvp(os.P_WAIT, command[0], [*command, str(home)])
