"""Sending agents' files to cluster workers that share no disk with the referee."""

import os
import tempfile
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, TypeAlias

from fogbench.core.entrant import Entrant
from fogbench.core.errors import WorkError
from fogbench.core.world import Role
from fogbench.loading.content_hash import hash_files
from fogbench.runs.execute.batches import EpisodeBatch

Contents: TypeAlias = list[tuple[str, bytes, bool]]
"""Each file's path, its bytes, and whether it is a program."""


class FileBundle(NamedTuple):
    """One agent's files, named by the hash of their content."""

    key: str
    folder: str
    """Its name only. An agent may read it from its own path."""
    agent_file: str

    def locate(self, entrant: Entrant, store: Path) -> Entrant:
        """The entrant with its files where a worker keeps them."""
        folder = store / self.key / self.folder
        return replace(entrant, file=folder / self.agent_file, folder=entrant.folder and folder)


class FileSender:
    """Finds and reads the files that each batch's agents need."""

    def __init__(self) -> None:
        self._by_agent: dict[tuple[Path, str], FileBundle] = {}
        self._files: dict[str, tuple[Path, list[Path]]] = {}

    def of(self, batch: EpisodeBatch) -> dict[Role, FileBundle]:
        return {
            role: self._bundle(entrant, entrant.file)
            for role, entrant in batch.lineup.entrants.items()
            if entrant.file is not None and entrant.load_error is None
        }

    def pack(self, bundle: FileBundle) -> Contents:
        root, files = self._files[bundle.key]
        try:
            return [
                (file.relative_to(root).as_posix(), file.read_bytes(), os.access(file, os.X_OK))
                for file in files
            ]
        except OSError as error:
            raise WorkError(f"{error.filename} can no longer be read: {error.strerror}.") from None

    def _bundle(self, entrant: Entrant, file: Path) -> FileBundle:
        if (file, entrant.content_hash) not in self._by_agent:
            folder, files = entrant.folder or file.parent, entrant.files()
            key = hash_files(files, folder.parent)
            self._files[key] = folder.parent, files
            bundle = FileBundle(key, folder.name, file.relative_to(folder).as_posix())
            self._by_agent[file, entrant.content_hash] = bundle
        return self._by_agent[file, entrant.content_hash]


def unpack(key: str, contents: Contents, store: Path) -> None:
    """Writes a bundle into a worker's store, either whole or not at all."""
    store.mkdir(parents=True, exist_ok=True, mode=0o700)
    with tempfile.TemporaryDirectory(dir=store) as scratch:
        root = Path(scratch, key)
        for name, content, is_program in contents:
            (root / name).parent.mkdir(parents=True, exist_ok=True)
            (root / name).write_bytes(content)
            (root / name).chmod(0o700 if is_program else 0o600)
        if hash_files([root / name for name, _, _ in contents], root) != key:
            folder = contents[0][0].partition("/")[0]
            raise WorkError(f"The files in {folder} changed during the run. Run it again.")
        if not (store / key).exists():
            root.rename(store / key)
