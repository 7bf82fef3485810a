"""Submissions in the course's form: an `agent.py` with `PacmanAgent` and `GhostAgent`."""

import inspect
import symtable
import warnings
from functools import partial
from pathlib import Path
from types import ModuleType
from typing import Any

import numpy as np

from fogbench.core.actions import shown
from fogbench.core.agent import AgentClass
from fogbench.core.faults import AgentFailure, FaultKind, InvalidAction
from fogbench.core.world import Role
from fogbench.loading.scripts import run_script, script_text
from fogbench.worlds.hideseek import framework
from fogbench.worlds.hideseek.actions import Action
from fogbench.worlds.hideseek.maze import Move
from fogbench.worlds.hideseek.rules import GHOST, PACMAN, Observation, Rules

CLASSES = {PACMAN: "PacmanAgent", GHOST: "GhostAgent"}


def claims(file: Path) -> bool:
    """Takes a Python file unless it has a class `Agent`, as in any world, and neither of ours."""
    if file.suffix.lower() != ".py":
        return False
    try:
        with warnings.catch_warnings(action="ignore"):
            names = symtable.symtable(script_text(file), str(file), "exec").get_identifiers()
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False  # The core says what is wrong with it, as in any world.
    return "Agent" not in names or any(name in names for name in CLASSES.values())


def load(file: Path) -> AgentClass:
    framework.provide_modules()
    return partial(CourseAgent, run_script(file))


class CourseAgent:
    """One of a submission's two classes, called as the course's framework calls it."""

    def __init__(
        self, module: ModuleType, /, rules: Rules, role: Role, llm: object | None = None
    ) -> None:
        name = CLASSES[role]
        agent_class = getattr(module, name, None)
        if not callable(agent_class) or agent_class is getattr(framework, name):
            file = Path(str(module.__file__)).name
            raise AgentFailure(FaultKind.LOAD, f"{file} must define a class {name}.")
        # Some agents change their play on any other keyword, so they get no more than this.
        given: dict[str, object] = {"pacman_speed": rules.speed[PACMAN]} if role == PACMAN else {}
        if llm is not None and "llm" in inspect.signature(agent_class).parameters:
            given["llm"] = llm
        agent = agent_class(**given)
        if not callable(getattr(agent, "step", None)):
            raise AgentFailure(FaultKind.LOAD, f"{name} must have a method step.")
        self._step = agent.step
        self._read = _pacman_action if role == PACMAN else _ghost_action
        if hasattr(agent_class, "explain"):
            self.explain = agent.explain

    def act(self, observation: Observation) -> Action:
        grid, position, enemy, step = observation
        return self._read(self._step(grid.astype(np.int64), position, enemy, step))


def _pacman_action(answer: Any) -> Action:
    move, cells = answer if isinstance(answer, tuple) and len(answer) == 2 else (answer, 1)
    try:
        if isinstance(move, Move):
            return Action(move, int(cells))
    except (TypeError, ValueError, OverflowError):
        pass
    raise _invalid("PacmanAgent", answer, "a Move, or a tuple (Move, number of cells)")


def _ghost_action(answer: Any) -> Action:
    if isinstance(answer, Move):
        return Action(answer)
    raise _invalid("GhostAgent", answer, "a Move and nothing else")


def _invalid(name: str, answer: Any, wanted: str) -> InvalidAction:
    return InvalidAction(
        f"{name}.step returned {shown(answer)}. It must return {wanted}, "
        "with Move imported from the module `environment`."
    )
