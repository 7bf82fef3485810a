"""Measuring a tree of processes from outside."""

import operator
import os
import re
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

from fogbench.isolation.linux.syscalls import share_memory

_PEAK_RESIDENT = re.compile(rb"^VmHWM:\s*(\d+)", re.MULTILINE)
_RESIDENT = re.compile(rb"^VmRSS:\s*(\d+)", re.MULTILINE)
_PROPORTIONAL = re.compile(rb"^Pss:\s*(\d+)", re.MULTILINE)
_KILLED_FOR_MEMORY = re.compile(rb"^oom_kill (\d+)", re.MULTILINE)
_GROWTH = 1.05


class ThreadTimes(NamedTuple):
    running: float = 0
    waiting: float = 0
    """Seconds spent ready to run but without a core. It is booked only when a wait ends."""


@dataclass
class Reading:
    cpu: float = 0
    """Seconds, with those of finished threads and children."""
    memory: int = 0
    processes: int = 0
    threads: dict[int, ThreadTimes] = field(default_factory=dict)


class Meter:
    """Measures a process and its descendants.

    `helpers` are those of them that serve the agent. Their time counts from the first reading on,
    and their memory never. Without `finds_peak`, memory is exact only once it is near the cap.
    """

    def __init__(
        self, root: int, memory_cap: int, helpers: Collection[int] = (), finds_peak: bool = True
    ) -> None:
        self._root = root
        self._helpers = helpers
        self._memory_cap = memory_cap
        self._worth_counting = 0.0 if finds_peak else memory_cap
        self._earlier: dict[int, tuple[float, ThreadTimes]] = {}

    def read(self) -> Reading:
        if not _proc_lists_children():
            return _read_portably(self._root, self._helpers)
        reading = Reading()
        resident: dict[int, int] = {}
        for process, threads in _tree(self._root):
            cpu = sum(map(int, _status_fields(process)[11:15])) / os.sysconf("SC_CLK_TCK")
            if process in self._helpers:
                now = _thread_times(process, process)
                earlier_cpu, earlier = self._earlier.setdefault(process, (cpu, now))
                reading.cpu += cpu - earlier_cpu
                reading.threads[process] = ThreadTimes(*map(operator.sub, now, earlier))
                continue
            reading.cpu += cpu
            reading.threads |= {thread: _thread_times(process, thread) for thread in threads}
            # The first thread shows no memory once it has ended, though the others go on.
            status = _read(f"/proc/{threads[-1]}/status")
            resident[threads[-1]] = _size(_RESIDENT, status)
            reading.memory = max(reading.memory, _size(_PEAK_RESIDENT, status))
        reading.processes = len(resident)
        # Forks share most of their pages. Counting each page once is slow, so it waits for growth.
        at_most = sum(resident.values())
        if len(resident) > 1 and at_most > min(self._worth_counting, self._memory_cap):
            self._worth_counting = max(self._worth_counting, at_most * _GROWTH)
            reading.memory = max(reading.memory, _memory_together(list(resident)))
        return reading


def descendants(root: int) -> list[int]:
    if _proc_lists_children():
        return [process for process, _ in _tree(root) if process != root]
    import psutil

    with suppress(psutil.Error):
        return [child.pid for child in psutil.Process(root).children(recursive=True)]
    return []


def wants_a_core(thread: int) -> bool:
    return _status_fields(thread)[:1] == [b"R"]


def parent_of(process: int) -> int | None:
    fields = _status_fields(process)
    return int(fields[1]) if fields else None


def killed_for_memory() -> int:
    """How many processes the kernel has ended because the machine ran out of memory."""
    found = _KILLED_FOR_MEMORY.search(_read("/proc/vmstat"))
    return int(found[1]) if found else 0


def _memory_together(threads: list[int]) -> int:
    # While it starts a program, a child uses its parent's own memory, and shows all of it.
    distinct = [
        thread
        for place, thread in enumerate(threads)
        if not any(share_memory(thread, other) for other in threads[:place])
    ]
    return sum(_size(_PROPORTIONAL, _read(f"/proc/{thread}/smaps_rollup")) for thread in distinct)


def _thread_times(process: int, thread: int) -> ThreadTimes:
    times = _read(f"/proc/{process}/task/{thread}/schedstat").split()[:2]
    return ThreadTimes(*(int(time) / 1e9 for time in times))


@cache
def _proc_lists_children() -> bool:
    return os.access(f"/proc/self/task/{os.getpid()}/children", os.R_OK)


def _tree(root: int) -> Iterator[tuple[int, list[int]]]:
    """Each process with its threads."""
    unvisited = [root]
    while unvisited:
        process = unvisited.pop()
        try:
            threads = list(map(int, os.listdir(f"/proc/{process}/task")))  # noqa: PTH208
        except OSError:
            continue
        for thread in threads:
            unvisited += map(int, _read(f"/proc/{process}/task/{thread}/children").split())
        if threads:
            yield process, threads


def _status_fields(process: int) -> list[bytes]:
    """The fields of `stat` that follow the name, which may hold anything."""
    return _read(f"/proc/{process}/stat").rpartition(b")")[2].split()


def _read(path: str) -> bytes:
    """Empty if the process has ended. This is several times quicker than `Path.read_bytes`."""
    try:
        file = os.open(path, os.O_RDONLY)
        try:
            return os.read(file, 16_384)
        finally:
            os.close(file)
    except OSError:
        return b""


def _size(line: re.Pattern[bytes], text: bytes) -> int:
    found = line.search(text)
    return int(found[1]) * 1024 if found else 0


def _read_portably(root: int, helpers: Collection[int]) -> Reading:
    """Without Linux's /proc, nothing tells of time spent waiting for a core."""
    import psutil

    reading = Reading()
    for pid in {root, *descendants(root)}.difference(helpers):
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            reading.cpu += sum(process.cpu_times()[:4])
            reading.memory += process.memory_info().rss
            reading.processes += 1
    return reading
