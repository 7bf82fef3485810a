"""The forms in which the two courses' students write an agent, and how to recognise each."""

import re
from dataclasses import dataclass
from pathlib import Path

from fogbench.core.errors import InputError
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.text import read_text
from fogbench.loading.scripts import SCRIPT_LIMIT, script_text
from fogbench.worlds.wumpus.options import HOLDER, UCI
from fogbench.worlds.wumpus.rules import Rules

PYTHON, JAVA, CPP = "Python", "Java", "C++"
_HARNESSES = {UCI: "UC Irvine's shell", HOLDER: "Holder's simulator"}


@dataclass(frozen=True)
class Form:
    variant: str
    language: str
    file_names: tuple[str, ...]
    """What the course calls the file that students fill in."""
    marks: tuple[re.Pattern[str], ...]
    """Patterns for the definitions that such a file always has."""

    @property
    def about(self) -> str:
        return f"a {self.language} agent for {_HARNESSES[self.variant]}"

    def check(self, file: Path, rules: Rules) -> None:
        """Raises `AgentFailure` unless the rules are those that the agent was written for."""
        if rules.variant != self.variant:
            raise AgentFailure(
                FaultKind.LOAD,
                f"{file.name} is {self.about}, and cannot play under variant={rules.variant}. "
                f"Use --set variant={self.variant}.",
            )


def _form(variant: str, language: str, file_names: str, *marks: str) -> Form:
    return Form(variant, language, tuple(file_names.split()), tuple(map(re.compile, marks)))


UCI_PYTHON = _form(UCI, PYTHON, "MyAI.py", r"class\s+MyAI\b")
UCI_JAVA = _form(UCI, JAVA, "MyAI.java", r"class\s+MyAI\b")
UCI_CPP = _form(UCI, CPP, "MyAI.cpp", "MyAI")
HOLDER_FUNCTIONS = _form(HOLDER, PYTHON, "PyAgent.py", r"def\s+PyAgent_Process\b")
HOLDER_CLASS = _form(HOLDER, PYTHON, "Agent.py", r"def\s+Process\b", r"def\s+Initialize\b")
HOLDER_CPP = _form(HOLDER, CPP, "Agent.cc Agent.cpp", r"Agent\s*::\s*Process\b")
FORMS = (UCI_PYTHON, UCI_JAVA, UCI_CPP, HOLDER_FUNCTIONS, HOLDER_CLASS, HOLDER_CPP)

_OUR_METHOD = re.compile(r"def\s+act\s*\(\s*self\b")
_OUR_CLASS = re.compile(r"^(class\s+Agent\b|Agent\s*=)", re.MULTILINE)


def form_of(file: Path) -> Form | None:
    """Recognises a file by reading it. A Python file may have any name."""
    is_python = file.suffix.lower() == ".py"
    forms = [
        form
        for form in FORMS
        if (form.language == PYTHON if is_python else file.name in form.file_names)
    ]
    code = source_text(file) if forms else ""
    form = next((form for form in forms if all(mark.search(code) for mark in form.marks)), None)
    # Under the course's own name for it, a file may well have a helper that is called `act`.
    return None if form and file.name not in form.file_names and has_our_class(code) else form


def source_text(file: Path) -> str:
    """The text of a source file, or nothing if it is not text."""
    try:
        if file.suffix.lower() == ".py":
            return script_text(file)
        return read_text(file, "source file", SCRIPT_LIMIT)
    except InputError:
        return ""


def has_our_class(code: str) -> bool:
    """Whether it has a class `Agent` with `act`, such as one that wraps a course's agent."""
    return bool(_OUR_CLASS.search(code) and _OUR_METHOD.search(code))
