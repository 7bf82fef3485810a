"""How a student's Java or C++ is built with our `main` in place of the course's own."""

import re
from collections.abc import Iterable
from pathlib import Path

from fogbench.core.capabilities.program import Recipe
from fogbench.worlds.wumpus.courses.forms import source_text
from fogbench.worlds.wumpus.options import UCI

_SOURCES = Path(__file__).with_name("sources")
_CPP_SUFFIXES = (".cc", ".cpp")
_INCLUDE = re.compile(r'^[ \t]*#[ \t]*include[ \t]*"([\w.-]+)"', re.MULTILINE)
_OBJECTS = re.compile(r"^OBJECTS\s*=(.*)", re.MULTILINE)
_MAIN = re.compile(r"^[ \t]*int\s+main\s*\(", re.MULTILINE)
_STATIC_FIELD = re.compile(
    r"(?<!import )\bstatic\b(?!\s+final\s+(int|long|double|float|boolean|char|String)\s)"
    r"[^;=(){}]{1,200}[;=]"
)
"""A Java field that lasts from one episode to the next, unless it is a plain constant."""
_NOT_THE_AGENT = {"Agent", "PyAgent", "WumpusWorld"}
"""Objects in Holder's Makefile that are the simulator's, or that the entry file already gives."""


def java_recipe(file: Path) -> Recipe:
    """The compiler finds the other classes that `MyAI` uses, and reads no more than those."""
    folder = file.parent
    ours = _ours("FogbenchMain.java") | _missing(folder, UCI, ".java")
    sources = _in_utf8(java_files(file))
    # Loading classes costs more than an episode, so it is repeated only where it may matter.
    reload = ["reload"] if any(map(_STATIC_FIELD.search, sources.values())) else []
    compile_ = ["javac", "-encoding", "UTF-8", "-nowarn", "-sourcepath", ".", "-Xprefer:source"]
    return Recipe(
        build=[[*compile_, "-d", "fogbench-classes", "FogbenchMain.java", file.name]],
        run=["java", "-cp", "fogbench-classes", "FogbenchMain", *reload],
        files=sources | ours,
    )


def cpp_recipe(file: Path, variant: str) -> Recipe:
    """Neither course optimises, and students' code often relies on that."""
    folder = file.parent
    ours = _ours("fogbench_main.cpp", "fogbench_student.h", f"fogbench_{variant}.cpp")
    used = cpp_files(file)
    included = {name for path in used for name in _INCLUDE.findall(source_text(path))}
    sources = [
        path.name for path in used if path.suffix in _CPP_SUFFIXES and path.name not in included
    ]
    standard = ["-std=gnu++14"] if variant == UCI else []
    sources += [name for name in ours if name.endswith(".cpp")]
    return Recipe(
        build=[["g++", *standard, "-w", "-o", "fogbench-agent", *sources]],
        run=["./fogbench-agent"],
        files=_in_utf8(used) | ours | _missing(folder, variant, ".h", ".hpp"),
    )


def java_files(entry: Path) -> list[Path]:
    return [path for path in entry.parent.glob("*.java") if _is_own(path)]


def cpp_files(entry: Path) -> list[Path]:
    """The agent's file, the headers that it includes, their sources, and so on.

    The rest of the folder is the course's harness, and often old copies of the agent.
    """
    folder = entry.parent
    found = [entry]

    def add(path: Path) -> None:
        if path not in found and _is_own(path) and not _MAIN.search(source_text(path)):
            found.append(path)

    def add_source(stem: str) -> None:
        if not any(path.stem == stem and path.suffix in _CPP_SUFFIXES for path in found):
            sources = (folder / f"{stem}{suffix}" for suffix in _CPP_SUFFIXES)
            add(next((path for path in sources if _is_own(path)), entry))

    # Holder's Makefile is where a student lists a source that has no header.
    add(makefile := folder / "Makefile")
    for line in _OBJECTS.findall(source_text(makefile) if makefile in found else ""):
        for stem in re.findall(r"(\w+)\.o\b", line):
            if stem not in _NOT_THE_AGENT:
                add_source(stem)
    for path in found:
        for name in _INCLUDE.findall(source_text(path)):
            add(folder / name)
            add_source(Path(name).stem)
    return found


def _is_own(path: Path) -> bool:
    """The referee reads these files, so it must not follow a link out of the submission."""
    return path.is_file() and not path.is_symlink()


def _ours(*names: str) -> dict[str, str]:
    return {name: (_SOURCES / name).read_text("utf-8") for name in names}


def _missing(folder: Path, variant: str, *suffixes: str) -> dict[str, str]:
    """Our versions of the course's own files, for students who hand in only what they wrote."""
    return {
        path.name: path.read_text("utf-8")
        for path in sorted((_SOURCES / variant).iterdir())
        if path.suffix in suffixes and not (folder / path.name).exists()
    }


def _in_utf8(files: Iterable[Path]) -> dict[str, str]:
    """Compilers refuse the other encodings in which editors save comments."""
    return {file.name: text for file in sorted(files) if (text := source_text(file))}
