"""Keeping a run's findings in the user's cache. The run file itself is never written.

Findings are used only if the episodes, the settings and the code are all as they were. The store
is a convenience, so one that is damaged or cannot be written only means judging again.
"""

import hashlib
import json
import os
import sqlite3
import warnings
import zlib
from contextlib import suppress
from dataclasses import asdict
from importlib import import_module
from pathlib import Path
from typing import Self

from fogbench.core.cache import cache_folder, code_digest, remove_old_files
from fogbench.reviews.chunks import Chunk, ChunkFindings
from fogbench.reviews.result import WorstMove
from fogbench.runs.store.reader import Run

_SCHEMA = """
PRAGMA synchronous = OFF;
CREATE TABLE IF NOT EXISTS chunks (place TEXT PRIMARY KEY, fingerprint TEXT, findings BLOB);
"""


class Store:
    """The stored findings of one run file. A temporary run has none."""

    def __init__(self, run: Run, *, writing: bool) -> None:
        self._database: sqlite3.Connection | None = None
        if run.path is None:
            return
        self._file = store_file(run.path)
        if writing:
            self._open_for_writing()
        elif self._file.is_file():
            with suppress(sqlite3.Error):
                self._database = sqlite3.connect(f"{self._file.as_uri()}?mode=ro", uri=True)
        self._conditions = _conditions(run) if self._database else ""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *exception: object) -> None:
        if self._database:
            self._database.close()

    @property
    def is_empty(self) -> bool:
        return self._database is None

    def get(self, chunk: Chunk) -> ChunkFindings | None:
        if self._database is None:
            return None
        query = "SELECT findings FROM chunks WHERE place = ? AND fingerprint = ?"
        try:
            row = self._database.execute(query, self._key(chunk)).fetchone()
            if row is None:
                return None
            # Compressed data carries a checksum, so damage cannot pass for findings.
            stored = json.loads(zlib.decompress(row[0]))
        except (sqlite3.Error, zlib.error, TypeError):
            return None
        return ChunkFindings(**stored | {"worst": [WorstMove(**move) for move in stored["worst"]]})

    def put(self, chunk: Chunk, findings: ChunkFindings) -> None:
        if self._database is None:
            return
        stored = vars(findings) | {"worst": [asdict(move) for move in findings.worst]}
        values = (*self._key(chunk), zlib.compress(json.dumps(stored).encode()))
        try:
            with self._database:
                self._database.execute("REPLACE INTO chunks VALUES (?, ?, ?)", values)
        except sqlite3.Error as error:
            self._give_up(error)

    def _key(self, chunk: Chunk) -> tuple[str, str]:
        place = f"{chunk.lineup.id} {chunk.role} {chunk.rows[0].number}"
        return place, self._conditions + chunk.fingerprint()

    def _open_for_writing(self) -> None:
        try:
            self._file.parent.mkdir(parents=True, exist_ok=True, mode=0o700)
            remove_old_files(self._file.parent.glob("*.sqlite"))
            if not _is_sound(self._file):
                self._file.unlink()
            self._database = sqlite3.connect(self._file, timeout=60)
            self._database.executescript(_SCHEMA)
            self._file.touch()
        except (OSError, sqlite3.Error) as error:
            self._give_up(error)

    def _give_up(self, error: Exception) -> None:
        self.__exit__()
        self._database = None
        warnings.warn(
            f"The review cannot be kept in {self._file.parent}, so reports will lack it: {error}. "
            "Set XDG_CACHE_HOME to a folder that you can write to.",
            stacklevel=1,
        )


def store_file(run: Path) -> Path:
    """Where a run's findings are kept. It exists once any part of the run has been reviewed."""
    name = hashlib.sha256(os.fsencode(run.resolve())).hexdigest()[:32]
    return cache_folder("reviews") / f"{name}.sqlite"


def forget_findings(run: Path) -> None:
    with suppress(OSError):
        store_file(run).unlink()


def _conditions(run: Run) -> str:
    """Identifies the run's settings, and the code of its world and of reviews."""
    package = import_module(run.settings.spec.package)
    folders = [Path(__file__).parent, *map(Path, package.__path__)]
    code = code_digest(file for folder in folders for file in folder.rglob("*.py"))
    return hashlib.sha256(json.dumps([code, run.note("settings")]).encode()).hexdigest()


def _is_sound(file: Path) -> bool:
    database = sqlite3.connect(file, timeout=60)
    try:
        return bool(database.execute("PRAGMA quick_check(1)").fetchone() == ("ok",))
    except sqlite3.OperationalError:  # It is locked or unreadable, which is no damage.
        raise
    except sqlite3.DatabaseError:
        return False
    finally:
        database.close()
