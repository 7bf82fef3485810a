"""CSV files for spreadsheets, in which users' text stays text."""

import codecs
import csv
import io
import os
import re
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from itertools import chain
from pathlib import Path
from typing import IO, TypeAlias

from fogbench.core.errors import InputError, WorkError
from fogbench.core.text import at_home, printable

Cell: TypeAlias = str | float | None

# Where commas mark decimals, Excel splits a line at semicolons, so a cell may start after one.
_FORMULA_START = re.compile(r"""(^|;)(?=[\s"]*[=+\-@＝＋－＠])""")


def as_text(text: str) -> str:
    """The text, with an apostrophe wherever a spreadsheet would see a formula begin."""
    return _FORMULA_START.sub(r"\1'", printable(text))


def check_csv_paths(paths: Iterable[Path | None], keep: Iterable[Path | None]) -> None:
    """Ask before long work. None of these may take another's place, or that of a file to keep."""
    taken = [at_home(path) for path in keep if path]
    for path in (at_home(path) for path in paths if path):
        for other in taken:
            both_exist = path.exists() and other.exists()
            if path.resolve() == other.resolve() or (both_exist and path.samefile(other)):
                raise InputError(f"{other} would be overwritten. Name another file to write.")
        _check_place(path)
        taken.append(path)


def _check_place(path: Path) -> None:
    """Refuses a place where a CSV file cannot or should not go."""
    path = at_home(path)
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name a file, such as {path / 'results.csv'}.")
    if path.suffix.lower() in (".fog", ".py", ".pl", ".toml", ".xlsx", ".zip"):
        raise InputError(f"{path} is no name for a CSV file. Let it end in .csv.")
    nearest = next(folder for folder in path.absolute().parents if folder.exists())
    if not (nearest.is_dir() and os.access(path if path.exists() else nearest, os.W_OK)):
        raise InputError(f"{path}: cannot write here. Check the path and its permissions.")


def write_csv(path: Path, header: Sequence[str], rows: Iterable[Sequence[Cell]]) -> None:
    """Writes UTF-8. Pass numbers as numbers: text that starts with a minus gains an apostrophe."""
    _check_place(path)
    with replacing(path) as file, tempfile.TemporaryFile() as body:
        text = io.TextIOWrapper(body, "utf-8", newline="")
        writer = csv.writer(text)
        is_ascii = True
        for row in chain([header], rows):
            cells = [as_text(cell) if isinstance(cell, str) else cell for cell in row]
            is_ascii = is_ascii and all(cell.isascii() for cell in cells if isinstance(cell, str))
            writer.writerow(cells)
        text.detach().seek(0)
        # Without the mark Excel garbles other letters, and with it some scripts miss a header.
        file.write(b"" if is_ascii else codecs.BOM_UTF8)
        shutil.copyfileobj(body, file)


@contextmanager
def replacing(path: Path) -> Iterator[IO[bytes]]:
    """A file that takes the place of `path` only once it is whole."""
    path = at_home(path)
    try:
        if path.exists() and not path.is_file():  # A pipe or a device cannot be replaced.
            with path.open("wb") as stream:
                yield stream
            return
        target = path.resolve()
        target.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".fogbench-", dir=target.parent) as folder:
            draft = Path(folder, target.name)
            with draft.open("wb") as file:
                yield file
            draft.replace(target)
    except OSError as error:
        raise WorkError(
            f"{path} could not be written: {error.strerror}. "
            "Close it in other programs, and check the disk's free space."
        ) from error
