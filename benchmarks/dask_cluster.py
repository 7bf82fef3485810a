"""A real Dask scheduler and workers on loopback, started as the manual starts them."""

import json
import os
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Self

import psutil

_ON_LOOPBACK = ("--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0")


class LoopbackCluster:
    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.workers: list[subprocess.Popen[bytes]] = []

    def __enter__(self) -> Self:
        contact = self.folder / "scheduler.json"
        self.scheduler = self._start(
            "scheduler", {}, "--port", "0", "--scheduler-file", str(contact)
        )
        while self.scheduler.poll() is None:
            with suppress(OSError, ValueError):
                self.address: str = json.loads(contact.read_text())["address"]
                return self
            time.sleep(0.1)
        raise RuntimeError((self.folder / "log").read_text())

    def __exit__(self, *exception: object) -> None:
        for process in [*self.workers, self.scheduler]:
            if process.poll() is None:
                for member in [
                    *psutil.Process(process.pid).children(),
                    psutil.Process(process.pid),
                ]:
                    with suppress(psutil.NoSuchProcess):
                        member.kill()
            process.wait()

    def add_worker(self, *flags: str, env: Mapping[str, str] = {}) -> subprocess.Popen[bytes]:
        flags = ("--nthreads", "1", "--local-directory", str(self.folder), *flags)
        self.workers.append(self._start("worker", env, self.address, *flags))
        return self.workers[-1]

    def await_workers(self, count: int) -> None:
        from distributed import Client

        with Client(self.address, set_as_default=False) as client:
            client.wait_for_workers(count, timeout=240)

    def _start(self, role: str, env: Mapping[str, str], *flags: str) -> subprocess.Popen[bytes]:
        with (self.folder / "log").open("a") as log:
            return subprocess.Popen(
                [sys.executable, "-m", "dask", role, *_ON_LOOPBACK, *flags],
                cwd=self.folder,
                env={**os.environ, "DASK_TEMPORARY_DIRECTORY": str(self.folder), **env},
                stdout=log,
                stderr=log,
            )
