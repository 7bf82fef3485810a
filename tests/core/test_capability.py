"""A module that has a capability's name must have its shape."""

import sys
from dataclasses import replace

import pytest

import fogbench
from fogbench.core.capabilities.check import CHECK
from fogbench.core.capabilities.export import EXPORT
from fogbench.core.capabilities.spaces import SPACES
from fogbench.worlds.wumpus import SPEC


@pytest.fixture
def world_with(write, tmp_path, monkeypatch):
    def make(module, source):
        write("homemade/__init__.py", "")
        write(f"homemade/{module}.py", source)
        monkeypatch.syspath_prepend(tmp_path)
        return replace(SPEC, package="homemade")

    yield make
    for name in [name for name in sys.modules if name.startswith("homemade")]:
        del sys.modules[name]


@pytest.mark.parametrize(
    ("capability", "source", "lacking"),
    [
        (CHECK, "def is_even(number): ...", r"a function check\(entrant, options, open_player\)"),
        (CHECK, "def check(state): ...", "a function check"),
        (CHECK, "check = 3", "a function check"),
        (SPACES, "SPACES = int", "a subclass of Spaces named SPACES"),
        (SPACES, "from fogbench import Spaces as SPACES", "the methods action, observation"),
        (EXPORT, "AGENTS = []", "a Mapping named AGENTS"),
    ],
)
def test_the_error_names_the_module_and_what_it_lacks(world_with, capability, source, lacking):
    spec = world_with(capability.module, source)
    with pytest.raises(fogbench.InputError, match=f"homemade.{capability.module} lacks {lacking}"):
        spec.find(capability)


def test_a_module_of_the_right_shape_is_found(world_with):
    spec = world_with("check", "def check(a, b, c, spare=None): return 7")
    assert (spec.find(CHECK).check(1, 2, 3), spec.find(EXPORT)) == (7, None)


def test_the_conformance_suite_finds_a_helper_with_such_a_name(world_with, monkeypatch):
    spec = world_with("trace", "def log(text): ...")
    monkeypatch.setattr("fogbench.testing.world_spec", lambda name: spec)
    suite = type("Suite", (fogbench.WorldConformance,), {"world": "homemade"})()
    with pytest.raises(fogbench.InputError, match="rename it"):
        suite.test_a_module_with_a_capabilitys_name_has_its_shape()
