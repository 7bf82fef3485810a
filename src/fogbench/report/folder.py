"""A report's folder. Only what an earlier report wrote there is ever replaced."""

import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from unicodedata import combining, normalize
from zlib import crc32

from fogbench.core.errors import InputError
from fogbench.core.text import at_home
from fogbench.report.rendering import script, stylesheet

MARKER = ".fogbench-report"
_MARKER_TEXT = "Fogbench wrote this folder. The next report here replaces its pages and replays.\n"
_DRAFT = ".unfinished"
_OWN_PAGES = ("index.html", "replay.html")
_OWN_FOLDERS = {"assets": "fogbench.*", "pages": "[0-9]*.html", "replays": "[0-9]*.js"}


def report_folder(runs: Sequence[Path], out: Path | None, team: str | None, teams: int) -> Path:
    """Where a report goes. Each of several teams gets a folder of its own inside `out`."""
    if out is not None and team is not None and teams > 1:
        out /= team_folder_name(team)
    return at_home(out or default_folder(runs, team))


def default_folder(runs: Sequence[Path], team: str | None) -> Path:
    name = f"{runs[0].stem}-report" if len(runs) == 1 else "report"
    return runs[0].parent / (name if team is None else f"{name}-{team_folder_name(team)}")


def team_folder_name(team: str) -> str:
    # Teams whose names differ only in what a slug drops must not share a folder.
    return team if slug(team) == team else f"{slug(team)}-{crc32(ascii(team).encode()):08x}"


def slug(name: str) -> str:
    """The part of a name that is safe in a file's name on any system."""
    unaccented = "".join(c for c in normalize("NFKD", name) if not combining(c))
    return "-".join(re.findall("[a-z0-9]+", unaccented.lower()))[:40] or "team"


@contextmanager
def new_report(folder: Path) -> Iterator[Path]:
    """Gives a draft folder, with the styles and scripts in it, to write a report into.

    The draft replaces any earlier report once it is whole. After an error, all is as it was.
    """
    with _explained_errors(folder):
        check_folder(folder)
        made = [each for each in (folder, *folder.parents) if not each.exists()]
        was_report = (folder / MARKER).exists()
        folder.mkdir(parents=True, exist_ok=True)
        if not was_report:
            (folder / MARKER).write_text(_MARKER_TEXT, encoding="utf-8")
        draft = folder / _DRAFT
        try:
            _begin(draft)
            yield draft
            _replace(folder, draft)
        except BaseException:
            shutil.rmtree(draft, ignore_errors=True)
            if not was_report:
                (folder / MARKER).unlink()
            with suppress(OSError):  # Something else may have been put there since.
                for each in made:
                    each.rmdir()
            raise


def check_folder(folder: Path) -> None:
    """Raises `InputError` unless the folder is new, empty or an earlier report's."""
    with _explained_errors(folder):
        if _holds_something_else(folder):
            raise InputError(
                f"{folder} exists and is not a Fogbench report, so it was left as it is. "
                "Choose a new or empty folder with --out."
            )


def _begin(draft: Path) -> None:
    shutil.rmtree(draft, ignore_errors=True)  # A report that was killed leaves its draft.
    for name in _OWN_FOLDERS:
        (draft / name).mkdir(parents=True)
    (draft / "assets" / "fogbench.css").write_text(stylesheet(), encoding="utf-8")
    (draft / "assets" / "fogbench.js").write_text(script(), encoding="utf-8")


def _replace(folder: Path, draft: Path) -> None:
    for name in _OWN_PAGES:
        (folder / name).unlink(missing_ok=True)
    for name, pattern in _OWN_FOLDERS.items():
        (folder / name).mkdir(exist_ok=True)
        for file in (folder / name).glob(pattern):
            file.unlink()
    for file in [file for file in draft.rglob("*") if file.is_file()]:
        file.replace(folder / file.relative_to(draft))
    shutil.rmtree(draft)


@contextmanager
def _explained_errors(folder: Path) -> Iterator[None]:
    try:
        yield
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
