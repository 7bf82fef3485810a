"""Noting the files that an agent looks for and does not find.

An agent that cannot find its weights often catches the error and plays on, badly and unnoticed.
The names go into a file in its home folder, so that they survive a crash and cost no message.
"""

import builtins
import io
import os
import stat
import sys
from collections.abc import Callable
from contextlib import suppress
from functools import partial, update_wrapper
from pathlib import Path
from types import FrameType
from typing import Any

from fogbench.core.text import printable, shortened

_LIST = ".missing-files"
_MOST_FILES = 20
_MOST_BYTES = 20_000
_THE_SYSTEMS = ("/proc/", "/sys/", "/dev/", "/etc/", "/usr/", sys.prefix, sys.base_prefix)
_LOOKING_FOR_THEMSELVES = ("importlib", "linecache", "logging", "os", "shutil", "tempfile")
_NOT_FOUND = (FileNotFoundError, NotADirectoryError, PermissionError)


def watch_for_missing_files(home: Path, folder: Path) -> None:
    """In the agent's process: wraps the functions that open a file or ask whether it exists."""
    note = _Notes(home, folder).add
    builtins.open = io.open = _Wrapped(_open, io.open, note)
    for name in ("exists", "isfile"):
        setattr(os.path, name, _Wrapped(_exists, getattr(os.path, name), note))
    for name in ("exists", "is_file"):
        wrapped = _Wrapped(_exists, getattr(Path, name), note)
        setattr(Path, name, lambda path, *, _ask=wrapped, **settings: _ask(path, **settings))


def read_missing_files(home: Path) -> tuple[str, ...]:
    """In the referee. The agent may have put anything in the list's place, such as a link."""
    carefully = os.O_RDONLY | getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
    try:
        file = os.open(f"{home}/{_LIST}", carefully)
    except OSError:
        return ()
    try:
        listed = os.read(file, _MOST_BYTES) if stat.S_ISREG(os.fstat(file).st_mode) else b""
    finally:
        os.close(file)
    names = listed.decode(errors="replace").split("\0")[:-1][:_MOST_FILES]
    return tuple(printable(shortened(name, 300)) for name in names)


class _Wrapped:
    """Not a function, so that it stays unbound as a class's attribute, as a built-in one does."""

    def __init__(self, wrapper: Callable[..., Any], function: Any, note: Any) -> None:
        self._call = partial(wrapper, function, note)
        update_wrapper(self, function)

    def __call__(self, *arguments: Any, **settings: Any) -> Any:
        return self._call(*arguments, **settings)


def _open(function: Any, note: Any, file: Any, mode: str = "r", *more: Any, **settings: Any) -> Any:
    try:
        return function(file, mode, *more, **settings)
    except _NOT_FOUND:
        if "r" in mode:
            note(file)
        raise


def _exists(function: Any, note: Any, path: Any, **settings: Any) -> Any:
    found = function(path, **settings)
    if not found and isinstance(path, str | os.PathLike) and not os.path.lexists(path):
        note(path)
    return found


class _Notes:
    def __init__(self, home: Path, folder: Path) -> None:
        self._list = home / _LIST
        self._folder = f"{folder}{os.sep}"
        self._settings = f"{home}{os.sep}."
        self._noted: list[str] = []

    def add(self, path: Any) -> None:
        with suppress(OSError, TypeError, ValueError):
            name, whole = os.fsdecode(path), os.fsdecode(os.path.abspath(path))  # noqa: PTH100
            # NumPy goes on to try the same name with `.gz` and the like.
            is_known = whole in self._noted or os.path.splitext(whole)[0] in self._noted  # noqa: PTH122
            is_the_agents = not whole.startswith((*_THE_SYSTEMS, self._settings))
            has_room = len(self._noted) < _MOST_FILES
            if has_room and is_the_agents and not is_known and self._agent_asked():
                self._noted.append(whole)
                with self._list.open("ab") as listed:
                    listed.write(os.fsencode(name.removeprefix(self._folder)) + b"\0")

    def _agent_asked(self) -> bool:
        """Whether the agent's code asked, and not a library that was being imported."""
        frame: FrameType | None = sys._getframe()
        while frame is not None and not frame.f_code.co_filename.startswith(self._folder):
            if str(frame.f_globals.get("__name__")).partition(".")[0] in _LOOKING_FOR_THEMSELVES:
                return False
            frame = frame.f_back
        return frame is not None
