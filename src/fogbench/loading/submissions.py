"""Finding the agent in a folder or a zip, as students really pack them. Nothing is guessed."""

import re
import shutil
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from fogbench.core.capabilities.layout import Layout
from fogbench.core.capabilities.program import MANIFEST
from fogbench.core.errors import InputError
from fogbench.core.text import shortened
from fogbench.loading.archives import (
    Refusal,
    archive_stem,
    is_archive,
    is_tar,
    is_zip,
    open_archive,
)
from fogbench.loading.content_hash import list_files
from fogbench.loading.group_ids import group_id
from fogbench.loading.scratch import scratch_folder
from fogbench.loading.stand_ins import convert, find_stand_ins, stands_in_for

MAX_NESTED_ZIPS = 3
_NAMES_SHOWN = 5


@dataclass(frozen=True)
class Submission:
    entry: Path
    """The agent's file on disk. Its folder is the submission's own."""
    place: PurePosixPath
    """Where that file was in the upload, such as `7/agent.py`."""
    notes: tuple[str, ...]
    """What was put right or left out."""
    has_course_layout: bool = False
    """The world's `layout` found it, so the statement's naming does not apply."""


def open_submission(
    upload: Path, entry_files: Sequence[str], layout: Layout | None = None
) -> Submission:
    """The submission in a folder or an archive. Raises `Refusal` if there is not exactly one."""
    return _open(upload, entry_files, layout, MAX_NESTED_ZIPS)


def is_upload(path: Path, entry_files: Sequence[str]) -> bool:
    """Whether `open_submission` is for this path, and it is not simply an agent's file."""
    return path.is_dir() or is_archive(path.name) or bool(stands_in_for(path.name, entry_files))


def naming_problems(upload: Path, place: PurePosixPath, entry_files: Sequence[str]) -> list[str]:
    """How an upload departs from `<group id>.zip` with `<group id>/agent.py`, or that folder."""
    is_packed = not upload.is_dir()
    stem = archive_stem(upload.name) if is_packed else upload.name
    group = group_id(stem) or group_id(place.parent.name) or "<group id>"
    group = stem if re.fullmatch(f"0+{group}", stem) else group
    named = (name for name in entry_files if name.lower() == place.name.lower())
    entry = next(named, None) or stands_in_for(place.name, entry_files)
    name, inside = (f"{group}.zip", f"{group}/{entry}") if is_packed else (group, entry)
    problems = []
    if upload.name != name:
        problems.append(f"{upload.name} must be named {name}: the group's number and nothing else.")
    if str(place) != inside:
        problems.append(f"{upload.name} must hold {inside}, not {place}.")
    return problems


def library_note(folder: str) -> str:
    return f"Left out {folder}: bundled libraries are not used."


def listed(names: Iterable[object]) -> str:
    """A few names in words, and the number of the rest."""
    shown = [shortened(str(name), 100) for name in names]
    if len(shown) > _NAMES_SHOWN:
        shown[_NAMES_SHOWN:] = [f"{len(shown) - _NAMES_SHOWN:,} more"]
    return " and ".join(filter(None, [", ".join(shown[:-1]), *shown[-1:]]))


