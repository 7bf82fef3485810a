"""The SQLite file behind a run: its format, and what can go wrong with it."""

import sqlite3
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from fogbench.core.errors import FogbenchError, InputError, WorkError

FORMAT = 1
APPLICATION_ID = int.from_bytes(b"FOGB")
_CACHE_KILOBYTES = 512
_LOCK_WAIT_SECONDS = 120

_SCHEMA = f"""
BEGIN;
PRAGMA application_id = {APPLICATION_ID};
PRAGMA user_version = {FORMAT};
CREATE TABLE IF NOT EXISTS notes (name TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS agents (
    id INTEGER PRIMARY KEY,
    identity TEXT NOT NULL UNIQUE,
    description TEXT NOT NULL
);
CREATE TABLE IF NOT EXISTS lineups (
    id INTEGER PRIMARY KEY,
    agents TEXT NOT NULL,
    pairing TEXT NOT NULL,
    planned INTEGER NOT NULL,
    position INTEGER NOT NULL,
    UNIQUE (agents, pairing)
);
CREATE TABLE IF NOT EXISTS episodes (
    lineup INTEGER NOT NULL REFERENCES lineups,
    number INTEGER NOT NULL,
    outcome TEXT NOT NULL,
    steps INTEGER NOT NULL,
    metrics TEXT NOT NULL,
    faults TEXT,
    usage TEXT,
    actions TEXT NOT NULL,
    explanations BLOB,
    UNIQUE (lineup, number)
);
COMMIT;
"""


def connect(path: Path | None, *, create: bool) -> sqlite3.Connection:
    """Opens a run file, which is left untouched if it is refused. None gives a temporary one."""
    if path is not None:
        _prepare(path, create)
    with explained_errors(path):
        # With the default journal, unlike a write-ahead log, the file is whole between commits.
        connection = sqlite3.connect(
            path.resolve() if path else "", timeout=_LOCK_WAIT_SECONDS, check_same_thread=False
        )
        try:
            # The system caches the file anyway, and this keeps a long run's memory flat.
            connection.execute(f"PRAGMA cache_size = -{_CACHE_KILOBYTES}")
            is_empty = not connection.execute("SELECT 1 FROM sqlite_master").fetchone()
            if is_empty and create and (path is None or path.stat().st_size == 0):
                connection.executescript(_SCHEMA)
            _check(connection, path)
        except BaseException:
            connection.close()
            raise
    return connection


@contextmanager
def explained_errors(path: Path | None) -> Iterator[None]:
    """Turns SQLite's errors, and those of decoding what it holds, into messages for users."""
    name = path or "The temporary run file"
    try:
        yield
    except FogbenchError:
        raise
    except sqlite3.Error as error:
        code = getattr(error, "sqlite_errorname", "")
        if code.startswith(("SQLITE_FULL", "SQLITE_IOERR", "SQLITE_BUSY", "SQLITE_LOCKED")):
            raise WorkError(
                f"{name} could not be written: {error}. What it held is kept. "
                "Check the disk's free space, then run the same command to go on."
            ) from error
        if code.startswith(("SQLITE_CANTOPEN", "SQLITE_READONLY", "SQLITE_PERM")):
            raise InputError(f"{name}: {error}. Check its permissions.") from error
        raise _damaged(name, str(error)) from error
    except (ValueError, KeyError, TypeError, zlib.error) as error:
        raise _damaged(name, "its content cannot be decoded") from error


def _prepare(path: Path, create: bool) -> None:
    try:
        if path.is_dir():
            raise InputError(f"{path} is a folder. Name a run file, such as {path / 'run.fog'}.")
        if create:
            path.parent.mkdir(parents=True, exist_ok=True)
        elif not path.exists():
            raise InputError(f"{path}: there is no such run file. Check the path.")
        # SQLite takes a file of one byte for an empty database.
        if path.exists() and 0 < path.stat().st_size < 100:
            raise _damaged(path, "it is too short")
    except OSError as error:
        raise InputError(f"{path}: cannot keep a run here: {error.strerror}.") from None


def _check(connection: sqlite3.Connection, path: Path | None) -> None:
    def pragma(name: str) -> int | str:
        value: int | str = connection.execute(f"PRAGMA {name}").fetchone()[0]
        return value

    if pragma("application_id") != APPLICATION_ID:
        raise InputError(f"{path} is not a Fogbench run file. It was left as it is.")
    if (version := pragma("user_version")) != FORMAT:
        raise InputError(
            f"{path} has run-file format {version}, and this Fogbench reads format {FORMAT}. "
            "Upgrade to a newer Fogbench to open it."
        )
    # SQLite reads a last page that was cut short as if it ended in zeros.
    size = int(pragma("page_count")) * int(pragma("page_size"))
    if path is not None and path.stat().st_size < size:
        raise _damaged(path, "its end is missing")
    if pragma("quick_check(1)") != "ok":
        raise _damaged(path, "it fails SQLite's integrity check")


def _damaged(name: object, cause: str) -> InputError:
    return InputError(
        f"{name} is corrupt, or is not a run file: {cause}. It was left as it is. "
        "Restore it from a copy, or choose another file."
    )
