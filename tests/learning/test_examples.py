"""The examples that learn, run only for long enough to show that their files play."""

import runpy
import sys
import zipfile
from pathlib import Path

import pytest

import fogbench
from fogbench.runs.export import export_agent

pytest.importorskip("stable_baselines3")
EXAMPLES = Path(__file__).parents[2] / "examples"


@pytest.fixture
def run_example(tmp_path, monkeypatch):
    def run(name, arguments):
        monkeypatch.chdir(tmp_path)
        monkeypatch.setattr(sys, "argv", [name, *arguments.split()])
        runpy.run_path(str(EXAMPLES / name), run_name="__main__")

    return run


@pytest.mark.slow
def test_imitation_writes_a_policy(run_example, capsys):
    run_example("wumpus_imitation.py", "--demonstrations 20 --epochs 1 --caves 2")
    assert capsys.readouterr().out.splitlines()[-1].startswith("wumpus.onnx: ")


@pytest.mark.slow
def test_self_play_exports_both_roles_though_its_network_ignores_some_parts(run_example, tmp_path):
    run_example("hideseek_self_play.py", "--steps 1 --points 1 --games 1")
    export_agent("hideseek", "policy,path=self_play.zip", tmp_path / "7.zip")
    with zipfile.ZipFile(tmp_path / "7.zip") as archive:
        archive.extractall()
    trained, exported = (
        fogbench.play("hideseek", agent, agent, options={"max_steps": 20}, seed=0).episode
        for agent in ("policy,path=self_play.zip", "7/agent.py")
    )
    assert (exported.actions, exported.faults) == (trained.actions, ())
