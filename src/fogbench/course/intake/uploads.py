"""From the items of a download to uploads: what one team or student handed in, as an entrant."""

import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fogbench.core.entrant import Entrant
from fogbench.core.spec import WorldSpec
from fogbench.course.intake.downloads import Item
from fogbench.course.intake.platforms import (
    CANVAS,
    PlatformName,
    Uploader,
    before_resubmission,
    read_name,
)
from fogbench.loading.archives import Refusal, is_archive
from fogbench.loading.content_hash import is_clutter
from fogbench.loading.group_ids import group_id
from fogbench.loading.resolve import refused_entrant, submission_entrant
from fogbench.loading.scratch import scratch_folder
from fogbench.loading.submissions import library_note, listed


@dataclass(frozen=True)
class Upload:
    entrant: Entrant
    title: str
    """What it is called in the download."""
    group: str | None
    """The number of the group that it is for, where a name gives one."""
    uploader: Uploader | None = None
    is_folder: bool = False


def platform_of(items: Sequence[Item]) -> str | None:
    """Tells which platform named the uploads. Canvas's pattern is loose, so most must fit it."""
    names = [(item, read_name(item.path.name)) for item in items]
    platforms = [name.uploader.platform for _, name in names if name]
    if others := set(platforms) - {CANVAS}:
        return others.pop()
    from_canvas = sum(1 for item, name in names if name and not item.is_folder)
    return CANVAS if from_canvas > sum(map(_is_packed, items)) / 2 else None


def find_uploads(
    spec: WorldSpec, items: Sequence[Item], platform: str | None
) -> tuple[list[Upload], list[str]]:
    """The uploads, and the names of the items that belong to none."""
    by_uploader: defaultdict[str, list[tuple[Item, PlatformName]]] = defaultdict(list)
    uploads, ignored = [], []
    # Scripts beside teams' folders are the instructor's tools, not agents.
    suffixes = {Path(name).suffix for name in spec.entry_files}
    takes_scripts = platform is None and not any(map(_is_packed, items))
    for item in items:
        name = read_name(item.path.name)
        if name and name.uploader.platform == platform:
            if name.is_file_upload:
                by_uploader[name.uploader.id].append((item, name))
            else:
                ignored.append(item.path.name)
        elif _is_packed(item):
            uploads.append(_packed_upload(spec, item))
        elif takes_scripts and item.path.suffix.lower() in suffixes:
            uploads.append(_script_upload(spec, item))
        else:
            ignored.append(item.path.name)
    uploads += (_platform_upload(spec, named) for named in by_uploader.values())
    return uploads, ignored


def _is_packed(item: Item) -> bool:
    return item.is_folder or is_archive(item.path.name)


def _packed_upload(spec: WorldSpec, item: Item) -> Upload:
    name = item.path.name if item.is_folder else item.path.stem.removesuffix(".tar")
    if item.refusal:
        entrant = refused_entrant(name, "", item.refusal)
    else:
        entrant = _noted(submission_entrant(spec, item.path, name), _library_notes([item]))
    return Upload(entrant, item.path.name, group_id(name), is_folder=item.is_folder)


def _script_upload(spec: WorldSpec, item: Item) -> Upload:
    script, folder = item.path, scratch_folder()
    entry = next(name for name in spec.entry_files if name.endswith(script.suffix.lower()))
    try:
        _copy(item, folder / entry)
        entrant = submission_entrant(spec, folder, script.stem)
        entrant = replace(entrant, misnamed=(f"{script.name} must be named {entry}, in a folder.",))
    except Refusal as refusal:
        entrant = refused_entrant(script.stem, "", str(refusal))
    return Upload(entrant, script.name, group_id(script.stem))


