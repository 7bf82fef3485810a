"""What students hand in where the agent's file was asked for: a notebook, or `agent.py.txt`."""

import ast
import re
import warnings
from collections.abc import Sequence
from pathlib import Path, PurePosixPath

from fogbench.core.errors import InputError
from fogbench.core.text import read_text
from fogbench.loading.archives import Refusal

NOTEBOOK_LIMIT = 50_000_000
_WRITES_A_FILE = re.compile(r"\s*%%writefile +(?P<append>-a +)?(?:\S*/)?(?P<name>\w[\w.-]*) *\n")
_RUNS_AS_PYTHON = re.compile(r"\s*%%(?:time|capture)\b.*")
_MAGIC = re.compile(r"^([ \t]*)(?=[%!]|\w+ *= *[%!])", re.M)


def is_notebook(name: str) -> bool:
    return name.lower().endswith(".ipynb")


def stands_in_for(name: str, entry_files: Sequence[str]) -> str | None:
    """Returns the name of the agent's file that a file of this name can be turned into."""
    if is_notebook(name):
        return next((entry for entry in entry_files if entry.endswith(".py")), None)
    return next((entry for entry in entry_files if name.lower() == f"{entry.lower()}.txt"), None)


def find_stand_ins(
    paths: Sequence[PurePosixPath], entry_files: Sequence[str]
) -> list[PurePosixPath]:
    """Returns the candidates. One that is named like the agent's file wins over other notebooks."""
    entries = {path: stands_in_for(path.name, entry_files) for path in paths}
    found = {path: entry for path, entry in entries.items() if entry}
    named = [path for path, entry in found.items() if _stem(path.name) == _stem(entry)]
    return named or list(found)


def convert(file: Path, entry: str) -> str:
    """Replaces the file, which must be a copy, with the agent's file. Returns a note on that."""
    if not is_notebook(file.name):
        file.rename(file.with_name(entry))
        return f"Took {file.name} for {entry}."
    cells = _code_cells(file)
    file.unlink()
    written: dict[str, str] = {}
    for cell in cells:
        if found := _WRITES_A_FILE.match(cell):
            before = written.get(found["name"], "") if found["append"] else ""
            written[found["name"]] = f"{before}{cell[found.end() :]}\n"
    if entry in written:
        note = f"Took {entry} from the %%writefile cell of the notebook {file.name}."
    else:
        written[entry] = "\n\n".join(map(_as_python, cells)) + "\n"
        note = f"Took the code cells of the notebook {file.name} for {entry}. All of them run."
    for name, text in written.items():
        try:
            file.with_name(name).write_bytes(text.encode(errors="replace"))
        except OSError as error:
            raise Refusal(f"{file.name} cannot write {name[:100]}: {error.strerror}.") from None
    return note


def _stem(name: str) -> str:
    return name.lower().partition(".")[0]


def _code_cells(file: Path) -> list[str]:
    import nbformat

    try:
        text = read_text(file, "notebook", NOTEBOOK_LIMIT)
    except InputError as error:
        raise Refusal(str(error).replace(str(file), file.name)) from None
    try:
        with warnings.catch_warnings(action="ignore"):
            notebook = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        return ["".join(cell.source) for cell in notebook.cells if cell.cell_type == "code"]
    except Exception:  # nbformat raises whatever the damage happens to cause.
        raise Refusal(f"{file.name} is not a notebook, or is damaged. Save it again.") from None


def _as_python(cell: str) -> str:
    """Turns the lines that only a notebook understands, such as `!pip install`, into comments."""
    if timed := _RUNS_AS_PYTHON.match(cell):
        cell = cell[timed.end() :]
    if cell.lstrip().startswith("%%"):
        return ""
    try:
        with warnings.catch_warnings(action="ignore"):
            ast.parse(cell)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return _MAGIC.sub(r"\1pass  # ", cell)
    return cell
