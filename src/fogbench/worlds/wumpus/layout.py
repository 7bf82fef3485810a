"""Finding the agent in a whole shell or simulator, where a student has filled in one language."""

import re
import warnings
from collections.abc import Sequence
from enum import IntEnum
from pathlib import Path, PurePosixPath
from typing import NamedTuple

from fogbench.core.capabilities.layout import Located
from fogbench.core.capabilities.program import MANIFEST
from fogbench.core.errors import InputError
from fogbench.loading.content_hash import local_modules
from fogbench.loading.submissions import listed
from fogbench.worlds.wumpus.courses import forms
from fogbench.worlds.wumpus.courses.forms import FORMS, Form, form_of, source_text
from fogbench.worlds.wumpus.courses.python2 import is_python2
from fogbench.worlds.wumpus.courses.recipes import cpp_files, java_files
from fogbench.worlds.wumpus.options import UCI

_FILE_NAMES = {name for form in FORMS for name in form.file_names}
_PYTHON_COMMENT = re.compile(r"#.*")
_C_COMMENT = re.compile(r"//[^\n]*|/\*.*?(\*/|\Z)", re.DOTALL)

# These match code with its comments and all its spaces taken out.
_ONLY_CLIMBS = re.compile(r"getAction\([\w,]*\)[:{]return[\w.:]*CLIMB;?(\}|$)")
_READS_KEYS = re.compile(r"Process\([\w,&]*\).{0,150}?(cin>>|[=(](raw_)?input\()")
_ANSWERS_OTHERWISE = re.compile(r"return(?!Action\.GOFORWARD)")
_LONGEST_BLANK = 1000
_PASSES_ON = re.compile(r"return\w+\.Process\(")


class _Work(IntEnum):
    """How much a file is worth playing, from the most to the least."""

    FILLED_IN = 0
    DOES_NOT_COMPILE = 1
    BLANK = 2
    READS_KEYS = 3


_PASSED_OVER = {
    _Work.DOES_NOT_COMPILE: "has a syntax error",
    _Work.FILLED_IN: "is a copy further down",
}


class _Candidate(NamedTuple):
    place: PurePosixPath
    form: Form
    work: _Work


def locate(folder: Path, paths: Sequence[PurePosixPath]) -> Located | None:
    found = [
        _Candidate(path, form, _work(folder / path, form))
        for path in paths
        if path.name in _FILE_NAMES and (form := form_of(folder / path))
    ]
    if not found:
        return None
    depth = min(len(candidate.place.parts) for candidate in found)
    if any(_is_our_own(folder / path) for path in paths if len(path.parts) <= depth):
        return None
    found = [candidate for candidate in found if not _is_called(folder, candidate)]
    chosen = _choose(folder, found)
    notes = [
        f"Passed over {other.place}, which {_PASSED_OVER[other.work]}."
        for other in found
        if other.work in _PASSED_OVER and other != chosen
    ]
    if chosen.work is _Work.BLANK:
        notes.append(f"{chosen.place} is as the course handed it out: nothing is filled in.")
    return Located(chosen.place, (f"Took {chosen.place}, {chosen.form.about}.", *notes))


def sources_with(file: Path) -> list[Path]:
    form = form_of(file)
    if form is None or form.language == forms.PYTHON:
        return []
    return sorted(java_files(file) if form.language == forms.JAVA else cpp_files(file))


def _choose(folder: Path, candidates: list[_Candidate]) -> _Candidate:
    work = min(candidate.work for candidate in candidates)
    best = [candidate for candidate in candidates if candidate.work is work]
    if work is _Work.READS_KEYS:
        raise InputError(
            f"No agent is filled in: {listed(candidate.place for candidate in best)} would only "
            "read moves from the keyboard."
        )
    if work is _Work.BLANK:
        return min(best, key=lambda candidate: FORMS.index(candidate.form))
    # Students keep old copies in folders below the one that they work in.
    depths = {form: min(len(c.place.parts) for c in best if c.form is form) for _, form, _ in best}
    best = [c for c in best if len(c.place.parts) == depths[c.form]]
    if len(best) > 1:
        raise InputError(
            f"It is ambiguous which agent is meant: {listed(_named(folder, c) for c in best)} are "
            "filled in. Keep one, or give that file in place of the folder."
        )
    return best[0]


def _named(folder: Path, candidate: _Candidate) -> str:
    is_python = candidate.form.language == forms.PYTHON
    error = _syntax_error(folder / candidate.place) if is_python else None
    return f"{candidate.place}{' (in Python 2, which cannot run here)' if error else ''}"


def _is_our_own(file: Path) -> bool:
    """Whether it is an agent in Fogbench's own form, which then comes before any course's."""
    if file.name == "Agent.py":
        return form_of(file) is None and forms.has_our_class(source_text(file))
    return file.name in ("agent.py", MANIFEST) and form_of(file) is None


def _is_called(folder: Path, candidate: _Candidate) -> bool:
    """Whether it is Holder's `Agent.py`, and the `PyAgent.py` beside it is the way in."""
    file = folder / candidate.place
    caller = file.with_name("PyAgent.py")
    return (
        candidate.form is forms.HOLDER_CLASS
        and form_of(caller) is not None
        and file in local_modules(caller)
    )


def _work(file: Path, form: Form) -> _Work:
    code = _bare_code(file)
    if form.variant == UCI:
        if _ONLY_CLIMBS.search(code):
            return _Work.BLANK
    elif _only_reads_keys(code):
        return _Work.READS_KEYS
    elif form is forms.HOLDER_FUNCTIONS:
        if _PASSES_ON.search(code) and _only_reads_keys(_bare_code(file.with_name("Agent.py"))):
            return _Work.READS_KEYS
        if not _ANSWERS_OTHERWISE.search(code):
            return _Work.BLANK
    error = _syntax_error(file) if form.language == forms.PYTHON else None
    if error is not None and not is_python2(error):
        return _Work.DOES_NOT_COMPILE
    return _Work.FILLED_IN


def _only_reads_keys(code: str) -> bool:
    """Holder's own agent asks a person for each move. A student's may pause for a key, too."""
    return len(code) < _LONGEST_BLANK and _READS_KEYS.search(code) is not None


def _bare_code(file: Path) -> str:
    comment = _PYTHON_COMMENT if file.suffix == ".py" else _C_COMMENT
    return "".join(comment.sub("", source_text(file)).split())


def _syntax_error(file: Path) -> Exception | None:
    """The first error in a Python file or in the modules beside it that it imports."""
    for module in local_modules(file):
        try:
            with warnings.catch_warnings(action="ignore"):
                compile(source_text(module), module.name, "exec", dont_inherit=True)
        except (SyntaxError, ValueError, RecursionError, MemoryError) as error:
            return error
    return None
