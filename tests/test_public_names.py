"""Every public function and class is explained, with an example that runs."""

import doctest
import inspect
import re
from importlib import import_module
from pathlib import Path

import pytest

import fogbench
from tests.compatibility.interface import PUBLIC_MODULES


def public_objects():
    modules = map(import_module, PUBLIC_MODULES)
    values = [getattr(module, name) for module in modules for name in module.__all__]
    kinds = (inspect.isfunction, inspect.isclass, inspect.ismodule)
    return {
        f"{inspect.getmodule(value).__name__}.{value.__name__}": value
        for value in values
        if any(kind(value) for kind in kinds)
        if inspect.getmodule(value).__name__.startswith("fogbench")
    }


PUBLIC = public_objects()
SLOW = {"fogbench.report.demo.demo": pytest.mark.slow}


@pytest.mark.parametrize("name", [pytest.param(name, marks=SLOW.get(name, ())) for name in PUBLIC])
def test_its_example_runs(name, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    names = {**vars(inspect.getmodule(PUBLIC[name])), "fogbench": fogbench}
    example = doctest.DocTestParser().get_doctest(PUBLIC[name].__doc__, names, name, None, None)
    report = []
    failed, tried = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(
        example, out=report.append
    )
    assert tried, "it has no example"
    assert not failed, "".join(report)


@pytest.mark.parametrize("name", [name for name in PUBLIC if inspect.isfunction(PUBLIC[name])])
def test_a_function_explains_each_argument_and_its_result(name):
    explained = re.findall(r"^ *(\w+):", PUBLIC[name].__doc__, re.M)
    assert {*inspect.signature(PUBLIC[name]).parameters, "Returns"} <= set(explained)


@pytest.mark.parametrize("module", PUBLIC_MODULES)
def test_the_manual_names_each_one(module):
    page = (Path(__file__).parent.parent / "docs" / "python.md").read_text("utf-8")
    rows = re.findall(r"^\| (.*?) \| (.*) \|$", page, re.M)
    if module == "fogbench":
        listed = " ".join(names for names, _ in rows)
    else:
        listed = dict(rows)[f"`{module}`"]
    assert set(import_module(module).__all__) - set(re.findall(r"`(\w+)[`(]", listed)) == set()
