"""Fogbench from a wheel, outside the checkout, with a world from another package beside it."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent
TIGER = CHECKOUT / "examples" / "tiger"


@pytest.fixture
def python(tmp_path):
    """Runs a Python that finds both packages, freshly built, before the checkout."""
    site = tmp_path / "site"
    install = ["pip", "install", "--quiet", "--no-deps", "--no-build-isolation", "--no-index"]
    subprocess.run([sys.executable, "-m", *install, "--target", site, CHECKOUT, TIGER], check=True)

    def run(*arguments):
        result = subprocess.run(
            [sys.executable, *arguments],
            cwd=tmp_path,
            env={**os.environ, "PYTHONPATH": str(site), "XDG_CACHE_HOME": str(tmp_path / "cache")},
            capture_output=True,
            text=True,
            check=False,
        )
        assert result.returncode == 0, result.stdout + result.stderr
        return result.stdout

    assert run("-c", "import fogbench; print(fogbench.__file__)").startswith(str(site))
    return run


@pytest.mark.slow
def test_a_wheel_runs_the_demo_and_takes_in_a_sixth_world(python, tmp_path):
    demo = json.loads(python("-m", "fogbench", "demo", "--json"))
    toured = {evaluation["world"]: evaluation["agents"] for evaluation in demo["evaluations"]}
    assert set(toured) == {"cliff", "fiction", "hideseek", "stones", "tiger", "wumpus"}
    assert not any(agent["faults"] for agents in toured.values() for agent in agents)
    rash, patient = (agent["metrics"]["return"] for agent in toured["tiger"])
    assert rash["high"] < 0 < patient["low"]
    assert "tiger" in (tmp_path / demo["report"]).read_text("utf-8")

    tested = python("-m", "pytest", "-p", "no:cacheprovider", TIGER / "tests")
    assert " passed" in tested
    assert f"rootdir: {TIGER}\n" in tested
    python(
        "-W",
        "error::UserWarning",
        "-c",
        "import fogbench, gymnasium, gymnasium.utils.env_checker as checker\n"
        "checker.check_env(gymnasium.make('fogbench/Tiger-v0').unwrapped)",
    )
    python("-m", "fogbench", "new", "tiger", "mine")
    assert json.loads(python("-m", "fogbench", "check", "tiger", "mine", "--json"))["ok"]
