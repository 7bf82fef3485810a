"""Unpacking zips that others made: nothing lands outside the folder, and nothing is too large."""

import errno
import io
import shutil
import stat
import unicodedata
import zipfile
import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path, PurePosixPath, PureWindowsPath

from fogbench.core.errors import InputError, WorkError
from fogbench.core.text import shortened
from fogbench.loading.content_hash import bundled_libraries, is_clutter

MAX_FILES = 2_000
MAX_BYTES = 300_000_000
"""The limits of one submission, unpacked. What is left out does not count."""
MAX_LISTING_BYTES = 16_000_000
"""A zip's list of files: room for some 100,000 names."""
OTHER_ARCHIVES = (".rar", ".7z", ".tar", ".gz", ".tgz", ".bz2", ".xz")

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DAMAGE = (zipfile.BadZipFile, zlib.error, EOFError, ValueError, OverflowError, NotImplementedError)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Refusal(InputError):
    """Why an upload cannot be used. It is one team's trouble, and the others go on."""


@dataclass(frozen=True)
class Member:
    """A file in a zip."""

    path: PurePosixPath
    info: zipfile.ZipInfo


class _ModestFile(io.BufferedReader):
    """`zipfile` reads a whole list of files at once, and takes seconds to parse a huge one."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > MAX_LISTING_BYTES:
            raise Refusal("it holds too many files. Zip only the agent and what it needs")
        return super().read(size)


class Archive:
    def __init__(self, opened: zipfile.ZipFile) -> None:
        self._zip = opened
        named = ((_name_of(info), info) for info in opened.infolist())
        self.members = [
            Member(PurePosixPath(name), info) for name, info in named if not name.endswith("/")
        ]

    def extract(self, members: Sequence[Member], folder: Path) -> list[str]:
        """Writes the members that matter below `folder`, and returns what it left out."""
        for member in members:
            _check_path(member.path)
        libraries = bundled_libraries(member.path for member in members)
        wanted = [
            member
            for member in members
            if not is_clutter(member.path.parts) and libraries.isdisjoint(member.path.parents)
        ]
        _check_limits(wanted)
        for member in wanted:
            self._write(member, folder / member.path)
        return sorted(map(str, libraries))

    def _write(self, member: Member, target: Path) -> None:
        name = shortened(str(member.path))
        try:
            target.parent.mkdir(parents=True, exist_ok=True)
            # `zipfile` stops at the declared size, so the limits hold for a zip that lies.
            with self._zip.open(member.info) as packed, target.open("xb") as file:
                shutil.copyfileobj(packed, file)
        except (FileExistsError, NotADirectoryError):
            raise Refusal(f"it holds the name {name} twice. Zip it again") from None
        except OSError as error:
            if error.errno in _NO_ROOM:
                raise WorkError(
                    f"There is no room to unpack submissions: {error.strerror}. "
                    "Free some space, or set TMPDIR to a folder on another disk."
                ) from error
            raise Refusal(f"{name} cannot be unpacked: {error.strerror}. Zip it again") from None
        except _DAMAGE:
            raise Refusal(f"{name} is damaged in it. Zip it again") from None


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    """Opens a zip. A `Refusal` from it reads on from "X is refused: "."""
    try:
        file = _ModestFile(io.FileIO(path))
    except OSError as error:
        raise Refusal(f"it cannot be read: {error.strerror}") from None
    with file:
        try:
            opened = zipfile.ZipFile(file)
        except Refusal:
            raise
        except (*_DAMAGE, OSError):
            raise Refusal("it is not a zip, or it is damaged or cut short. Zip it again") from None
        with opened:
            yield Archive(opened)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_archive(name: str) -> bool:
    return is_zip(name) or name.lower().endswith(OTHER_ARCHIVES)


def _name_of(info: zipfile.ZipInfo) -> str:
    name = info.filename
    if not info.flag_bits & _UTF8_NAME:
        # Many tools write UTF-8 without saying so, and `zipfile` then takes it for code page 437.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode("utf-8")
    # macOS stores accents apart from their letters, while source code has them joined.
    return unicodedata.normalize("NFC", name).replace("\\", "/")


def _check_path(path: PurePosixPath) -> None:
    has_drive = any(PureWindowsPath(part).drive for part in path.parts if ":" in part)
    if path.is_absolute() or ".." in path.parts or has_drive or not path.parts:
        raise Refusal(f"{shortened(str(path))} would land outside its folder. Zip the folder alone")
    if len(path.parts) > 50:
        raise Refusal(f"{shortened(str(path))} lies more than 50 folders deep. Leave it out")


def _check_limits(members: Sequence[Member]) -> None:
    if len(members) > MAX_FILES:
        raise Refusal(f"it holds {len(members):,} files, and the limit is {MAX_FILES:,}")
    if (size := sum(member.info.file_size for member in members)) > MAX_BYTES:
        raise Refusal(f"it unpacks to {size:,} bytes, and the limit is {MAX_BYTES:,}")
    for member in members:
        name, info = shortened(str(member.path)), member.info
        if stat.S_ISLNK(info.external_attr >> 16):
            raise Refusal(f"{name} is a link. Put the file itself there")
        if info.flag_bits & _ENCRYPTED:
            raise Refusal("it needs a password. Zip it without one")
        # Only these two are unpacked in bounded memory.
        if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise Refusal(f"{name} has an unusual compression. Zip it with the usual, Deflate")
