"""Listing the top-level files and folders of a class's download, which is a folder or a zip."""

import os
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path, PurePosixPath

from fogbench.core.errors import InputError
from fogbench.course.intake.platforms import read_name
from fogbench.loading.archives import Archive, Member, Refusal, is_zip, open_archive
from fogbench.loading.content_hash import is_clutter
from fogbench.loading.group_ids import group_id
from fogbench.loading.scratch import scratch_folder

MAX_ITEMS = 5_000
MAX_DOWNLOAD_BYTES = 50_000_000_000


@dataclass(frozen=True)
class Item:
    """A file or a folder at the top of the download."""

    path: Path
    is_folder: bool
    refusal: str | None = None
    """Why it could not be taken out of the download's zip."""
    left_out: tuple[str, ...] = ()


def list_download(source: Path, entry_files: Sequence[str]) -> list[Item]:
    if source.is_dir():
        items = _folder_items(source, entry_files)
    elif not source.exists():
        raise InputError(f"{source}: there is no such folder or zip. Check the path.")
    elif not is_zip(source.name):
        raise InputError(f"{source}: give a folder of submissions, or the platform's .zip.")
    else:
        try:
            with open_archive(source) as archive:
                items = _zip_items(archive, entry_files)
        except Refusal as refusal:
            raise InputError(
                f"{source} is refused: {refusal}. If it is a download, download it again, "
                "or unpack it and give the folder."
            ) from None
    if len(items) > MAX_ITEMS:
        raise InputError(f"{source} holds more than {MAX_ITEMS:,} uploads. Is it the right place?")
    return items


def _folder_items(folder: Path, entry_files: Sequence[str]) -> list[Item]:
    try:
        paths = sorted(path for path in folder.iterdir() if not _is_hidden(path.name))
        if len(paths) == 1 and paths[0].is_dir() and not paths[0].is_symlink():
            inside = [path.name for path in paths[0].iterdir()]
            if _is_wrapper(paths[0].name, inside, entry_files):
                return _folder_items(paths[0], entry_files)
        return [Item(path, path.is_dir()) for path in paths if path.is_dir() or path.is_file()]
    except OSError as error:
        raise InputError(f"{error.filename}: cannot read this: {error.strerror}.") from None


def _zip_items(archive: Archive, entry_files: Sequence[str]) -> list[Item]:
    members = [member for member in archive.members if member.path.parts]
    if sum(member.size for member in members) > MAX_DOWNLOAD_BYTES:
        raise Refusal(f"it unpacks to more than {MAX_DOWNLOAD_BYTES:,} bytes")
    by_top = _by_top(members)
    if len(by_top) == 1:
        ((top, members),) = by_top.items()
        inside = _by_top([_one_level_up(m) for m in members if len(m.path.parts) > 1])
        if inside and _is_wrapper(top, list(inside), entry_files):
            by_top = inside
    if len(by_top) > MAX_ITEMS:
        raise Refusal(f"it holds more than {MAX_ITEMS:,} uploads")
    folder = scratch_folder()
    return [_extract(archive, top, by_top[top], folder) for top in sorted(by_top)]


def _extract(archive: Archive, top: str, members: list[Member], folder: Path) -> Item:
    if top in ("/", "//", ".."):
        raise Refusal(f"{members[0].path} would land outside its folder")
    path = folder / top
    try:
        left_out = archive.extract(members, folder)
        if not os.path.lexists(path):
            raise Refusal("it holds nothing but libraries and clutter")
    except Refusal as refusal:
        return Item(path, len(members[0].path.parts) > 1, f"{top} is refused: {refusal}.")
    return Item(path, path.is_dir(), left_out=tuple(left_out))


def _by_top(members: list[Member]) -> dict[str, list[Member]]:
    by_top = defaultdict(list)
    for member in members:
        if not _is_hidden(member.path.parts[0]):
            by_top[member.path.parts[0]].append(member)
    return by_top


def _one_level_up(member: Member) -> Member:
    return replace(member, path=PurePosixPath(*member.path.parts[1:]))


def _is_wrapper(name: str, inside: list[str], entry_files: Sequence[str]) -> bool:
    """Whether a lone folder holds the class, and not one team."""
    has_agent = any(n.lower().removesuffix(".txt") in entry_files for n in inside)
    is_a_teams = group_id(name) or read_name(name) or has_agent
    return not is_a_teams


def _is_hidden(name: str) -> bool:
    return (name.startswith(".") and name != "..") or is_clutter([name])
