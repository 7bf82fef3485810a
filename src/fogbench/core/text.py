"""Users' text: reading it as people save it, and showing it safely."""

import math
import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from fogbench.core.errors import InputError

if TYPE_CHECKING:
    from charset_normalizer import CharsetMatch

_ENCODINGS = ["utf_8", "utf_16", "cp1252", "latin_1"]
# Only the first of a run of returns looks for its end, which keeps the time linear.
_LINE_END = re.compile("(?<!\r)\r+\n|\r")
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")


def at_home(path: str | os.PathLike[str]) -> Path:
    """Expands `~`. Unlike `Path.expanduser`, it leaves an unknown `~name` as it is."""
    return Path(os.path.expanduser(path))  # noqa: PTH111


def read_bytes(path: Path, what: str, limit: int) -> bytes:
    """The content of a user's file, which `what` names in errors, of at most `limit` bytes."""
    try:
        with at_home(path).open("rb") as file:
            content = file.read(limit + 1)
    except (FileNotFoundError, ValueError):
        raise InputError(f"{path}: there is no such {what}. Check the path.") from None
    except OSError as error:
        raise InputError(f"{path}: cannot read this {what}: {error.strerror}.") from None
    if len(content) > limit:
        raise InputError(f"{path}: this {what} is too large. The limit is {limit:,} bytes.")
    return content


def decode(content: bytes) -> "CharsetMatch | None":
    """Decodes UTF-8, marked UTF-16 or Windows' Western text. Returns None for anything else."""
    from charset_normalizer import from_bytes

    # Mazes and sheets are not prose, so guessing by their letters goes wrong. With a sample of
    # one byte and no threshold, the first encoding that can decode the whole file is taken.
    return from_bytes(
        content, steps=1, chunk_size=1, threshold=math.inf, cp_isolation=_ENCODINGS
    ).best()


def read_text(path: Path, what: str, limit: int = 1_000_000) -> str:
    """Reads a user's text file, with `\\n` for every line end. `what` names the file in errors."""
    decoded = decode(read_bytes(path, what, limit))
    if decoded is None or "\0" in str(decoded):
        raise InputError(f"{path}: this {what} is not text. Save it as plain text in UTF-8.")
    # DOS tools end a file with Ctrl-Z.
    return _LINE_END.sub("\n", str(decoded)).removesuffix("\x1a")


def printable(text: str) -> str:
    """The text with its control characters spelled out, so that it cannot drive a terminal."""
    return _CONTROLS.sub(lambda control: ascii(control[0])[1:-1], text)


def shortened(text: str, limit: int = 60) -> str:
    return text if len(text) <= limit else text[: limit - 3] + "..."
