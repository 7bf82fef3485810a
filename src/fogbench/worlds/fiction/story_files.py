"""Telling a playable story from other files, before the emulator sees it."""

import os
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from fogbench.core.errors import InputError
from fogbench.core.text import at_home, read_bytes
from fogbench.worlds.fiction.zmachine.image import word_at

STORY_LIMIT = 2_000_000
"""In bytes. The format itself ends at 512 KB, but some files are padded."""

_HEADER_SIZE = 64
_BLORB_HEADER_SIZE = 12
_MOST_CHUNKS = 100_000
_LENGTH_UNIT = {3: 2, 4: 4, 5: 4, 8: 8}
_WANTED = "Give a Z-machine story: a .z3, .z4, .z5, .z8 or .zblorb file."
_OTHER_FORMATS = {
    b"Glul": f"a Glulx story, which runs on another virtual machine. {_WANTED}",
    b"TADS": f"a TADS game. {_WANTED}",
    b"T3-image": f"a TADS game. {_WANTED}",
    b"PK\x03\x04": "a zip archive. Unpack it, and give the story inside.",
    b"\x1f\x8b": "a gzip archive. Unpack it, and give the story inside.",
    b"version https://git-lfs": "a Git LFS pointer. Fetch the story itself with: git lfs pull",
}


def read_story(path: Path) -> bytes:
    """The story in a file or in a Blorb package. Raises `InputError` if there is none to play."""
    content = None
    # A package or another format may be over the limit, and should still be named for what it is.
    with suppress(OSError), at_home(path).open("rb") as file:
        opening = file.read(_BLORB_HEADER_SIZE)
        if opening.startswith(b"FORM") and opening.endswith(b"IFRS"):
            content = _story_in_blorb(file, str(path))
        elif opening.startswith((b"FORM", b"Glul")):
            content = opening
    content = read_bytes(path, "story", STORY_LIMIT) if content is None else content
    check_story(content, str(path))
    return content


def check_story(content: bytes, source: str) -> None:
    """Raises `InputError`, saying what the file is, unless it is a whole story that we can run."""
    if problem := _other_format(content) or _damage(content):
        raise InputError(f"{source}: this is {problem}")


def _story_in_blorb(file: BinaryIO, source: str) -> bytes:
    """A package is a row of chunks, each with its kind and its length. Pictures are passed over."""
    for _ in range(_MOST_CHUNKS):
        header = file.read(8)
        kind, length = header[:4], int.from_bytes(header[4:])
        if kind == b"ZCOD":
            return file.read(min(length, STORY_LIMIT))
        if kind == b"GLUL":
            raise InputError(f"{source}: this is a Blorb package with {_OTHER_FORMATS[b'Glul']}")
        if not header:
            break
        file.seek(length + length % 2, os.SEEK_CUR)
    raise InputError(
        f"{source}: this is a Blorb package with no Z-machine story in it, or one cut short. "
        f"{_WANTED}"
    )


def _other_format(content: bytes) -> str | None:
    if content.startswith(b"FORM") and content[8:12] == b"IFZS":
        return f"a saved game, not a story. {_WANTED}"
    if content.lstrip().lower().startswith((b"<!doctype", b"<html")):
        return "a web page, not a story. Download the story file itself."
    return next((what for mark, what in _OTHER_FORMATS.items() if content.startswith(mark)), None)


def _damage(content: bytes) -> str | None:
    if not content:
        return f"an empty file. {_WANTED}"
    version = content[0]
    if not 1 <= version <= 8:
        return f"not a Z-machine story. {_WANTED}"
    if len(content) < _HEADER_SIZE:
        return f"not a Z-machine story, or one cut short at {len(content)} bytes. {_WANTED}"
    start, dictionary, objects, variables, static = (word_at(content, a) for a in range(6, 16, 2))
    if (
        min(start, dictionary, objects, variables) < _HEADER_SIZE
        or max(objects, variables) > static
    ):
        return f"not a Z-machine story: its header makes no sense. {_WANTED}"
    if version not in _LENGTH_UNIT:
        return f"a Z-machine story of version {version}. Only versions 3, 4, 5 and 8 are supported."
    # The oldest stories do not give their length.
    length = word_at(content, 0x1A) * _LENGTH_UNIT[version] or len(content)
    if length <= max(start, dictionary, static) and length <= len(content):
        return f"not a whole Z-machine story: its header points past its end. {_WANTED}"
    if len(content) < length:
        return (
            f"a Z-machine story that is cut short: it has {len(content):,} of its {length:,} "
            "bytes. Download or copy it again."
        )
    return None
