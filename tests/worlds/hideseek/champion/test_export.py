import json
import random
import subprocess
import sys
import zipfile

import pytest

from fogbench import InputError
from fogbench.runs.export import export_agent
from fogbench.worlds.hideseek.agents.champion.agent import Champion
from fogbench.worlds.hideseek.options import HideSeekOptions
from fogbench.worlds.hideseek.rules import GHOST, PACMAN, HideSeekWorld

# The course's framework, as far as a submission sees it, in a process that has only NumPy.
WITHOUT_FOGBENCH = """
    import enum, json, random, sys, types

    class OnlyNumpy:
        def find_spec(self, name, path=None, target=None):
            allowed = {"numpy", "agent", "fogbench_champion", *sys.stdlib_module_names}
            if name.partition(".")[0] not in allowed and not name.startswith("_"):
                raise ModuleNotFoundError(name)

    sys.meta_path.insert(0, OnlyNumpy())
    import numpy as np

    Move = enum.Enum("Move", dict(UP=(-1, 0), DOWN=(1, 0), LEFT=(0, -1), RIGHT=(0, 1), STAY=(0, 0)))
    Base = type("Base", (), {"__init__": lambda self, **kwargs: None})
    sys.modules["environment"] = types.SimpleNamespace(Move=Move)
    sys.modules["agent_interface"] = types.SimpleNamespace(PacmanAgent=Base, GhostAgent=Base)
    sys.path.insert(0, sys.argv[1])
    import agent

    random.seed(7)
    player = agent.PacmanAgent(pacman_speed=2) if sys.argv[2] == "pacman" else agent.GhostAgent()
    answers = []
    for grid, position, enemy, step in json.load(sys.stdin):
        answer = player.step(np.array(grid), tuple(position), enemy and tuple(enemy), step)
        move, cells = answer if sys.argv[2] == "pacman" else (answer, 1)
        assert type(move) is Move and type(cells) is int
        answers.append([move.name, cells])
    print(json.dumps(answers))
"""


@pytest.mark.parametrize("sight", [5, 0])
@pytest.mark.parametrize("role", [PACMAN, GHOST])
def test_with_only_numpy_it_plays_move_for_move_as_the_built_in(tmp_path, write, role, sight):
    world = HideSeekWorld(HideSeekOptions(pacman_sight=sight, ghost_sight=sight))
    seed = random.Random(7).getrandbits(64)
    agents = {each: Champion(world.rules, each, random.Random(seed)) for each in (PACMAN, GHOST)}
    state, observations, expected = world.start(random.Random()), [], []
    while state.winner is None:
        actions = {each: agent.act(world.observe(state, each)) for each, agent in agents.items()}
        grid, *rest = world.observe(state, role)
        observations.append([grid.tolist(), *rest])
        expected.append([actions[role].move.name, actions[role].cells])
        state = world.step(state, actions, random.Random()).state

    export_agent("hideseek", "champion", tmp_path / "17.zip")
    with zipfile.ZipFile(tmp_path / "17.zip") as archive:
        archive.extractall(tmp_path)
    script = write("framework.py", WITHOUT_FOGBENCH)
    answered = subprocess.run(
        [sys.executable, script, tmp_path / "17", role],
        input=json.dumps(observations),
        stdout=subprocess.PIPE,
        text=True,
        check=True,
    )
    assert json.loads(answered.stdout) == expected


@pytest.mark.slow
def test_the_zip_is_a_submission_that_passes_the_check(cli):
    listing = json.loads(cli("export", "hideseek", "champion", "--out", "9.zip", "--json").stdout)
    assert "9/agent.py" in listing["contents"]
    assert all(name.endswith((".py", ".npz")) for name in listing["contents"])
    assert json.loads(cli("check", "hideseek", "9.zip", "--json").stdout)["problems"] == []


def test_it_gives_the_same_bytes_each_time_and_overwrites_nothing(tmp_path):
    first, second = tmp_path / "a" / "1.zip", tmp_path / "b" / "1.zip"
    for out in (first, second):
        export_agent("hideseek", "champion", out)
    assert first.read_bytes() == second.read_bytes()
    first.write_text("mine")
    with pytest.raises(InputError, match="already exists"):
        export_agent("hideseek", "champion", first)
    with pytest.raises(InputError, match="Cannot write"):
        export_agent("hideseek", "champion", first / "2.zip")
    assert first.read_text() == "mine"


@pytest.mark.parametrize(
    ("world", "agent", "name", "message"),
    [
        ("wumpus", "simple", "1.zip", "no agent to export"),
        ("hideseek", "greedy", "1.zip", "Choose from: champion"),
        ("hideseek", "champion", "agent.py", "not the name of a zip"),
        ("hideseek", "champion", "...zip", "not the name of a zip"),
    ],
)
def test_refusals(tmp_path, world, agent, name, message):
    with pytest.raises(InputError, match=message):
        export_agent(world, agent, tmp_path / name)
    assert not list(tmp_path.iterdir())
