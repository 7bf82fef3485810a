"""Users' Python files: checking one without running it, and running one as a module."""

import re
import symtable
import sys
from importlib.util import decode_source
from pathlib import Path
from types import CodeType, ModuleType

from fogbench.core.errors import InputError
from fogbench.core.text import read_bytes, read_text
from fogbench.loading.content_hash import submission_files
from fogbench.loading.module_scope import ModuleScope, Scope

SCRIPT_LIMIT = 20_000_000
COMPILED: dict[str, CodeType] = {}
"""Files that were compiled ahead, by a process that forks for each episode."""


def script_text(file: Path) -> str:
    """Source as Python reads it or, failing that, as an editor on Windows may have saved it."""
    try:
        text = decode_source(read_bytes(file, "agent file", SCRIPT_LIMIT))
    except (SyntaxError, UnicodeDecodeError):
        text = read_text(file, "agent file", SCRIPT_LIMIT)
    if re.match(r'\s*\{\s*"(cells|metadata|nbformat)"\s*:', text):
        raise InputError(
            f"{file.name} is a notebook that was renamed, and not Python source. Give it its "
            "ending .ipynb back, or download it as a .py file."
        )
    return text


def check_script(file: Path, class_name: str) -> None:
    """Raises `InputError` for a file that cannot be an agent, whatever it does when run."""
    if file.suffix.lower() != ".py":
        remedy = "Give a .py file or a submission. For a program, give its folder."
        if file.suffix.lower() == ".onnx":
            remedy = f"Play trained weights as policy,path={file}."
        raise InputError(f"{file}: this is not an agent. {remedy}")
    text = script_text(file)
    try:
        compile(text, str(file), "exec", dont_inherit=True)
        table = symtable.symtable(text, str(file), "exec")
    except SyntaxError as error:
        where = f"{file}, line {error.lineno}" if error.lineno else file
        raise InputError(f"{where}: syntax error: {error.msg}.") from None
    except (ValueError, RecursionError, MemoryError):
        raise InputError(f"{file}: this is not Python source. Save it as UTF-8 text.") from None
    defined = {s.get_name() for s in table.get_symbols() if s.is_assigned() or s.is_imported()}
    if class_name in defined or re.search(r"\bimport\s*\*", text):
        return
    classes = [child.get_name() for child in table.get_children() if child.get_type() == "class"]
    other = f", or name another, as in {file}:{classes[-1]}" if classes else ""
    raise InputError(
        f"{file} has no class {class_name}. Define it, with a method act(self, observation){other}."
    )


def run_script(file: Path) -> ModuleType:
    """Runs a file as a module named after it, so that its siblings and pickles can find it."""
    name = file.stem if file.stem not in sys.modules else f"{file.stem}_agent"
    module = sys.modules[name] = ModuleType(name)
    module.__file__, shown = str(file), file
    if isinstance(scope := Scope.active, ModuleScope):
        module.__file__, shown = str(scope.home / file.name), scope.locate(file)[1]
    try:
        code = COMPILED.get(str(file))
        code = code or compile(script_text(file), str(shown), "exec", dont_inherit=True)
        exec(code, module.__dict__)
    except (SyntaxError, ValueError) as error:
        # Python's own message, about null bytes, names neither the file nor the cause.
        if "null bytes" in str(error) and (names := _saved_as_utf_16(file.parent)):
            message = f"Python cannot import a file saved as UTF-16: {names}. Save it as UTF-8."
            raise SyntaxError(message) from None
        raise
    return module


def _saved_as_utf_16(folder: Path) -> str:
    files = (file for file in submission_files(folder) if file.suffix == ".py")
    found = (file for file in files if b"\0" in read_bytes(file, "module", SCRIPT_LIMIT)[:4])
    return ", ".join(file.relative_to(folder).as_posix() for file in found)
