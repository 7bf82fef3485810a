"""Building a program once, in isolation, for all the processes of a run."""

import json
import re
import shutil
import tempfile
from collections.abc import Sequence
from dataclasses import asdict, replace
from hashlib import sha256
from pathlib import Path, PurePath

from fogbench.core.capabilities.program import Recipe
from fogbench.core.entrant import Entrant
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.isolation.commands import CommandSession, require_tool, require_working_tool
from fogbench.isolation.private_copy import PrivateCopy
from fogbench.isolation.session import Phase, how_it_ended
from fogbench.isolation.settings import Isolation
from fogbench.isolation.tools import LANGUAGES
from fogbench.loading.content_hash import submission_files
from fogbench.loading.scratch import scratch_folder
from fogbench.programs.failures import build_failure

BUILD_SECONDS = 120
BUILD_MEMORY_MB = 2048
"""A compiler needs more than most agents, so a build has at least this much."""
_NOT_FOUND = re.compile(r"([\w+]+): (?:command not found|not found|No such file or directory)")


def built_files(entrant: Entrant, recipe: Recipe, isolation: Isolation) -> PrivateCopy:
    """The program's files as its build left them.

    Raises `AgentFailure` if it cannot be built, and `InputError` if the machine lacks a tool.
    """
    from filelock import FileLock

    assert entrant.file is not None
    folder = entrant.file.parent
    key = sha256(ascii((asdict(recipe), isolation)).encode()).hexdigest()
    # Every process of a run sees the fixed copy of the submission, and it lasts as long as the run.
    beside = folder.parent if entrant.origin else scratch_folder()
    built, failed = beside / f"{key}.built", beside / f"{key}.failed"
    with FileLock(beside / f"{key}.lock"):
        if not built.exists() and not failed.exists():
            with tempfile.TemporaryDirectory(dir=beside) as work:
                try:
                    _build(entrant, recipe, isolation, Path(work, "files"))
                    Path(work, "files").rename(built)
                except AgentFailure as failure:
                    Path(work, "failure").write_text(json.dumps(failure.message))
                    Path(work, "failure").rename(failed)
    if failed.exists():
        raise AgentFailure(FaultKind.LOAD, json.loads(failed.read_text()))
    _check_program(recipe.run[0], built / folder.name, entrant.name)
    return _all_files(built / folder.name, entrant.name)


def rule_out_the_machine(program: str, team: str, isolation: Isolation) -> None:
    """After a command has failed, raises `InputError` if its tool fails with no submission too."""
    if PurePath(program).name == program:
        require_working_tool(program, team, isolation)


def _build(entrant: Entrant, recipe: Recipe, isolation: Isolation, target: Path) -> None:
    assert entrant.file is not None
    PrivateCopy.of(entrant).write_into(str(target))
    folder = target / entrant.file.parent.name
    for name, text in recipe.files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, encoding="utf-8")
    isolation = replace(isolation, memory_mb=max(isolation.memory_mb, BUILD_MEMORY_MB))
    for command in recipe.build:
        _check_program(command[0], folder, entrant.name)
        _run_step(command, folder, isolation, entrant.name)


def _run_step(command: Sequence[str], folder: Path, isolation: Isolation, team: str) -> None:
    """Runs a command in a copy of the folder, and replaces the folder with that copy."""
    copy = _all_files(folder, team)
    session = CommandSession(isolation, copy, _with_files(command, folder), talks=False)
    try:
        ending = session.wait_for_exit(BUILD_SECONDS, Phase.BUILD)
        if ending.excess:
            raise AgentFailure(FaultKind.LOAD, f"The build failed. {ending.excess}")
        if ending.status != 0:
            # `make` or a script may have looked for a compiler that this machine lacks.
            for tool in LANGUAGES.keys() & _NOT_FOUND.findall(ending.output):
                require_tool(tool, team)
            rule_out_the_machine(command[0], team, isolation)
            what_happened = f"The build failed ({command[0]} {how_it_ended(ending)})"
            raise build_failure(what_happened, session.tidy(ending.output))
        result = _left_behind(copy.folder(session.home_from_outside))
        shutil.rmtree(folder.parent)
        result.write_into(str(folder.parent))
    finally:
        session.stop()


def _with_files(command: Sequence[str], folder: Path) -> list[str]:
    """Replaces each word such as `*.java` with the files that it matches, if there are any."""
    names = [PurePath(file.relative_to(folder)) for file in submission_files(folder)]
    words = []
    for word in command:
        pattern = PurePath(word)
        fits = (n for n in names if len(n.parts) == len(pattern.parts) and n.match(word))
        words += ("*" in word and [name.as_posix() for name in fits]) or [word]
    return words


def _left_behind(folder: Path) -> PrivateCopy:
    """What a build left. It is read by the referee, so no link may be followed."""
    try:
        if folder.parent.is_symlink() or folder.is_symlink() or not folder.is_dir():
            raise AgentFailure(FaultKind.LOAD, "The build removed or replaced its own folder.")
        for file in submission_files(folder):
            file.open("rb").close()
        return _all_files(folder, "")
    except (OSError, RecursionError):
        raise AgentFailure(FaultKind.LOAD, "The build left files that cannot be read.") from None


def _all_files(folder: Path, team: str) -> PrivateCopy:
    names = [file.relative_to(folder).as_posix() for file in submission_files(folder)]
    # Zips lose the permission to execute, and a sandbox ignores `chmod`.
    return PrivateCopy(folder, names, team, all_executable=True)


def _check_program(program: str, folder: Path, team: str) -> None:
    """A missing file of the submission's is its fault. A missing tool stops the run."""
    path = PurePath(program)
    own = {file.relative_to(folder) for file in submission_files(folder)}
    is_own = not own.isdisjoint([path, PurePath(f"{program}.exe")])
    problem = None
    if path.name != program and not path.anchor:
        problem = None if is_own else f"There is no {program} in the submission or from its build."
    elif path.anchor and not shutil.which(program):
        if path.name in LANGUAGES:
            require_tool(path.name, team)
        problem = f"There is no {program} on this machine. Name a tool without its folder."
    elif is_own and not shutil.which(program):
        problem = f"{program} is a file of the submission, so its command must say ./{program}."
    elif not path.anchor:
        require_tool(program, team)
    if problem:
        raise AgentFailure(FaultKind.LOAD, problem)
