"""From what a user names as an agent to an `Entrant`. No user's code is run here."""

import inspect
import json
import pkgutil
import re
from collections.abc import Mapping
from dataclasses import replace
from hashlib import sha256
from os import PathLike, fspath
from os.path import abspath
from pathlib import Path

from fogbench.core.agent import AgentClass
from fogbench.core.capabilities.layout import LAYOUT
from fogbench.core.capabilities.program import MANIFEST, entry_files
from fogbench.core.capabilities.submission import SUBMISSION
from fogbench.core.capabilities.words import WORDS
from fogbench.core.entrant import (
    NO_SOURCE,
    STATE_MARK,
    SUPPLIED,
    VERSION_PREFIX,
    AgentSource,
    Entrant,
)
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.options import SWITCH, Json, read_value, split_assignments, split_before_options
from fogbench.core.registry import builtin_agents
from fogbench.core.spec import WorldSpec
from fogbench.core.text import at_home, read_bytes
from fogbench.llm.entrants import with_own_model
from fogbench.loading.archives import Refusal, archive_stem
from fogbench.loading.class_copy import PortableClass
from fogbench.loading.content_hash import hash_files, local_modules, submission_files
from fogbench.loading.copies import copy_files, is_worth_copying
from fogbench.loading.group_ids import group_id
from fogbench.loading.missing_imports import as_it_runs_here
from fogbench.loading.scratch import scratch_folder
from fogbench.loading.scripts import SCRIPT_LIMIT, check_script
from fogbench.loading.submissions import is_upload, naming_problems, open_submission


def resolve_entrant(spec: WorldSpec, source: AgentSource) -> Entrant:
    if isinstance(source, Entrant):
        return source
    if not isinstance(source, str | PathLike):
        return _class_entrant(spec, source)
    text = fspath(source)
    target, *assignments = [text] if _exists(text) else split_before_options(text)
    options = {key: _typed(value) for key, value in split_assignments(assignments).items()}
    if isinstance(source, str) and target in builtin_agents(spec):
        entrant = _builtin_entrant(spec, target, options)
    else:
        entrant = _path_entrant(spec, target)
    suffix = "".join(f",{assignment}" for assignment in assignments)
    name = entrant.name + suffix + STATE_MARK * entrant.sees_state
    entrant = replace(entrant, name=name, source=entrant.source + suffix, options=options)
    if entrant.builtin and builtin_agents(spec)[entrant.builtin].uses_model:
        spec.need(WORDS)
        return with_own_model(entrant)
    return entrant


def submission_entrant(spec: WorldSpec, upload: Path, name: str | None = None) -> Entrant:
    """The submission in a folder or a zip. Whatever is wrong with it becomes its `load` fault."""
    source = upload.resolve()
    stem = archive_stem(upload.name)
    name = name or (source.name if source.is_dir() else group_id(stem) or stem)
    upload = source if source.is_dir() else upload
    try:
        submission = open_submission(upload, entry_files(spec), spec.find(LAYOUT))
        files = submission_files(submission.entry.parent)
        entrant = _from_copy(name, str(source), submission.entry, files)
    except Refusal as refusal:
        return refused_entrant(name, str(source), str(refusal))
    except PermissionError as error:
        reason = f"{error.filename} cannot be read. Check its permissions."
        return refused_entrant(name, str(source), reason)
    misnamed = naming_problems(upload, submission.place, entry_files(spec))
    entrant = replace(
        entrant,
        folder=entrant.file and entrant.file.parent,
        isolated=True,
        notes=submission.notes,
        misnamed=() if submission.has_course_layout else tuple(misnamed),
    )
    return as_it_runs_here(spec, entrant)


def refused_entrant(name: str, source: str, reason: str) -> Entrant:
    """A submission that forfeits. Its hash is the reason's, so that a mended one plays again."""
    return Entrant(
        name=name,
        source=source,
        content_hash=sha256(ascii(reason).encode()).hexdigest(),
        folder=scratch_folder(),
        isolated=True,
        load_error=reason,
    )


def check_agent_options(name: str, agent_class: AgentClass, options: Mapping[str, Json]) -> None:
    parameters = inspect.signature(agent_class).parameters
    if any(parameter.kind is parameter.VAR_KEYWORD for parameter in parameters.values()):
        return
    accepted = [parameter for parameter in parameters if parameter not in SUPPLIED]
    for key in options:
        if key not in accepted:
            raise unknown_name(f"option of the agent {name}:", key, accepted)