def _open(
    upload: Path, entry_files: Sequence[str], layout: Layout | None, depth_left: int
) -> Submission:
    if upload.is_file() and stands_in_for(upload.name, entry_files):
        return _converted(upload.parent, PurePosixPath(upload.name), [], entry_files, [])
    folder, left_out = (upload, []) if upload.is_dir() else _unpack(upload)
    files, libraries = list_files(folder)
    notes = [library_note(name) for name in left_out + libraries]
    if is_tar(upload.name) and not upload.is_dir():
        notes.append(f"Unpacked {upload.name}, which is a tar archive and not a zip.")
    paths = [PurePosixPath(file.relative_to(folder).as_posix()) for file in files]
    has_manifest = any(path.name.lower() == MANIFEST for path in paths)
    try:
        if layout and not has_manifest and (located := layout.locate(folder, paths)):
            return Submission(folder / located.place, located.place, (*notes, *located.notes), True)
    except InputError as error:
        raise Refusal(str(error)) from None
    if place := _find_entry(paths, entry_files):
        notes += _layout_notes(place, paths, entry_files, levels=0 if upload.is_dir() else 1)
        return Submission(folder / place, place, tuple(notes))
    archives = [path for path in paths if is_archive(path.name)]
    # A notebook beside an archive is more likely the report than the agent.
    if not archives and (stand_ins := find_stand_ins(paths, entry_files)):
        if len(stand_ins) > 1:
            raise Refusal(f"It is ambiguous which agent is meant: {listed(stand_ins)}. Keep one.")
        return _converted(folder, stand_ins[0], paths, entry_files, notes)
    if len(archives) > 1:
        raise Refusal(
            f"There are several archives in it: {listed(archives)}. Keep one. A whole class's "
            "download goes to `fogbench tournament FILE --dry-run`, or to `eval --submissions`."
        )
    if PurePosixPath("policy.pth") in paths and not archives:
        raise Refusal(f"This is a Stable-Baselines3 model. Play it as policy,path={upload.name}.")
    if not archives:
        holds = f" It holds {listed(paths)}." if paths else " It is empty."
        wanted = " or ".join(name for name in entry_files if name != MANIFEST)
        reason = f"The submission has no {wanted}.{holds} A program needs an {MANIFEST}."
        raise Refusal(" ".join([reason, *notes[:_NAMES_SHOWN]]))
    if not depth_left:
        raise Refusal(f"Its zips are nested more than {MAX_NESTED_ZIPS} deep. Zip the folder once.")
    inner = _open(folder / archives[0], entry_files, layout, depth_left - 1)
    notes.append(f"Unpacked {archives[0]}, a zip inside the submission.")
    return replace(inner, place=archives[0] / inner.place, notes=(*notes, *inner.notes))


def _converted(
    folder: Path,
    place: PurePosixPath,
    paths: list[PurePosixPath],
    entry_files: Sequence[str],
    notes: list[str],
) -> Submission:
    """Makes the agent's file from the one at `place`, in a copy of that one's folder."""
    copy, entry = scratch_folder(), stands_in_for(place.name, entry_files)
    assert entry is not None
    for path in {place, *paths}:
        if place.parent in path.parents:
            (copy / path).parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(folder / path, copy / path)
    note = convert(copy / place, entry)
    return Submission(copy / place.with_name(entry), place, (*notes, note))


def _unpack(upload: Path) -> tuple[Path, list[str]]:
    if not (is_zip(upload.name) or is_tar(upload.name)):
        raise Refusal(f"{upload.name} is not a zip or a tar archive. Submit a .zip.")
    folder = scratch_folder()
    try:
        with open_archive(upload) as archive:
            return folder, archive.extract(archive.members, folder)
    except Refusal as refusal:
        raise Refusal(f"{upload.name} is refused: {refusal}.") from None


def _find_entry(paths: list[PurePosixPath], entry_files: Sequence[str]) -> PurePosixPath | None:
    names = [name.lower() for name in entry_files]
    found = [path for path in paths if path.name.lower() in names]
    if not found:
        return None
    top = min(found, key=lambda path: (len(path.parts), names.index(path.name.lower())))

    def is_rival(other: PurePosixPath) -> bool:
        if other.parent == top.parent:
            return other.name.lower() == top.name.lower()
        # A module deeper in the agent's own folder is its own business, unless it lies where
        # the agent itself should: in a folder that is named for a group.
        return top.parent not in other.parents or group_id(other.parent.name) is not None

    if len(rivals := [path for path in found if is_rival(path)]) > 1:
        raise Refusal(f"It is ambiguous which agent is meant: {listed(rivals)}. Keep one.")
    return top


def _layout_notes(
    place: PurePosixPath, paths: list[PurePosixPath], entry_files: Sequence[str], levels: int
) -> list[str]:
    notes = []
    if len(place.parts) - 1 > levels:
        notes.append(f"Found the agent further down, at {place}.")
    elif len(place.parts) - 1 < levels:
        notes.append(f"Found {place} at the top of the zip, with no folder around it.")
    if place.name not in entry_files:
        notes.append(f"Took {place.name} for {place.name.lower()}.")
    if outside := [path for path in paths if place.parent not in path.parents]:
        notes.append(f"Left out what is outside the agent's folder: {listed(outside)}.")
    inside = [path for path in paths if place.parent in path.parents and path != place]
    if namesakes := [path for path in inside if path.name.lower() == place.name.lower()]:
        notes.append(f"The agent is {place}, not {listed(namesakes)} below it.")
    return notes
