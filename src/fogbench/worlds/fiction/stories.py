"""Finding a story: Fogbench's own, one to download, a user's file, or one named by its hash."""

import os
import re
import sys
import warnings
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import dataclass, field
from hashlib import sha256
from pathlib import Path
from typing import Any, NamedTuple

from fogbench.core.errors import InputError, WorkError, unknown_name
from fogbench.core.options import Kind
from fogbench.core.text import read_bytes
from fogbench.worlds.fiction.emulator import Emulator
from fogbench.worlds.fiction.story_files import STORY_LIMIT, read_story

OWN_NAME = "beacon"
OWN_FILE = Path(__file__).parent / "story" / "beacon.z5"
MIRROR_VARIABLE = "FOGBENCH_STORY_MIRROR"
_UNNAMED = "story"
_DOWNLOAD_SECONDS = 30


class Download(NamedTuple):
    file_name: str
    folder_url: str
    sha256: str
    licence: str


DOWNLOADS = {
    "zork1": Download(
        "zork1.z3",
        "https://raw.githubusercontent.com/historicalsource/zork1/"
        "97b7b3d68c075dd9af7da499c3e9690ada3471fd/COMPILED",
        "37084966477dff679282de42974b2077156b1bd68fad92a65d4ea94d8eb64d79",
        "Zork I, release 119. Copyright Microsoft, under the MIT licence.",
    ),
    "lostpig": Download(
        "LostPig.z8",
        "https://ifarchive.org/if-archive/games/zcode",
        "7bffe25e933aa22a2b1e9bfc8073bee5687d79a70394da19e50bfed5755368c4",
        "Lost Pig, release 2, by Admiral Jota. Its licence is reported as CC BY-NC-ND 3.0: "
        "no commercial use and no changes.",
    ),
}


@dataclass(frozen=True)
class Story:
    """A story is its hash, so a run goes on and replays wherever the file has moved."""

    sha256: str
    file: Path | None = field(default=None, compare=False)

    @property
    def name(self) -> str:
        names = {download.sha256: name for name, download in DOWNLOADS.items()}
        return (names | {OWN_STORY.sha256: OWN_NAME}).get(self.sha256, _UNNAMED)

    def __str__(self) -> str:
        return self.name

    def content(self) -> bytes:
        if content := self.find():
            return content
        if self.name in DOWNLOADS:
            return _download(DOWNLOADS[self.name])
        raise InputError(
            f"The story with the SHA-256 {self.sha256} is not on this machine. "
            f"Copy its file into {cache_folder()}, under any name."
        )

    def find(self) -> bytes | None:
        """The content, if it is on this machine."""
        for file in self._places():
            with suppress(InputError):
                content = read_bytes(file, "story", STORY_LIMIT)
                if sha256(content).hexdigest() == self.sha256:
                    return content
        return None

    def _places(self) -> Iterator[Path]:
        yield from filter(None, (self.file, OWN_FILE))
        yield cache_folder() / self.sha256
        yield from sorted(cache_folder().glob("*"))


OWN_STORY = Story(sha256(OWN_FILE.read_bytes()).hexdigest())


def cache_folder() -> Path:
    from platformdirs import user_cache_path

    return user_cache_path("fogbench") / "stories"


def _download(download: Download) -> bytes:
    import pooch

    source = os.environ.get(MIRROR_VARIABLE) or download.folder_url
    url = f"{source.rstrip('/')}/{download.file_name}"
    folder = cache_folder()
    print(f"Downloading {url} into {folder}\n{download.licence}", file=sys.stderr)
    pooch.get_logger().setLevel("WARNING")
    remedy = f"Try again, or put {download.file_name} into {folder} yourself."
    try:
        downloader = pooch.HTTPDownloader(timeout=_DOWNLOAD_SECONDS)
        file = pooch.retrieve(url, download.sha256, download.file_name, folder, None, downloader)
    except OSError as error:
        raise WorkError(f"Cannot download {url}: {error}. {remedy}") from None
    except ValueError:
        raise WorkError(f"{url} is not the expected story: its hash differs. {remedy}") from None
    return Path(file).read_bytes()


def _keep(story: Story, content: bytes) -> None:
    """Workers and replays know a story only by its hash, so they find it in the cache."""
    if Story(story.sha256).find():
        return
    folder = cache_folder()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        partial = folder / f"{story.sha256}.{os.getpid()}"
        partial.write_bytes(content)
        partial.replace(folder / story.sha256)
    except OSError as error:
        raise InputError(
            f"Cannot keep a copy of the story in {folder}: {error.strerror}. "
            "Set XDG_CACHE_HOME to a folder that you can write to."
        ) from None


def _read(value: Any) -> Story:
    if isinstance(value, Story):
        return value
    if isinstance(value, str):
        name = value.strip().lower()
        if hashed := re.fullmatch(r"\w+@([0-9a-f]{64})", name):
            return Story(hashed[1])
        if name == OWN_NAME:
            return OWN_STORY
        if name in DOWNLOADS:
            story = Story(DOWNLOADS[name].sha256)
            story.content()  # Now, so that workers do not each download it.
            return story
        if re.fullmatch(r"[\w-]*", name) and not Path(value).is_file():
            raise unknown_name("story (or give a file's path):", value, [OWN_NAME, *DOWNLOADS])
    content = read_story(Path(value))
    _try_out(content, Path(value))
    story = Story(sha256(content).hexdigest(), Path(value))
    _keep(story, content)
    return story


def _try_out(content: bytes, path: Path) -> None:
    """Starts the story once, so that what is wrong with it is known before any episode."""
    try:
        with closing(Emulator(content)) as emulator:
            scoring = emulator.scoring()
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    if scoring.address is None and not scoring.is_asked:
        note = "No score was found in it, so its score stays 0. Its share is 1 for a win, else 0."
    elif not scoring.highest:
        note = "It tells no highest score, and may keep no score. Its share is 1 for a win, else 0."
    elif scoring.is_asked:
        note = "Its score has to be asked for, so points for the move that ends it are not counted."
    else:
        return
    warnings.warn(f"{path.name}: {note}", stacklevel=1)


STORY = Kind(
    f"{OWN_NAME}, {', '.join(DOWNLOADS)} or the path of a Z-machine story",
    _read,
    lambda story: f"{story.name}@{story.sha256}",
    skips_bad_files=True,
)
