"""Unpacking zips and tar archives: nothing lands outside the folder, and nothing is too large."""

import errno
import io
import lzma
import shutil
import stat
import tarfile
import unicodedata
import zipfile
import zlib
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from functools import partial
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import Any

from fogbench.core.errors import InputError, WorkError
from fogbench.core.text import shortened
from fogbench.loading.content_hash import bundled_libraries, is_clutter

MAX_FILES = 2_000
MAX_BYTES = 300_000_000
"""The limits of one submission, unpacked. What is left out does not count."""
MAX_LISTING_BYTES = 16_000_000
"""A zip's list of files: room for some 100,000 names."""
MAX_TAR_FILES = 100_000
MAX_TAR_BYTES = 2_000_000_000
"""A tar archive has no list of files, so even what is left out has to be read through."""
_TARS = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz")
_NOT_OPENED = (".rar", ".7z", ".gz", ".bz2", ".xz")

_ENCRYPTED, _UTF8_NAME = 0x1, 0x800
_DAMAGE = (
    *(zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError),
    *(EOFError, ValueError, OverflowError, NotImplementedError, RecursionError),
)
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


class Refusal(InputError):
    """Why an upload cannot be used. It is one team's trouble, and the others go on."""


@dataclass(frozen=True)
class Member:
    """A file in an archive."""

    path: PurePosixPath
    size: int
    open: Callable[[], Any]
    refusal: str | None
    """Why it cannot be unpacked."""


class _ModestFile(io.BufferedReader):
    """`zipfile` reads a whole list of files at once, and takes seconds to parse a huge one."""

    def read(self, size: int | None = -1, /) -> bytes:
        if size is not None and size > MAX_LISTING_BYTES:
            raise Refusal("it holds too many files. Zip only the agent and what it needs")
        return super().read(size)


class _ModestTar(tarfile.TarFile):
    """`tarfile` reads a header at once too, whatever size it claims."""

    @classmethod
    def taropen(cls, name: Any, mode: Any = "r", fileobj: Any = None, **more: Any) -> Any:
        return super().taropen(name, mode, _ModestFile(fileobj), **more)


@dataclass(frozen=True)
class Archive:
    members: Sequence[Member]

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
            # Reading stops at the declared size, so the limits hold for an archive that lies.
            with member.open() as packed, target.open("xb") as file:
                shutil.copyfileobj(packed, file)
        except (FileExistsError, NotADirectoryError):
            raise Refusal(f"it holds the name {name} twice. Zip it again") from None
        except OSError as error:
            if error.errno in _NO_ROOM:
                raise WorkError(
                    f"There is no room to unpack submissions: {error.strerror}. "
                    "Free some space, or set TMPDIR to a folder on another disk."
                ) from error
            cause = error.strerror or "it is damaged"
            raise Refusal(f"{name} cannot be unpacked: {cause}. Zip it again") from None
        except _DAMAGE:
            raise Refusal(f"{name} is damaged in it. Zip it again") from None


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    """Opens a zip or a tar archive. A `Refusal` from it reads on from "X is refused: "."""
    with ExitStack() as stack:
        try:
            file = stack.enter_context(_ModestFile(io.FileIO(path)))
        except OSError as error:
            raise Refusal(f"it cannot be read: {error.strerror}") from None
        try:
            if is_tar(path.name):
                tar = stack.enter_context(_ModestTar.open(fileobj=file, encoding="utf-8"))
                members = list(_tar_members(tar))
            else:
                members = list(_zip_members(stack.enter_context(zipfile.ZipFile(file))))
        except Refusal:
            raise
        except (*_DAMAGE, OSError):
            kind = "tar archive" if is_tar(path.name) else "zip"
            raise Refusal(
                f"it is not a {kind}, or it is damaged or cut short. Zip it again"
            ) from None
        yield Archive(members)


def is_zip(name: str) -> bool:
    return name.lower().endswith(".zip")


def is_tar(name: str) -> bool:
    return name.lower().endswith(_TARS)


def is_archive(name: str) -> bool:
    return is_zip(name) or name.lower().endswith(_TARS + _NOT_OPENED)


def archive_stem(name: str) -> str:
    """`7` for `7.zip` and for `7.tar.gz`."""
    stem = PurePosixPath(name).stem
    return stem[:-4] if stem.lower().endswith(".tar") else stem


def _zip_members(opened: zipfile.ZipFile) -> Iterator[Member]:
    for info in opened.infolist():
        name = info.filename
        if not info.flag_bits & _UTF8_NAME:
            # Many tools write UTF-8 without saying so, and `zipfile` takes it for code page 437.
            with suppress(UnicodeError):
                name = name.encode("cp437").decode("utf-8")
        if not name.endswith(("/", "\\")):
            path = _path_of(name)
            refusal = _zip_refusal(info, shortened(str(path)))
            yield Member(path, info.file_size, partial(opened.open, info), refusal)


def _zip_refusal(info: zipfile.ZipInfo, name: str) -> str | None:
    if stat.S_ISLNK(info.external_attr >> 16):
        return f"{name} is a link. Put the file itself there"
    if info.flag_bits & _ENCRYPTED:
        return "it needs a password. Zip it without one"
    # Only these two are unpacked in bounded memory.
    if info.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
        return f"{name} has an unusual compression. Zip it with the usual, Deflate"
    return None


def _tar_members(opened: tarfile.TarFile) -> Iterator[Member]:
    names = 0
    for count, info in enumerate(opened, 1):
        names += info.offset_data - info.offset - tarfile.BLOCKSIZE
        too_many = count > MAX_TAR_FILES or names > 10 * MAX_LISTING_BYTES
        if too_many or not 0 <= info.size <= MAX_TAR_BYTES - info.offset_data:
            raise Refusal("it holds too much. Pack only the agent and what it needs")
        if not info.isdir():
            path = _path_of(info.name)
            link = f"{shortened(str(path))} is a link or a device. Put the file itself there"
            yield Member(
                path, info.size, partial(opened.extractfile, info), None if info.isreg() else link
            )


def _path_of(name: str) -> PurePosixPath:
    # macOS stores accents apart from their letters, while source code has them joined.
    return PurePosixPath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def _check_path(path: PurePosixPath) -> None:
    has_drive = any(PureWindowsPath(part).drive for part in path.parts if ":" in part)
    if path.is_absolute() or ".." in path.parts or has_drive or not path.parts:
        raise Refusal(f"{shortened(str(path))} would land outside its folder. Zip the folder alone")
    if len(path.parts) > 50:
        raise Refusal(f"{shortened(str(path))} lies more than 50 folders deep. Leave it out")


def _check_limits(members: Sequence[Member]) -> None:
    if len(members) > MAX_FILES:
        raise Refusal(f"it holds {len(members):,} files, and the limit is {MAX_FILES:,}")
    if (size := sum(member.size for member in members)) > MAX_BYTES:
        raise Refusal(f"it unpacks to {size:,} bytes, and the limit is {MAX_BYTES:,}")
    for member in members:
        if member.refusal:
            raise Refusal(member.refusal)
