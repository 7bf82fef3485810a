"""The names that Moodle and Canvas give to files in their downloads."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import PurePosixPath

from fogbench.loading.group_ids import group_id

MOODLE, CANVAS = "Moodle", "Canvas"

# Sites put more before the name, so the id is the last number before the fixed words.
_MOODLE = re.compile(
    r"(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?", re.S
)
_CANVAS = re.compile(
    r"(?P<name>[^\W\d_].*?)(?P<late>_LATE|_late)?_(?P<id>[0-9]+)"
    r"_(?P<attachment>[0-9]{1,18})_(?P<file>.+)",
    re.S,
)


@dataclass(frozen=True)
class Uploader:
    """Who handed something in: a student or, in a group assignment, a group."""

    platform: str
    id: str
    name: str
    late: bool = False

    @property
    def group(self) -> str | None:
        """The group's number, if the platform names one. Older Moodles add `-Full Name`."""
        names = (self.name, self.name.partition("-")[0])
        return next(filter(None, (group_id(n) for n in names if not n.strip().isdigit())), None)


@dataclass(frozen=True)
class PlatformName:
    uploader: Uploader
    file: str
    """The name that the student gave. Empty for a folder of Moodle's."""
    attachment: int = 0
    """On Canvas it grows with each upload."""
    is_file_upload: bool = True
    """False for text typed into Moodle, comments and the like."""


def read_name(name: str) -> PlatformName | None:
    name = unicodedata.normalize("NFC", name)
    if found := _MOODLE.fullmatch(name):
        uploader = Uploader(MOODLE, found["id"], found["name"])
        return PlatformName(uploader, found["file"] or "", is_file_upload=found["kind"] == "file")
    if found := _CANVAS.fullmatch(name):
        uploader = Uploader(CANVAS, found["id"], found["name"], late=bool(found["late"]))
        return PlatformName(uploader, found["file"], int(found["attachment"]))
    return None


def before_resubmission(file: str) -> str:
    """Undoes Canvas's renaming of a later upload: `agent-2.py` gives `agent.py`."""
    path = PurePosixPath(file)
    stem = re.sub(r"(?<=.)-[0-9]{1,2}$", "", path.stem)
    return file if group_id(path.stem) and not group_id(stem) else stem + path.suffix
