"""What the statement asks for: a file of the five procedures, in Prolog or in Python."""

import ast
from functools import partial
from pathlib import Path

# `read_text` would import it in each isolated episode. Here, the fork server does so once.
import charset_normalizer  # noqa: F401

from fogbench.core.agent import AgentClass
from fogbench.core.text import read_text
from fogbench.loading.scripts import run_script, script_text
from fogbench.worlds.stones.agents.bdi import PROCEDURES, BdiAgent
from fogbench.worlds.stones.prolog.agent import PrologAgent

PROLOG_LIMIT = 1_000_000


def claims(file: Path) -> bool:
    if file.suffix.lower() == ".pl":
        return True
    return file.suffix.lower() == ".py" and _defines_procedures(file)


def load(file: Path) -> AgentClass:
    if file.suffix.lower() == ".pl":
        return partial(PrologAgent, file, read_text(file, "Prolog agent", PROLOG_LIMIT))
    defined = vars(run_script(file))
    # The built-in procedures stand in for those that the file leaves out.
    own = {name: staticmethod(defined[name]) for name in PROCEDURES if name in defined}
    agent_class: AgentClass = defined.get("Agent") or type("Agent", (BdiAgent,), own)
    return agent_class


def _defines_procedures(file: Path) -> bool:
    try:
        statements = ast.parse(script_text(file)).body
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return False
    return any(isinstance(s, ast.FunctionDef) and s.name in PROCEDURES for s in statements)
