import zipfile

import numpy as np
import pytest

import fogbench
from fogbench.runs.export import export_agent


def actions(tmp_path, agent, role, options):
    out = tmp_path / "run.fog"
    out.unlink(missing_ok=True)
    fogbench.evaluate(
        "hideseek", agent, n=3, role=role, against="greedy", options=options, out=out, seed=0
    )
    with fogbench.open_run(out) as run:
        return [played.actions.tolist() for played in run.trajectories()]


@pytest.mark.parametrize("starts", ["fixed", "random"])
@pytest.mark.slow
def test_the_submission_plays_move_for_move_as_the_policy(tmp_path, linear, starts):
    rng, options = np.random.default_rng(1), {"starts": starts, "max_steps": 25}
    linear("team/pacman.onnx", rng.normal(size=(441, 9)), "belief")
    linear(
        "team/ghost.onnx",
        rng.normal(size=(441, 5)),
        "belief",
        save_as_external_data=True,
        location="ghost.onnx.data",
    )
    agent = f"policy,path={tmp_path / 'team'}"
    export_agent("hideseek", agent, tmp_path / "7.zip")
    with zipfile.ZipFile(tmp_path / "7.zip") as archive:
        sources = [archive.read(name) for name in archive.namelist() if name.endswith(".py")]
    assert not any(b"from fogbench." in source or b"gymnasium" in source for source in sources)
    chosen = set()
    for role in ("pacman", "ghost"):
        expected = actions(tmp_path, agent, role, options)
        chosen |= {action for game in expected for action in game}
        assert actions(tmp_path, tmp_path / "7.zip", role, options) == expected
    assert len(chosen) > 2


def test_a_role_with_no_weights_is_left_out_with_a_warning(tmp_path, linear):
    agent = f"policy,path={linear('net.onnx', np.ones((446, 9)))}"
    with pytest.warns(match=r"forfeit as ghost.*\(9,\).*\(5,\)"):
        names = export_agent("hideseek", agent, tmp_path / "7.zip")
    assert [name for name in names if name.endswith(".onnx")] == ["7/pacman.onnx"]


@pytest.mark.parametrize(
    ("world", "inputs", "more", "message"),
    [
        ("wumpus", 5, "", "no course's form"),
        ("hideseek", 5, "", "does not fit"),
        ("hideseek", 451, ",full_state=true", "cannot be a submission"),
    ],
)
def test_refusals(tmp_path, linear, world, inputs, more, message):
    agent = f"policy,path={linear('net.onnx', np.ones((inputs, 5)))}{more}"
    with pytest.raises(fogbench.InputError, match=message):
        export_agent(world, agent, tmp_path / "7.zip")
