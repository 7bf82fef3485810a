"""Students' Python agents, called as their course's harness calls them."""

import numbers
import sys
from abc import ABC, abstractmethod
from collections.abc import Callable
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

from fogbench.core.actions import shown
from fogbench.core.agent import AgentClass
from fogbench.loading.scripts import run_script
from fogbench.worlds.wumpus.courses import forms
from fogbench.worlds.wumpus.courses.python2 import is_python2, python2_failure
from fogbench.worlds.wumpus.courses.python_modules import HolderPercept, provide_missing_modules
from fogbench.worlds.wumpus.rules import Action, Percept, Rules

_UCI_ACTIONS = {
    "FORWARD": Action.FORWARD,
    "TURN_LEFT": Action.LEFT,
    "TURN_RIGHT": Action.RIGHT,
    "GRAB": Action.GRAB,
    "SHOOT": Action.SHOOT,
    "CLIMB": Action.CLIMB,
}


def load_student(form: forms.Form, file: Path) -> AgentClass:
    provide_missing_modules(form.variant, file)
    module = _call(run_script, file, loading=True)
    return partial(_start, form, file, module)


def _start(form: forms.Form, file: Path, module: ModuleType, /, rules: Rules) -> "_Student":
    form.check(file, rules)
    student: _Student = _call(_STUDENTS[form], module, loading=True)
    return student


def _call(function: Callable[..., Any], *arguments: object, loading: bool = False) -> Any:
    try:
        return function(*arguments)
    except Exception as error:
        if is_python2(error):
            raise python2_failure(error, loading=loading) from None
        raise


class _Student(ABC):
    _warned = False

    @abstractmethod
    def _ask(self, *senses: bool) -> object:
        """Returns the student's answer to stench, breeze, glitter, bump and scream."""

    def _read(self, answer: object) -> Action | None:
        """Holder's actions have the same numbers as ours."""
        if isinstance(answer, numbers.Integral) and 0 <= int(answer) <= Action.CLIMB:
            return Action(int(answer))
        return None

    def act(self, percept: Percept) -> Action:
        breeze, stench, glitter, bump, scream = percept
        answer = _call(self._ask, stench, breeze, glitter, bump, scream)
        action = self._read(answer)
        if action is not None:
            return action
        # Both harnesses charge a step for an answer that is no action, and play on.
        if not self._warned:
            self._warned = True
            print(f"{shown(answer)} is not an action, so the step is wasted.", file=sys.stderr)
        return Action.CLIMB if glitter else Action.GRAB


class _UciStudent(_Student):
    def __init__(self, module: ModuleType) -> None:
        self._agent = module.MyAI()

    def _ask(self, *senses: bool) -> object:
        return self._agent.getAction(*senses)

    def _read(self, answer: object) -> Action | None:
        return _UCI_ACTIONS.get(getattr(answer, "name", ""))


class _HolderClassStudent(_Student):
    def __init__(self, module: ModuleType) -> None:
        self._agent = module.Agent()
        self._agent.Initialize()

    def _ask(self, *senses: bool) -> object:
        percept = HolderPercept()
        percept.set_percept(*senses)
        return self._agent.Process(percept)

    def tell_result(self, outcome: str, total: float) -> None:
        self._agent.GameOver(int(total))

    def close(self) -> None:
        """Runs the student's destructor."""
        del self._agent


class _HolderFunctionsStudent(_Student):
    def __init__(self, module: ModuleType) -> None:
        self._module = module
        # The simulator in C++ passes 0 and 1, and its port to Python passes False and True.
        is_in_cpp = Path(str(module.__file__)).with_name("PyAgent.cc").exists()
        self._sense_type = int if is_in_cpp else bool
        module.PyAgent_Constructor()
        module.PyAgent_Initialize()

    def _ask(self, *senses: bool) -> object:
        return self._module.PyAgent_Process(*map(self._sense_type, senses))

    def tell_result(self, outcome: str, total: float) -> None:
        self._module.PyAgent_GameOver(int(total))

    def close(self) -> None:
        self._module.PyAgent_Destructor()


_STUDENTS = {
    forms.UCI_PYTHON: _UciStudent,
    forms.HOLDER_CLASS: _HolderClassStudent,
    forms.HOLDER_FUNCTIONS: _HolderFunctionsStudent,
}
