"""Reading an agent's Python source without running it."""

import ast
import inspect
import os
import textwrap
import warnings
from collections.abc import Iterator
from contextlib import suppress

from fogbench.core.entrant import Entrant
from fogbench.core.errors import InputError
from fogbench.loading.content_hash import local_modules
from fogbench.loading.scripts import script_text

_UNREADABLE = (InputError, OSError, RecursionError, SyntaxError, TypeError, ValueError)
_SEEDED_BY_ARGUMENT = {
    "Random",
    "RandomState",
    "SeedSequence",
    "default_rng",
    "seed",
    "manual_seed",
}
_FROM_THE_SYSTEM = ("SystemRandom", "os.urandom", "secrets.", "uuid4")
_CLOCKS = {"time", "time_ns", "now", "perf_counter", "monotonic", "getpid"}


def played_nodes(entrant: Entrant) -> Iterator[tuple[str, ast.AST]]:
    """Yields the syntax of the code that an agent can run, each node with its file's name."""
    for name, text in _sources(entrant):
        with suppress(*_UNREADABLE):
            with warnings.catch_warnings(action="ignore"):
                tree = ast.parse(text)
            for statement in tree.body:
                if not _is_main_block(statement):
                    yield from ((name, node) for node in ast.walk(statement))


def unseeded_chance(entrant: Entrant) -> str | None:
    """Returns a warning if an agent seems to take chance that the run's seed does not fix."""
    nodes = list(played_nodes(entrant))
    for file, node in nodes:
        if isinstance(node, ast.Call) and _is_unseeded(node):
            return (
                f"{entrant.name} takes chance that is not seeded, with {ast.unparse(node)} in "
                f"{file}, line {node.lineno}, so its scores may differ from run to run. Use the "
                "constructor's rng, or the functions of random or numpy.random, which are seeded."
            )
    if entrant.has_free_access and not os.environ.get("PYTHONHASHSEED", "").isdigit():
        for file, walked in _walked_sets_of_strings(nodes):
            return (
                f"{entrant.name} goes through a set of strings in {file}, line {walked.lineno}. "
                "Its order differs in each process, so scores may depend on --jobs and differ from "
                "run to run. Sort the set, or start Python with PYTHONHASHSEED=0."
            )
    return None


def _walked_sets_of_strings(nodes: list[tuple[str, ast.AST]]) -> Iterator[tuple[str, ast.expr]]:
    names: set[str] = set()

    def is_one(node: ast.expr) -> bool:
        match node:
            case ast.Set(items) | ast.Call(ast.Name("set"), [ast.List(items) | ast.Tuple(items)]):
                texts = (item.value for item in items if isinstance(item, ast.Constant))
                return sum(isinstance(text, str) for text in texts) > 1
            case ast.BinOp(left):
                return is_one(left)
            case ast.Name(name) | ast.Attribute(attr=name):
                return name in names
        return False

    for _, node in nodes:
        match node:
            case ast.Assign([ast.Name(name) | ast.Attribute(attr=name)], value) if is_one(value):
                names.add(name)
    for file, node in nodes:
        match node:
            case (
                ast.For(iter=walked)
                | ast.ListComp(generators=[ast.comprehension(iter=walked)])
                | ast.Call(ast.Name("list" | "tuple" | "iter"), [walked])
                | ast.Call(ast.Attribute(walked, "pop"))
            ) if is_one(walked):
                yield file, walked


def _is_unseeded(call: ast.Call) -> bool:
    function = ast.unparse(call.func)
    if function.startswith(_FROM_THE_SYSTEM) or function.endswith(_FROM_THE_SYSTEM):
        return True
    if function.rpartition(".")[2] not in _SEEDED_BY_ARGUMENT or function.startswith("self."):
        return False
    seeds = [*call.args, *(keyword.value for keyword in call.keywords)]
    calls = (node for seed in seeds for node in ast.walk(seed) if isinstance(node, ast.Call))
    return all(ast.unparse(seed) == "None" for seed in seeds) or any(
        ast.unparse(node.func).rpartition(".")[2] in _CLOCKS for node in calls
    )


def _sources(entrant: Entrant) -> Iterator[tuple[str, str]]:
    with suppress(*_UNREADABLE):
        if entrant.agent_class is not None:
            lines, first = inspect.getsourcelines(inspect.unwrap(entrant.agent_class))
            yield entrant.name, "\n" * (first - 1) + textwrap.dedent("".join(lines))
        elif entrant.builtin is None and entrant.file and entrant.file.suffix.lower() == ".py":
            for file in local_modules(entrant.file):
                yield file.relative_to(entrant.file.parent).as_posix(), script_text(file)


def _is_main_block(statement: ast.stmt) -> bool:
    return isinstance(statement, ast.If) and ast.unparse(statement.test) == "__name__ == '__main__'"
