"""Holds the source to the layout that docs/architecture.md describes."""

import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import fogbench
from fogbench.core.registry import world_spec

PACKAGE = Path(fogbench.__file__).parent
WORLDS = sorted(folder.parent.name for folder in PACKAGE.glob("worlds/*/__init__.py"))
AGENTS = {"core", "llm", "loading", "isolation", "programs"}
"""The folders that turn an agent into a player."""
REPORTING = {"course", "reviews", "runs", "pictures", *AGENTS}
MAY_IMPORT = {
    "core": set(),
    "pictures": {"core"},
    "llm": {"core"},
    "loading": {"llm", "core"},
    "isolation": {"loading", "core"},
    "programs": AGENTS,
    "worlds": AGENTS,
    "learning": {"core"},
    "runs": {"learning", *AGENTS},
    "mcp": {"runs", *AGENTS},
    "reviews": {"runs", *AGENTS},
    "adapters": {"runs", "learning", "pictures", *AGENTS},
    "course": {"reviews", "runs", *AGENTS},
    "report": REPORTING,
    "viewer": {"report", *REPORTING},
    "cli": {"viewer", "report", "adapters", "mcp", *REPORTING},
}
MAY_NAME_A_WORLD = {"adapters/ids.py", "course/tournament/games.py"}


def sources(folder=""):
    for file in sorted((PACKAGE / folder).rglob("*.py")):
        if "starter" not in file.parts:
            yield file.relative_to(PACKAGE).as_posix(), ast.parse(file.read_text("utf-8"))


def own_imports(tree):
    """Each as its parts after `fogbench`."""
    for node in ast.walk(tree):
        names = []
        if isinstance(node, ast.Import):
            names = [alias.name for alias in node.names]
        elif isinstance(node, ast.ImportFrom):
            names = [f"{node.module}.{alias.name}" for alias in node.names]
        yield from (name.split(".")[1:] for name in names if name.startswith("fogbench."))


def test_every_folder_has_its_place():
    assert {file.parent.name for file in PACKAGE.glob("*/__init__.py")} <= set(MAY_IMPORT)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_imports_point_one_way(layer):
    allowed = {layer, "version", "start_up", *MAY_IMPORT[layer]}
    wrong = {
        (name, parts[0])
        for name, tree in sources(layer)
        for parts in own_imports(tree)
        if parts[0] not in allowed
    }
    assert not wrong


def test_no_modules_import_each_other_even_inside_functions():
    trees = {name[:-3].removesuffix("/__init__"): tree for name, tree in sources()}

    def module_of(parts):
        return next(filter(trees.__contains__, ("/".join(parts), "/".join(parts[:-1]))), None)

    graph = {name: set(map(module_of, own_imports(tree))) - {name} for name, tree in trees.items()}
    assert "core/stepper" in graph["core/referee"]
    TopologicalSorter(graph).prepare()


def test_no_folder_is_a_heap():
    folders = [
        file.parent
        for layer in ("isolation", "runs", "course")
        for file in (PACKAGE / layer).rglob("__init__.py")
    ]
    assert [folder.name for folder in folders if len(list(folder.glob("[!_]*.py"))) > 15] == []


def test_the_example_world_needs_only_the_facade():
    files = (Path(__file__).parent.parent / "examples" / "tiger").rglob("*.py")
    imports = [parts for file in files for parts in own_imports(ast.parse(file.read_bytes()))]
    assert imports
    assert [parts for parts in imports if len(parts) > 1 or parts[0] not in fogbench.__all__] == []


@pytest.mark.parametrize("world", WORLDS)
def test_no_world_imports_another(world):
    imports = [parts for _, tree in sources(f"worlds/{world}") for parts in own_imports(tree)]
    assert {parts[1] for parts in imports if parts[0] == "worlds"} == {world}


def test_only_the_courses_commands_and_the_gymnasium_ids_name_a_world():
    naming = {
        name
        for name, tree in sources()
        for node in ast.walk(tree)
        if isinstance(node, ast.Constant) and node.value in WORLDS
        if not name.startswith("worlds/") and not names_an_extra(tree, node)
    }
    assert naming <= MAY_NAME_A_WORLD


def names_an_extra(tree, constant):
    calls = (node for node in ast.walk(tree) if isinstance(node, ast.Call))
    return any(constant in call.args and "extra" in ast.unparse(call.func) for call in calls)


@pytest.mark.parametrize("world", WORLDS)
def test_the_worlds_are_shaped_alike(world):
    shared = {
        "rules.py",
        "options.py",
        "text.py",
        "spaces.py",
        "commentary.py",
        "agents",
        "starter",
    }
    assert shared <= {entry.name for entry in (PACKAGE / "worlds" / world).iterdir()}
    assert {"return", "steps"} <= set(world_spec(world).metrics)
    page = (Path(__file__).parent.parent / "docs" / "worlds" / f"{world}.md").read_text("utf-8")
    headings = set(re.findall(r"^## (.*)", page, re.M))
    assert {"Rules", "Options"} <= headings


IMPORT_EVERYTHING = """
import importlib, os, pathlib, signal, sys
# Other projects' modules are imported first: they choose their ways by the real system.
import cloudpickle, distributed, gymnasium, loky, multiprocessing.connection, numba, pettingzoo
import mcp.server, pooch, psutil, rich.console, scipy.stats, typer

for name in ["fcntl", "grp", "pty", "pwd", "pyseccomp", "resource", "termios", "tty"]:
    sys.modules[name] = None
for name in ["fork", "getuid", "geteuid", "killpg", "memfd_create", "pidfd_open", "setsid",
             "sched_getaffinity", "O_PATH", "O_NOFOLLOW", "O_CLOEXEC", "O_DIRECTORY", "WNOHANG"]:
    delattr(os, name)
for name in ["SIGALRM", "SIGKILL", "SIGPROF", "SIGSTOP", "SIGUSR1", "SIGXCPU", "setitimer"]:
    delattr(signal, name)
for module in sys.argv[1:]:
    try:
        importlib.import_module(module)
    except Exception as error:
        print(module, repr(error))
"""


@pytest.mark.slow
def test_nothing_fails_at_import_for_want_of_unix():
    files = [name for name, _ in sources() if not name.endswith("__main__.py")]
    modules = [f"fogbench.{name[:-3]}".replace("/", ".") for name in files]
    modules = [module.removesuffix(".__init__") for module in modules]
    result = subprocess.run(
        [sys.executable, "-c", IMPORT_EVERYTHING, *modules], capture_output=True, text=True
    )
    assert (result.returncode, result.stdout) == (0, ""), result.stderr
