"""Reading `agent.toml`, which says how to build and run a program."""

import tomllib
from pathlib import Path
from typing import Any

from fogbench.core.capabilities.program import MANIFEST, Recipe
from fogbench.core.errors import InputError, unknown_name
from fogbench.core.faults import AgentFailure, FaultKind
from fogbench.core.text import printable, read_text, shortened

_LIMIT = 50_000
_EXAMPLES = {"build": '["g++", "-O2", "-o", "agent", "agent.cpp"]', "run": '["./agent"]'}


def read_manifest(file: Path) -> Recipe:
    """Raises `AgentFailure` for whatever is wrong with the file."""
    try:
        table = tomllib.loads(read_text(file, "file", _LIMIT))
    except InputError as error:
        raise _failure(str(error).removeprefix(f"{file}: ")) from None
    except (ValueError, RecursionError) as error:
        raise _failure(f"this is not TOML: {error}. Write: run = {_EXAMPLES['run']}") from None
    for key in sorted(table.keys() - _EXAMPLES.keys()):
        raise _failure(str(unknown_name("key", shortened(key), _EXAMPLES)))
    if "run" not in table:
        raise _failure(f"it must say what to run, as in: run = {_EXAMPLES['run']}")
    build = table.get("build", [])
    is_several = isinstance(build, list) and all(isinstance(item, list) for item in build)
    return Recipe(
        run=_command("run", table["run"]),
        build=[_command("build", command) for command in (build if is_several else [build])],
    )


def _command(key: str, value: Any) -> list[str]:
    is_words = isinstance(value, list) and all(isinstance(w, str) and "\0" not in w for w in value)
    if not (is_words and value and value[0]) or len(value[0].split()) != 1:
        raise _failure(f"{key} must be a list of single words, as in: {key} = {_EXAMPLES[key]}")
    return list(value)


def _failure(problem: str) -> AgentFailure:
    return AgentFailure(FaultKind.LOAD, printable(f"{MANIFEST}: {problem}"))
