"""Measuring a tree of processes from outside."""

import os
import re
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache
from typing import NamedTuple

_PEAK_RESIDENT = re.compile(rb"^VmHWM:\s*(\d+)", re.MULTILINE)
_RESIDENT = re.compile(rb"^VmRSS:\s*(\d+)", re.MULTILINE)
_PROPORTIONAL = re.compile(rb"^Pss:\s*(\d+)", re.MULTILINE)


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


def measure(root: int, memory_cap: int, *, root_is_supervisor: bool) -> Reading:
    """Measures a process and its descendants. A supervisor's time counts, but not its memory."""
    if not _proc_lists_children():
        return _measure_portably(root, root_is_supervisor)
    reading = Reading()
    resident: dict[int, int] = {}
    peak = 0
    for process, threads in _tree(root):
        stat = _status_fields(process)
        reading.cpu += sum(map(int, stat[11:15])) / os.sysconf("SC_CLK_TCK")
        for thread in threads:
            times = _read(f"/proc/{process}/task/{thread}/schedstat").split()[:2]
            reading.threads[thread] = ThreadTimes(*(int(time) / 1e9 for time in times))
        if not (root_is_supervisor and process == root):
            # The first thread shows no memory once it has ended, though the others go on.
            status = _read(f"/proc/{threads[-1]}/status")
            resident[threads[-1]] = _size(_RESIDENT, status)
            peak = max(peak, _size(_PEAK_RESIDENT, status))
    together = sum(resident.values())
    if together > memory_cap and len(resident) > 1:
        # Forks share most of their pages. Counting each page once is slow, so it comes last.
        together = sum(
            _size(_PROPORTIONAL, _read(f"/proc/{thread}/smaps_rollup")) for thread in resident
        )
    reading.memory, reading.processes = max(peak, together), len(resident)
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


def _measure_portably(root: int, root_is_supervisor: bool) -> Reading:
    """Without Linux's /proc, nothing tells of time spent waiting for a core."""
    import psutil

    reading = Reading()
    for pid in descendants(root) + ([] if root_is_supervisor else [root]):
        with suppress(psutil.Error):
            process = psutil.Process(pid)
            reading.cpu += sum(process.cpu_times()[:4])
            reading.memory += process.memory_info().rss
            reading.processes += 1
    return reading
