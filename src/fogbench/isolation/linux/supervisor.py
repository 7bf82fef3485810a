"""The supervisor: the first process of a sandbox, in which one agent plays one episode at a time.

It runs no agent's code. It collects the output, holds the limits while the referee looks away, and
leaves nothing of an episode behind, however the agent or the referee ends.
"""

import errno
import json
import os
import select
import signal
import socket
import time
from contextlib import suppress

from fogbench.isolation import limits
from fogbench.isolation.linux import bubblewrap, seccomp, syscalls
from fogbench.isolation.linux.confinement import Allowance, Confinement
from fogbench.isolation.linux.homes import DiskHome, MemoryHome
from fogbench.isolation.linux.launcher import REPORT, run_launcher
from fogbench.isolation.meter import Meter, descendants
from fogbench.isolation.settings import BUBBLEWRAP

START, TAKE_OUTPUT, FINISH, STOP = b"a", b"o", b"f", b"s"
"""The referee's requests, as `AgentProcess` describes them."""
_ROUND_SECONDS = 0.25
_FORKS_PER_ROUND = 8
_PIPE_BYTES = 65_536


class Supervisor:
    def __init__(self, confinement: Confinement, allowance: Allowance, control: int) -> None:
        self._confinement = confinement
        self._allowance = allowance
        self._control = socket.socket(fileno=control)
        self._ends = select.poll()
        self._launcher_id = 0

    def run(self) -> None:
        """Runs one episode after another, until the referee or the launcher is gone."""
        confinement = self._confinement
        in_bubblewrap = confinement.tier == BUBBLEWRAP
        if in_bubblewrap:
            bubblewrap.take_own_mounts()
        syscalls.set_process_flag(syscalls.SET_CHILD_SUBREAPER)
        self._home = (
            MemoryHome(confinement.readable, self._allowance)
            if in_bubblewrap
            else DiskHome(confinement.temporary_folder, self._allowance)
        )
        self._start_launcher()
        numbering = bubblewrap.open_process_numbering() if in_bubblewrap else None
        try:
            with suppress(EOFError, ConnectionError):
                while True:
                    order, channels, _, _ = socket.recv_fds(self._control, 1, 1)
                    if not order:
                        return
                    if numbering is not None:
                        # Every agent gets the same process number, as in a new sandbox.
                        os.pwrite(numbering, b"%d" % self._launcher_id, 0)
                    self._run_episode(*channels)
        finally:
            _end_all()

    def _start_launcher(self) -> None:
        self._launcher, theirs = socket.socketpair(type=socket.SOCK_SEQPACKET)
        self._launcher_id = os.fork()
        if self._launcher_id == 0:
            self._launcher.close()
            self._control.close()
            run_launcher(self._confinement, self._allowance, self._home.path, theirs)
        theirs.close()
        gates = socket.recv_fds(self._launcher, 16, 1)[1]
        for end in (self._control.fileno(), self._launcher.fileno(), *gates):
            self._ends.register(end, select.POLLIN)

    def _run_episode(self, channel: int) -> None:
        self._output = limits.CappedOutput()
        self._group = self._forks = self._peak_memory = 0
        self._status: int | None = None
        self._excess: str | None = None
        self._running = True
        self._home.make()
        try:
            self._start_agent(channel)
            while (request := self._next_request()) != STOP:
                if request == FINISH:
                    self._end_agent()
                self._reply()
            self._end_agent()
        except BaseException:
            _end_all()
            raise
        finally:
            self._home.remove()
        self._reply()
        self._ends.unregister(self._printed)
        os.close(self._printed)
        os.close(self._printing)

    def _start_agent(self, channel: int) -> None:
        # The writing end stays open here too, since a pipe that has ended is always ready.
        self._printed, self._printing = os.pipe()
        os.set_blocking(self._printed, False)
        self._ends.register(self._printed, select.POLLIN)
        socket.send_fds(self._launcher, [START], [channel, self._printing])
        os.close(channel)
        self._last_round = time.monotonic()

    def _next_request(self) -> bytes:
        """Watches the agent until the referee asks for something."""
        while True:
            for end, event in self._ends.poll(_ROUND_SECONDS * 1000):
                if end == self._control.fileno():
                    return _received(self._control, 1)
                if end == self._launcher.fileno():
                    self._read_report()
                elif end != self._printed:
                    self._judge_call(end, event)
                else:
                    self._read_output()
            late = time.monotonic() > self._last_round + _ROUND_SECONDS
            if self._running and (late or self._forks >= _FORKS_PER_ROUND):
                self._excess = self._excess or self._passed_limit()
                if self._excess:
                    self._kill_agent()
                self._forks, self._last_round = 0, time.monotonic()

    def _read_output(self) -> None:
        with suppress(BlockingIOError):
            self._output.add(os.read(self._printed, _PIPE_BYTES))

    def _reply(self) -> None:
        self._read_output()
        output, self._output = self._output.text(), limits.CappedOutput()
        ending = [self._status, self._excess, output, self._peak_memory]
        self._control.sendall(f"{json.dumps(ending)}\n".encode())

    def _read_report(self) -> None:
        report = _received(self._launcher, REPORT.size)
        status, self._peak_memory, self._running = REPORT.unpack(report)
        self._status = os.waitstatus_to_exitcode(status)
        if self._running:
            self._kill_agent()

    def _judge_call(self, gate: int, event: int) -> None:
        assert self._confinement.filter is not None
        if not event & select.POLLIN:
            raise EOFError
        held = seccomp.next_call(gate, self._confinement.filter)
        if held is None:
            return
        error: int | None = None
        try:
            if held.kind == seccomp.CREATES:
                self._forks += 1
            elif held.kind == seccomp.AIMED:
                error = None if os.getpgid(abs(held.target)) == self._group else errno.EPERM
            elif os.getpgid(held.caller) == self._launcher_id:
                self._group = held.caller  # A new fork takes a group, before any agent's code runs.
            else:
                error = 0
        except (OSError, OverflowError):
            error = errno.ESRCH
        seccomp.decide(gate, held, error)

    def _passed_limit(self) -> str | None:
        memory_mb = self._allowance.memory_mb
        if self._home.is_overfull():
            return (
                f"The agent wrote more than {limits.WRITTEN_BYTES // limits.MB} MB "
                f"or {limits.WRITTEN_FILES:,} files."
            )
        helpers = (os.getpid(), self._launcher_id)
        meter = Meter(os.getpid(), memory_mb * limits.MB, helpers, finds_peak=False)
        return limits.excess(meter.read(), memory_mb)

    def _end_agent(self) -> None:
        """Returns once the launcher has collected the last of the agent's processes."""
        while self._running:
            self._kill_agent()
            reports = select.poll()
            reports.register(self._launcher, select.POLLIN)
            if reports.poll(_ROUND_SECONDS * 1000):
                self._read_report()
            else:  # In the plain tier, an agent can pause it.
                os.kill(self._launcher_id, signal.SIGCONT)

    def _kill_agent(self) -> None:
        # Without a filter, a process may have left the group.
        for process in [-self._group] if self._group else descendants(self._launcher_id):
            with suppress(OSError):
                os.kill(process, signal.SIGKILL)


def _received(source: socket.socket, size: int) -> bytes:
    if message := source.recv(size):
        return message
    raise EOFError


def _end_all() -> None:
    with suppress(ChildProcessError):
        while True:
            for process in descendants(os.getpid()):
                with suppress(OSError):
                    os.kill(process, signal.SIGKILL)
            os.wait()
