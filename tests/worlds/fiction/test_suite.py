"""A folder of stories in one command."""

import json
import shutil

import pytest

from fogbench.worlds.fiction.stories import OWN_FILE


@pytest.mark.slow
def test_each_story_gets_its_figures_and_bad_ones_are_left_out(cli, stage, tmp_path):
    (folder := tmp_path / "suite").mkdir()
    story = OWN_FILE.read_bytes()
    (folder / "beacon.z5").write_bytes(story)
    (folder / "junk.z5").write_text("Once upon a time")
    (folder / "wiped.z5").write_bytes(story[: int.from_bytes(story[4:6])].ljust(len(story), b"\0"))
    shutil.copy(stage, folder / "stage.z5")
    (agent := tmp_path / "agent.py").write_text(
        "class Agent:\n"
        "    def act(self, seen):\n"
        "        return ['north', 'west', 'bow', 'faint'][seen.steps]\n"
    )
    options = (f"--set={o}" for o in (f"story={folder}", "max_steps=4", "checks=0"))
    agents = agent, "explorer,budget_steps=1"
    shown = cli("eval", "fiction", *agents, "-n", 2, "--jobs", 1, *options, "--json")
    assert "Left out junk.z5" in shown.stderr
    assert "Left out wiped.z5" in shown.stderr
    result = json.loads(shown.stdout)
    beacon, _, stage, _ = (row["metrics"] for row in result["by_file"])
    assert (beacon["score"], beacon["share"]) == (5, 0.1)
    assert (stage["score"], stage["peak_score"], stage["emulator_steps"]) == (1, 3, 4)
    mine, explorer = result["agents"]
    share = mine["metrics"]["share"]
    assert share["low"] < share["mean"] == pytest.approx((0.1 + 1 / 12) / 2)
    assert mine["aids"] == ["valid actions", "the object tree"]
    assert "snapshots" in explorer["aids"]
    assert explorer["metrics"]["emulator_steps"]["mean"] > 100
