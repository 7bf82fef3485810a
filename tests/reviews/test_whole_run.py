import json
import shutil
from pathlib import Path

import pytest

import fogbench
from fogbench.core.capability import Capability
from fogbench.reviews.chunks import ChunkJudge
from fogbench.reviews.whole_run import episode_losses, stored_losses, stored_review
from tests.support.judging import scripted

OLD_RUNS = Path(__file__).parents[1] / "compatibility" / "format1"
ROUGH = {"size": 5}
"""Options under which the Wumpus judge needs no table."""


@pytest.fixture
def run_file(tmp_path):
    fogbench.evaluate("wumpus", ["simple", "logical"], n=8, options=ROUGH, out=tmp_path / "run.fog")
    return tmp_path / "run.fog"


def stored(path):
    with fogbench.open_run(path) as run:
        return stored_review(run), stored_losses(run, run.lineups(), "agent")


def test_the_json_keeps_its_contract_and_the_kinds_add_up(cli, run_file):
    found = json.loads(cli("review", run_file, "--json").stdout)
    assert found == json.loads(json.dumps(fogbench.review(run_file).to_json()))
    assert (found["world"], found["exact"]) == ("wumpus", False)
    simple, logical = found["agents"]
    assert (simple["name"], logical["name"]) == ("simple", "logical")
    assert simple["loss"]["low"] < simple["loss"]["mean"] < simple["loss"]["high"]
    assert sum(kind["loss"] for kind in simple["mistakes"]) == pytest.approx(simple["loss"]["mean"])
    losses = [move["loss"] for move in simple["worst"]]
    assert losses == sorted(losses, reverse=True)
    worst = simple["worst"][0]
    played = fogbench.play("wumpus", "simple", options=ROUGH, episode=worst["episode"])
    assert played.frames[worst["step"]].actions["agent"].name.lower() == worst["action"]
    assert worst["better"] not in (None, worst["action"])


def test_the_terminal_says_estimate_and_its_command_to_watch_works(cli, run_file):
    text = cli("review", run_file, "--agent", "simple").stdout
    assert "Losses are estimates" in text
    assert "Lost about" in text
    assert "logical" not in text
    watched = cli(*text.rpartition("Watch the first: fogbench ")[2].split()).stdout
    assert text.split("Worst moves:\n")[1].splitlines()[0].split(": ", 1)[1] in watched


def test_eval_points_to_review(cli):
    shown = cli("eval", "wumpus", "simple", "-n", 2, "--out", "my run.fog").stdout
    assert "fogbench review 'my run.fog'" in shown


def test_play_by_hand_ends_with_the_worst_moves(cli):
    shown = cli("play", "wumpus", "human", "--set", "size=5", input="left\nright\nshoot\n").stdout
    assert "Step 1: Took 2 steps and ended as it began." in shown


def test_an_unknown_agent_and_a_world_with_no_judge_are_named(cli, run_file, monkeypatch):
    assert "'logical'" in cli("review", run_file, "--agent", "logicl", status=2).stderr
    load = Capability.load
    monkeypatch.setattr(
        Capability, "load", lambda self, name: None if self.module == "judge" else load(self, name)
    )
    assert "The world wumpus has no judge" in cli("review", run_file, status=2).stderr
    assert "judged" not in cli("play", "wumpus", "simple").stdout
    assert "review" not in cli("eval", "wumpus", "simple", "-n", 2).stdout


def test_a_frozen_run_is_reviewed_and_not_changed(run_file):
    with fogbench.open_run(run_file) as run:
        run.freeze()
    before = run_file.read_bytes()
    assert fogbench.review(run_file) == stored(run_file)[0]
    assert run_file.read_bytes() == before