def _builtin_entrant(spec: WorldSpec, name: str, options: Mapping[str, Json]) -> Entrant:
    builtin = builtin_agents(spec)[name]
    if options:
        check_agent_options(name, builtin.load(), options)
    if builtin.version is None:
        package = Path(inspect.getfile(pkgutil.resolve_name(spec.package))).parent
        identity = hash_files(submission_files(package), package)
    else:
        identity = f"{VERSION_PREFIX}{builtin.version}"
    entrant = Entrant(
        name=name, source=name, content_hash=identity, builtin=name, planner=builtin.planner
    )
    if builtin.file_option is None:
        return entrant
    if builtin.file_option not in options:
        raise InputError(f"{name} needs a file, as in {name},{builtin.file_option}=FILE.")
    file = Path(abspath(at_home(str(options[builtin.file_option]))))  # noqa: PTH100
    names = tuple(f.relative_to(file.parent).as_posix() for f in _option_files(spec, name, file))
    copy = copy_files(file.parent, names)
    switch = builtin.state_option or ""
    return replace(
        entrant,
        content_hash=f"{identity} {copy.content_hash}",
        file=copy.folder / file.name,
        file_names=names,
        copy=copy,
        sees_state=read_value(switch, SWITCH, options.get(switch, False)),
    )


def _option_files(spec: WorldSpec, name: str, path: Path) -> list[Path]:
    """The file, or a folder's for each role. ONNX may keep weights beside it, in `FILE.data`."""
    if path.is_file():
        return [file for file in (path, Path(f"{path}.data")) if file.is_file()]
    if not path.is_dir():
        raise InputError(f"{path}: there is no such file for {name}. Check the path.")
    files = [file for role in spec.roles for file in path.glob(f"{role}.*") if file.is_file()]
    if not files:
        raise InputError(
            f"{path} is a folder with no file named for a role, such as {spec.roles[0]}.onnx. "
            f"Give {name} the file itself."
        )
    return sorted(files)


def _class_entrant(spec: WorldSpec, agent_class: AgentClass) -> Entrant:
    name = getattr(agent_class, "__name__", type(agent_class).__name__)
    if hasattr(type(agent_class), "act"):
        raise InputError(
            f"An agent is made afresh for each episode, so pass the class {name}, "
            "not an instance of it."
        )
    if not _makes_agents(agent_class):
        raise InputError(
            f"{name} is not an agent. Give a class with a method act(self, observation), a "
            "built-in agent's name or a path. A trained model goes in a file, as policy,path=FILE."
        )
    try:
        code = sha256(inspect.getsource(agent_class).encode()).hexdigest()
    except (OSError, TypeError):
        code = NO_SOURCE
    portable = PortableClass(agent_class, spec.package)
    return Entrant(name=name, source=name, content_hash=code, agent_class=portable)


def _makes_agents(candidate: object) -> bool:
    """Whether it may be an agent's class, or a function that makes agents."""
    if not callable(candidate) or hasattr(candidate, "forward"):
        return False
    if isinstance(candidate, type):
        # A constructor may set `act` itself.
        return hasattr(candidate, "act") or inspect.isfunction(getattr(candidate, "__init__", None))
    if inspect.isfunction(candidate) or inspect.ismethod(candidate):
        parameters = inspect.signature(candidate).parameters.values()
        needed = (p for p in parameters if p.default is p.empty and p.kind < p.VAR_POSITIONAL)
        return all(parameter.name in (*SUPPLIED, "llm") for parameter in needed)
    return True


def _path_entrant(spec: WorldSpec, target: str) -> Entrant:
    location, class_name = target, None
    if not _exists(target) and (named := re.fullmatch(r"(.+\.py):(\w+)", target)):
        location, class_name = named.groups()
    path = at_home(location)
    if not _exists(location) and re.fullmatch(r"[\w-]*", location):
        raise unknown_name(f"agent for {spec.name}:", location, builtin_agents(spec))
    if _exists(location) and is_upload(path, spec.entry_files):
        return submission_entrant(spec, path)
    read_bytes(path, "agent file", SCRIPT_LIMIT)
    if path.name.lower() == MANIFEST:
        return submission_entrant(spec, path.absolute().parent)
    file, loader, layout = path.resolve(), spec.find(SUBMISSION), spec.find(LAYOUT)
    sources = layout.sources_with(file) if layout else []
    if class_name or not (sources or (loader and loader.claims(path))):
        class_name = class_name or "Agent"
        check_script(path, class_name)
    entrant = _from_copy(
        target, str(file) + target.removeprefix(location), file, sources or local_modules(file)
    )
    entrant = replace(entrant, class_name=class_name, isolated=file.suffix.lower() != ".py")
    return as_it_runs_here(spec, entrant)


def _from_copy(name: str, source: str, entry: Path, files: list[Path]) -> Entrant:
    """Takes an agent's files now, so that its hash is that of what will play."""
    names = tuple(file.relative_to(entry.parent).as_posix() for file in files)
    copy = copy_files(entry.parent, names) if is_worth_copying(files) else None
    return Entrant(
        name=name,
        source=source,
        content_hash=copy.content_hash if copy else hash_files(files, entry.parent),
        file=copy.folder / entry.name if copy else entry,
        origin=entry.parent,
        file_names=names,
        copy=copy,
    )


def _exists(location: str) -> bool:
    try:
        return bool(location) and at_home(location).exists()
    except (OSError, RuntimeError):
        return False


def _typed(value: str) -> Json:
    """Numbers and true or false as such, and anything else as text."""
    try:
        return json.loads(value.lower() if value.lower() in ("true", "false") else value)
    except ValueError:
        return value
