"""The benchmarks are too slow for this suite, which only sees that they can still start."""

import importlib
from pathlib import Path

import pytest

from benchmarks.light_class import play_light_class
from tests.support.programs import need_program

FILES = sorted((Path(__file__).parent.parent / "benchmarks").glob("bench_*.py"))


@pytest.mark.parametrize("name", [file.stem for file in FILES])
def test_each_can_be_imported(name):
    assert callable(importlib.import_module(f"benchmarks.{name}").figures)


@pytest.mark.slow
def test_a_class_of_light_teams_plays(tmp_path):
    need_program("bwrap", "bubblewrap")
    assert play_light_class(2, tmp_path / "run.fog", jobs=1).games == 2