def _platform_upload(spec: WorldSpec, named: list[tuple[Item, PlatformName]]) -> Upload:
    uploader = max(named, key=lambda pair: pair[1].attachment)[1].uploader
    titles = [name.file or item.path.name for item, name in named]
    group = uploader.group
    try:
        folder, notes = _gather(spec, named)
        files = sorted(path for path in folder.iterdir() if not is_clutter([path.name]))
        titles = [file.name for file in files]
        entrant, claimed = _entrant_of(spec, folder, files, uploader.name)
        if group and claimed and claimed != group:
            notes.append(f"It is named for group {claimed}, but {uploader.name} handed it in.")
        group = group or claimed
        entrant = _noted(entrant, notes + _library_notes([item for item, _ in named]))
    except Refusal as refusal:
        entrant = refused_entrant(uploader.name, "", str(refusal))
        group = group or _group_of_archives(titles)
    return Upload(entrant, f"{listed(titles)} from {uploader.name}", group, uploader)


def _gather(spec: WorldSpec, named: list[tuple[Item, PlatformName]]) -> tuple[Path, list[str]]:
    """One uploader's files in one folder, under the names that the student gave them."""
    if len(named) == 1 and (only := named[0][0]).is_folder and not only.refusal:
        return only.path, []
    notes = []
    latest: dict[str, Item] = {}
    code = tuple(Path(name).suffix for name in spec.entry_files)
    # Only the numbering of code or a zip shows a resubmission: `model-1.pt` may be meant so.
    resubmitted = named[0][1].uploader.platform == CANVAS and any(
        before_resubmission(name.file) != name.file
        for _, name in named
        if is_archive(name.file) or name.file.endswith(code)
    )
    for item, name in sorted(named, key=lambda pair: pair[1].attachment):
        file = before_resubmission(name.file) if resubmitted else name.file
        if file != name.file or (name.attachment and file in latest):
            notes.append(f"Took the resubmission {name.file} as {file}.")
        elif file in latest:
            raise Refusal(f"It is ambiguous which upload is meant: {name.uploader.name} has two.")
        latest[file] = item
    folder = scratch_folder()
    for file, item in latest.items():
        _copy(item, folder / file)
    return folder, notes


def _entrant_of(
    spec: WorldSpec, folder: Path, files: list[Path], name: str
) -> tuple[Entrant, str | None]:
    """The entrant that an uploader's files make, and the group that they are named for."""
    archives = [file for file in files if is_archive(file.name)]
    claimed = _group_of_archives([archive.name for archive in archives])
    loose = [file for file in files if file.name.lower() in spec.entry_files]
    if loose and claimed:
        names = listed(file.name for file in archives + loose)
        raise Refusal(f"It is ambiguous which upload is meant: {names}. Keep one.")
    if len(archives) == 1 and not loose:
        entrant = submission_entrant(spec, archives[0], name)
        if beside := [file.name for file in files if file not in archives]:
            entrant = _noted(entrant, [f"Left out {listed(beside)}, beside the zip."])
    else:
        entrant = submission_entrant(spec, folder, name)
        # Assignments with one role ask for the agent's file alone, not for a zip.
        as_asked = len(spec.roles) == 1 and any(file.name in spec.entry_files for file in loose)
        problem = f"The upload must be one <group id>.zip, not {listed(f.name for f in files)}."
        entrant = replace(entrant, misnamed=() if as_asked or entrant.load_error else (problem,))
    return entrant, claimed or (group_id(entrant.file.parent.name) if entrant.file else None)


def _group_of_archives(names: list[str]) -> str | None:
    stems = [Path(name).stem.removesuffix(".tar") for name in names if is_archive(name)]
    groups = set(map(group_id, stems)) - {None}
    return groups.pop() if len(groups) == 1 else None


def _copy(item: Item, target: Path) -> None:
    if item.refusal:
        raise Refusal(item.refusal)
    try:
        shutil.copyfile(item.path, target)
    except (PermissionError, IsADirectoryError) as error:
        raise Refusal(f"{item.path.name} cannot be read as a file: {error.strerror}.") from None


def _library_notes(items: list[Item]) -> list[str]:
    return [library_note(name) for item in items for name in item.left_out]


def _noted(entrant: Entrant, notes: list[str]) -> Entrant:
    return replace(entrant, notes=(*notes, *entrant.notes))