def test_nothing_is_stored_until_a_review_and_then_nothing_is_judged_again(
    run_file, store_folder, monkeypatch
):
    assert stored(run_file) == (None, {})
    assert not store_folder.exists()
    first = fogbench.review(run_file)
    monkeypatch.delattr(ChunkJudge, "findings")
    assert fogbench.review(run_file) == first
    with fogbench.open_run(run_file) as run:
        lineup = run.lineups()[0]
        losses = episode_losses(run, lineup, "agent")
    assert losses == stored(run_file)[1][lineup.id]
    assert sum(losses.values()) / 8 == pytest.approx(first.agents[0].loss.mean)


def test_an_extended_run_has_no_stored_review(run_file):
    fogbench.review(run_file)
    fogbench.evaluate("wumpus", ["simple", "logical"], n=9, options=ROUGH, out=run_file)
    assert stored(run_file)[0] is None
    assert fogbench.review(run_file).agents[0].episodes == 9


def test_another_run_in_the_same_place_has_no_stored_review(tmp_path):
    path, reviews = tmp_path / "run.fog", []
    for action, seed in (("forward", 0), ("shoot", 0), ("shoot", 1)):
        path.unlink(missing_ok=True)
        agents = {"mine": scripted(action)}
        fogbench.evaluate("wumpus", agents, n=3, seed=seed, options=ROUGH, out=path)
        assert stored(path) == (None, {})
        reviews.append(fogbench.review(path))
    assert reviews[0] != reviews[1]


def test_a_changed_judge_has_no_stored_review(run_file, monkeypatch):
    fogbench.review(run_file)
    read = Path.read_bytes
    monkeypatch.setattr(Path, "read_bytes", lambda f: read(f) + b"#" * (f.name == "rough.py"))
    assert stored(run_file) == (None, {})


@pytest.mark.parametrize(
    "damage", [lambda b: b[:100], lambda b: b"?" * 500, lambda b: b[:-9] + b"9" * 9]
)
def test_a_damaged_store_is_rebuilt(run_file, store_folder, damage):
    first = fogbench.review(run_file)
    (file,) = store_folder.iterdir()
    file.write_bytes(damage(file.read_bytes()))
    assert stored(run_file)[0] in (None, first)
    assert fogbench.review(run_file) == first == stored(run_file)[0]


def test_a_store_that_cannot_be_written_only_warns(run_file, store_folder):
    store_folder.write_text("A file is in the way.")
    with pytest.warns(UserWarning, match="cannot be kept"):
        assert fogbench.review(run_file).agents[0].loss.mean > 0


def test_each_episode_of_a_folder_is_judged_in_its_own_cave(write, tmp_path):
    write("caves/a.txt", "size 4\nwumpus 4 4\ngold 3 3\npit 2 1\n")
    write("caves/b.txt", "size 3\nwumpus 3 3\ngold 2 1\n")
    options, out = {"cave": tmp_path / "caves"}, tmp_path / "run.fog"
    fogbench.evaluate("wumpus", scripted("forward", then="left"), n=4, options=options, out=out)
    (agent,) = fogbench.review(out).agents
    assert [(kind.kind, kind.count) for kind in agent.mistakes] == [("gold left behind", 2)]


@pytest.mark.slow
@pytest.mark.parametrize("name", ["cliff", "fiction", "hideseek", "stones", "tournament", "wumpus"])
def test_runs_of_the_first_release_are_reviewed(name, tmp_path):
    if name == "fiction":
        pytest.importorskip("jericho")
    path = Path(shutil.copy(OLD_RUNS / f"{name}.fog", tmp_path))
    found = fogbench.review(path)
    with fogbench.open_run(path) as run:
        games = sum(map(run.played, run.lineups()))
    assert sum(agent.episodes for agent in found.agents) == games * (1 + (name == "tournament"))
    assert all((agent.loss is None) == (name == "fiction") for agent in found.agents)
    assert len({agent.role for agent in found.agents}) == 1 + (name == "tournament")
    assert path.read_bytes() == (OLD_RUNS / f"{name}.fog").read_bytes()
