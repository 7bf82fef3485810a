import json
import pickle

import numpy as np
import pytest

import fogbench

pandas = pytest.importorskip("pandas")


class Clumsy:
    def __init__(self):
        self.moves = ["left", "left"]

    def act(self, percept):
        return self.moves.pop()


def test_an_evaluation_its_run_and_its_csv_file_have_the_same_rows(tmp_path):
    files = {"out": tmp_path / "run.fog", "csv": tmp_path / "run.csv"}
    result = fogbench.evaluate("wumpus", {"good": "logical", "bad": Clumsy}, n=5, **files)
    frame = pickle.loads(pickle.dumps(result)).to_dataframe()
    assert frame["agent"].tolist() == ["good"] * 5 + ["bad"] * 5
    assert frame["episode"].tolist() == [*range(5)] * 2
    assert frame["return"][:5].mean() == result.agents[0].metrics["return"].mean
    assert frame["fault"][5].startswith("agent: exception at step 3")
    with fogbench.open_run(files["out"]) as run:
        assert run.to_dataframe().equals(frame)
    assert pandas.read_csv(files["csv"], keep_default_na=False).equals(frame)


@pytest.mark.parametrize(
    ("world", "agent", "options"),
    [
        ("wumpus", "logical", {}),
        ("cliff", "random", {"disable_no_op_act": True}),
        ("stones", "bdi", {}),
        ("hideseek", "greedy", {}),
    ],
)
def test_trajectories_hold_each_episodes_moves_and_rewards(tmp_path, cli, world, agent, options):
    result = fogbench.evaluate(world, agent, n=2, options=options, out=tmp_path / "run.fog")
    told = json.loads(cli("trajectories", "run.fog", "--last-action", "--json").stdout)
    frame = result.to_dataframe()
    with np.load(tmp_path / "run.npz") as steps:
        assert np.bincount(steps["episode"], steps["reward"]).tolist() == frame["return"].tolist()
        assert told["steps"] == len(steps["action"]) == frame["steps"].sum()
        assert (steps["terminated"] | steps["truncated"]).sum() == 2
        assert (steps["next_last_action"].argmax(axis=1) == steps["action"] - len(options)).all()


def test_a_fault_cuts_a_trajectory_short(tmp_path):
    fogbench.evaluate("wumpus", ["logical", Clumsy], n=1, out=tmp_path / "run.fog")
    with fogbench.open_run(tmp_path / "run.fog") as run:
        (played,) = run.trajectories("Clumsy")
        with pytest.raises(fogbench.InputError, match="Choose from: logical, Clumsy"):
            list(run.trajectories("other"))
    assert (played.actions.tolist(), played.rewards.tolist()) == ([1, 1], [-1, -1])
    assert (played.observations.shape, played.terminated) == ((3, 5), False)
