"""The names that Moodle and Canvas give to files in their downloads."""

import re
import unicodedata
from dataclasses import dataclass

from fogbench.loading.group_ids import group_id

MOODLE, CANVAS = "Moodle", "Canvas"

# Sites put more before the name, so the id is the last number before the fixed words.
_MOODLE = re.compile(
    r"(?P<name>.*?)_(?P<id>[0-9]+)_assignsubmission_(?P<kind>[a-z]+)(?:_(?P<file>.*))?", re.S
)
_CANVAS = re.compile(
    r"(?P<name>[^\W_].*?)(?P<late>_LATE|_late)?_(?P<id>[0-9]+)"
    r"_(?P<attachment>[0-9]{1,18})_(?P<file>.+)",
    re.S,
)
_ANONYMOUS = re.compile(
    r"(?P<late>LATE_)?(?P<name>anon_(?P<id>[0-9A-Za-z]{5}))"
    r"_(?P<attachment>[0-9]{1,18})_(?P<file>.+)",
    re.S,
)
# Canvas numbers the later uploads of a name, and from the ninth on gives them a UUID.
_LATER_UPLOAD = re.compile(r"(?<=.)-(?:[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|[0-9]{1,2})$")
_EXTENSIONS = re.compile(r"(?:\.[A-Za-z][A-Za-z0-9]*)*(?:\.[A-Za-z0-9]*)?$")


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
        if self.platform == CANVAS:
            return group_id(self.name)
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
    if found := _ANONYMOUS.fullmatch(name) or _CANVAS.fullmatch(name):
        uploader = Uploader(CANVAS, found["id"], found["name"], late=bool(found["late"]))
        return PlatformName(uploader, found["file"], int(found["attachment"]))
    return None


def earlier_names(file: str) -> list[str]:
    """Undoes Canvas's renaming step by step: `a-2-1.py` gives itself, `a-2.py` and `a.py`."""
    extensions = _EXTENSIONS.search(file)
    assert extensions is not None
    stems = [file[: extensions.start()]]
    while (shorter := _LATER_UPLOAD.sub("", stems[-1])) != stems[-1]:
        # The number in `group-3` is the group's.
        if group_id(stems[-1]) and not group_id(shorter):
            break
        stems.append(shorter)
    return [stem + extensions[0] for stem in stems]
