"""Python agents that were written for UC Irvine's shell or for Holder's simulator."""

from pathlib import Path

from fogbench.core.agent import AgentClass
from fogbench.worlds.wumpus.courses.forms import PYTHON, form_of
from fogbench.worlds.wumpus.courses.python_agents import load_student


def claims(file: Path) -> bool:
    form = form_of(file)
    return form is not None and form.language == PYTHON


def load(file: Path) -> AgentClass:
    form = form_of(file)
    assert form is not None
    return load_student(form, file)
