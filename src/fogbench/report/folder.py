"""A report's folder. Only what an earlier report wrote there is ever replaced."""

import re
from collections.abc import Sequence
from pathlib import Path
from unicodedata import combining, normalize
from zlib import crc32

from fogbench.core.errors import InputError

MARKER = ".fogbench-report"
_MARKER_TEXT = "Fogbench wrote this folder. The next report here replaces its pages and replays.\n"
_OWN_PAGES = ("index.html", "replay.html")
_OWN_FOLDERS = {"assets": "fogbench.*", "pages": "[0-9]*.html", "replays": "[0-9]*.js"}


def default_folder(runs: Sequence[Path], team: str | None) -> Path:
    name = f"{runs[0].stem}-report" if len(runs) == 1 else "report"
    if team is None:
        return runs[0].parent / name
    # Teams whose names differ only in what a slug drops must not share a folder.
    mark = "" if slug(team) == team else f"-{crc32(ascii(team).encode()):08x}"
    return runs[0].parent / f"{name}-{slug(team)}{mark}"


def slug(name: str) -> str:
    """The part of a name that is safe in a file's name on any system."""
    unaccented = "".join(c for c in normalize("NFKD", name) if not combining(c))
    return "-".join(re.findall("[a-z0-9]+", unaccented.lower()))[:40] or "team"


def claim_folder(folder: Path) -> None:
    """Makes the folder, or clears an earlier report out of it and keeps anything else."""
    try:
        if _holds_something_else(folder):
            raise InputError(
                f"{folder} exists and is not a Fogbench report, so it was left as it is. "
                "Choose a new or empty folder with --out."
            )
        folder.mkdir(parents=True, exist_ok=True)
        if not (folder / MARKER).exists():
            (folder / MARKER).write_text(_MARKER_TEXT, encoding="utf-8")
        for name in _OWN_PAGES:
            (folder / name).unlink(missing_ok=True)
        for name, pattern in _OWN_FOLDERS.items():
            (folder / name).mkdir(exist_ok=True)
            for file in (folder / name).glob(pattern):
                file.unlink()
    except OSError as error:
        raise InputError(
            f"Cannot write a report into {folder}: {error.strerror}. Choose another with --out."
        ) from None


def _holds_something_else(folder: Path) -> bool:
    if not folder.is_dir():
        return folder.exists()
    if (folder / MARKER).is_file():
        return any((folder / name).is_symlink() for name in _OWN_FOLDERS)
    return any(folder.iterdir())
