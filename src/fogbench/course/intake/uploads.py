"""From the items of a download to uploads: what one team or student handed in, as an entrant."""

import shutil
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from fogbench.core.capabilities.program import entry_files
from fogbench.core.entrant import Entrant
from fogbench.core.spec import WorldSpec
from fogbench.course.intake.downloads import Item
from fogbench.course.intake.platforms import (
    CANVAS,
    PlatformName,
    Uploader,
    earlier_names,
    read_name,
)
from fogbench.loading.archives import Refusal, archive_stem, is_archive
from fogbench.loading.content_hash import is_clutter
from fogbench.loading.group_ids import group_id
from fogbench.loading.resolve import refused_entrant, submission_entrant
from fogbench.loading.scratch import scratch_folder
from fogbench.loading.stand_ins import is_notebook, stands_in_for
from fogbench.loading.submissions import library_note, listed

_CODE_SEARCHED = 1_000_000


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
    fitting = [name.uploader for item, name in names if name and not item.is_folder]
    # Names such as `1_2025_03_lab.zip` fit too, but give many uploaders the same id.
    ids_differ = len({u.id for u in fitting}) == len({(u.id, u.name) for u in fitting})
    return CANVAS if ids_differ and len(fitting) > sum(map(_is_packed, items)) / 2 else None


def find_uploads(
    spec: WorldSpec, items: Sequence[Item], platform: str | None
) -> tuple[list[Upload], list[str]]:
    """The uploads, and the names of the items that belong to none."""
    by_uploader: defaultdict[str, list[tuple[Item, PlatformName]]] = defaultdict(list)
    uploads, ignored = [], []
    # Scripts beside teams' folders are the instructor's tools, not agents.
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
        elif takes_scripts and (entry := _entry_name(spec, item.path.name)):
            uploads.append(_script_upload(spec, item, entry))
        else:
            ignored.append(item.path.name)
    uploads += (_platform_upload(spec, named) for named in by_uploader.values())
    return uploads, ignored


def _is_packed(item: Item) -> bool:
    return item.is_folder or is_archive(item.path.name)


def _packed_upload(spec: WorldSpec, item: Item) -> Upload:
    name = item.path.name if item.is_folder else archive_stem(item.path.name)
    if item.refusal:
        entrant = refused_entrant(name, "", item.refusal)
    else:
        entrant = _noted(submission_entrant(spec, item.path, name), _library_notes([item]))
    return Upload(entrant, item.path.name, group_id(name), is_folder=item.is_folder)


def _entry_name(spec: WorldSpec, script: str) -> str | None:
    """Returns the name of the agent's file that a lone file of a team can serve as."""
    suffix = Path(script.lower().removesuffix(".txt")).suffix
    fitting = (entry for entry in spec.entry_files if Path(entry).suffix == suffix)
    return stands_in_for(script, entry_files(spec)) or next(fitting, None)


def _script_upload(spec: WorldSpec, item: Item, entry: str) -> Upload:
    script, folder = item.path.name, scratch_folder()
    name = Path(script.removesuffix(".txt")).stem
    try:
        _copy(item, folder / (script if is_notebook(script) else entry))
        entrant = submission_entrant(spec, folder, name)
        entrant = replace(entrant, misnamed=(f"{script} must be named {entry}, in a folder.",))
    except Refusal as refusal:
        entrant = refused_entrant(name, "", str(refusal))
    return Upload(entrant, script, group_id(name))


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
    first_names = _first_names(spec, named) if named[0][1].uploader.platform == CANVAS else {}
    for item, name in sorted(named, key=lambda pair: pair[1].attachment):
        file = first_names.get(name.file, name.file)
        if file != name.file or (name.attachment and file in latest):
            notes.append(f"Took the resubmission {name.file} as {file}.")
        elif file in latest:
            raise Refusal(f"It is ambiguous which upload is meant: {name.uploader.name} has two.")
        latest[file] = item
    folder = scratch_folder()
    for file, item in latest.items():
        _copy(item, folder / file)
    return folder, notes


def _first_names(spec: WorldSpec, named: list[tuple[Item, PlatformName]]) -> dict[str, str]:
    """Maps each file's name on Canvas to the name that the student gave it."""
    suffixes = (
        *(".ipynb", ".java", ".cpp", ".cc", ".hpp", ".h", ".js", ".cjs"),
        *(Path(entry).suffix + end for entry in entry_files(spec) for end in ("", ".txt")),
    )
    code = b"".join(_start_of(item) for item, name in named if name.file.endswith(suffixes))
    names = {name.file: earlier_names(name.file) for _, name in named}
    first = {file: names[file][-1] for file in names if is_archive(file) or file.endswith(suffixes)}
    resubmitted = any(file != name for file, name in first.items())
    for file in names.keys() - first.keys():
        # The number in `model-1.pt` may be meant, so the name that the code uses decides.
        used = (name for name in names[file] if name.encode(errors="replace") in code)
        first[file] = next(used, names[file][:2][-1] if resubmitted else file)
    return first


def _start_of(item: Item) -> bytes:
    try:
        with item.path.open("rb") as file:
            return file.read(_CODE_SEARCHED)
    except OSError:  # Copying it will say what is wrong.
        return b""


def _entrant_of(
    spec: WorldSpec, folder: Path, files: list[Path], name: str
) -> tuple[Entrant, str | None]:
    """The entrant that an uploader's files make, and the group that they are named for."""
    archives = [file for file in files if is_archive(file.name)]
    claimed = _group_of_archives([archive.name for archive in archives])
    loose = [file for file in files if file.name.lower() in entry_files(spec)]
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
        as_asked = len(spec.roles) == 1 and any(file.name in entry_files(spec) for file in loose)
        problem = f"The upload must be one <group id>.zip, not {listed(f.name for f in files)}."
        entrant = replace(entrant, misnamed=() if as_asked or entrant.load_error else (problem,))
    return entrant, claimed or (group_id(entrant.file.parent.name) if entrant.file else None)


def _group_of_archives(names: list[str]) -> str | None:
    stems = [archive_stem(name) for name in names if is_archive(name)]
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
