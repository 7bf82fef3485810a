"""Watching an agent outside isolation: the files that it uses, and what it keeps between episodes.

Python's audit events tell of each file that Python code opens. `inputs.py` looks for those that
native code opens.
"""

import os
import sys
import time
from collections import defaultdict
from collections.abc import Callable, Sequence
from contextlib import suppress
from contextvars import ContextVar
from functools import cache
from importlib.util import source_from_cache
from pathlib import Path
from typing import Any

from fogbench.core.entrant import Entrant
from fogbench.core.player import Footprint
from fogbench.loading.identity.digests import Stamp, may_be_input, path_digest, stamp
from fogbench.loading.libraries import is_users_path
from fogbench.loading.scratch import is_scratch

_CHANGES = {"os.mkdir": 0, "os.rename": 1, "shutil.rmtree": 0}
"""Events that change a path, each with the place of that path among its arguments."""
_EVENTS = {"open", "os.listdir", "os.scandir", "socket.connect", "subprocess.Popen", *_CHANGES}
_BYSTANDERS = ("importlib.metadata", "importlib_metadata", "linecache", "pkg_resources", "tokenize")
"""Modules that look round the path for packages, or read source for a traceback."""
_QUICK_SECONDS = 0.02


class Watch:
    """Gathers one agent's footprint in this process. `roots` gives its class and its modules."""

    def __init__(self, entrant: Entrant, roots: Callable[[], Sequence[object]]) -> None:
        _listen()
        self._roots = roots
        self._copy = f"{entrant.file.parent}{os.sep}" if entrant.file else None
        self._opened: dict[tuple[str, Stamp], str | None] = {}
        """Each version of a file that was read. It is hashed later, off the agent's clock."""
        self._written: set[str] = set()
        self._newly_written: set[str] = set()
        self._used_network = False
        self._variables: dict[str, str | None] = {}
        self._shared: list[str] = []
        self._episodes = self._compared_at = 0
        self._slow = False

    def loaded(self) -> None:
        self._compare_variables()

    def episode_ended(self) -> None:
        self._episodes += 1
        if self._episodes == 1:
            self._compare_variables()

    def footprint(self) -> Footprint:
        if self._compared_at < self._episodes and not (self._slow and self._compared_at > 1):
            self._compare_variables()
        read = defaultdict(set)
        for (path, version), digest in list(self._opened.items()):
            if digest is None:
                is_same = stamp(path) == version or Path(path).is_dir()
                digest = self._opened[path, version] = path_digest(path) if is_same else "lost"
            read[path].add(digest)
        written, self._newly_written = frozenset(self._newly_written), set()
        digests = {path: frozenset(found) for path, found in read.items()}
        return Footprint(digests, written, tuple(self._shared), self._used_network)

    def _compare_variables(self) -> None:
        from fogbench.loading.identity.fingerprint import Fingerprint

        started = time.process_time()
        found = Fingerprint(self._roots())
        for name, digest in found.digests.items():
            # A model may be loaded, or set itself up, in the first episode.
            is_settled = self._episodes or type(found.values[name]) in (bool, int, float, str)
            is_changed = is_settled and self._variables.setdefault(name, digest) != digest
            if is_changed and name not in self._shared and name != "the agent":
                self._shared.append(name)
        self._compared_at = self._episodes
        self._slow = time.process_time() - started > _QUICK_SECONDS

    def hear(self, event: str, arguments: tuple[Any, ...], caller: str) -> None:
        if event == "socket.connect":
            self._used_network = True
        elif event == "subprocess.Popen":
            command = arguments[1] if isinstance(arguments[1], list | tuple) else ()
            for word in filter(os.path.isfile, command):
                self._use(word, reads=True)
        elif event in _CHANGES:
            self._use(arguments[_CHANGES[event]], writes=True)
        elif caller.startswith(_BYSTANDERS):
            pass
        elif event == "open":
            flags = arguments[2]
            writes = bool(flags & (os.O_WRONLY | os.O_RDWR))
            reads = not flags & (os.O_WRONLY | os.O_TRUNC | os.O_EXCL)
            self._use(arguments[0], reads=reads, writes=writes)
        elif "importlib" not in caller:
            self._use(arguments[0] or ".", reads=True)

    def _use(self, name: object, *, reads: bool = False, writes: bool = False) -> None:
        if not isinstance(name, str | bytes | os.PathLike):
            return
        path = os.path.abspath(os.fsdecode(name))  # noqa: PTH100 (A link may be pointed elsewhere.)
        if path.endswith(".pyc"):
            with suppress(ValueError):
                path = source_from_cache(path)
        is_copied = self._copy and f"{path}{os.sep}".startswith(self._copy)
        if is_copied or is_scratch(path) or not is_users_path(path) or not may_be_input(path):
            return
        if reads and path not in self._written:
            self._opened.setdefault((path, stamp(path)), None)
        if writes and not os.fsdecode(name).endswith(".pyc"):
            self._written.add(path)
            self._newly_written.add(path)


WATCH: ContextVar[Watch | None] = ContextVar("watch", default=None)
"""That of the agent whose code is running."""


@cache
def _listen() -> None:
    sys.addaudithook(_hear)


def _hear(event: str, arguments: tuple[Any, ...]) -> None:
    if event in _EVENTS and (watch := WATCH.get()) is not None:
        with suppress(OSError, TypeError, ValueError):
            watch.hear(event, arguments, sys._getframe(1).f_globals.get("__name__", ""))
