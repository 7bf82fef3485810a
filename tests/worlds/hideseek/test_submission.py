import subprocess
import sys
import zipfile

import numpy as np
import pytest

import fogbench
from tests.support.teams import CORRIDOR, RUN, team_source, write_team, write_zip


def play(pacman, ghost="random", isolate=False, **options):
    options = {"max_steps": 3} | options
    return fogbench.play("hideseek", pacman, ghost, options=options, isolate=isolate).episode


@pytest.mark.parametrize("isolate", [False, True])
def test_agents_are_called_as_the_framework_calls_them(tmp_path, isolate):
    checks = """
        assert (grid.dtype, grid.shape, grid.max(), grid.min()) == ("int64", (21, 21), 1, -1)
        grid[:] = 9
        assert type(me) is tuple and {type(part) for part in me} == {int} and enemy is None
        self.steps = getattr(self, "steps", 0) + 1
        assert number == self.steps
        assert self.kwargs == %r
        return Move.STAY
    """
    top = """
        from agent_interface import AgentInterface
        from environment import CellType
        assert issubclass(BasePacman, AgentInterface) and issubclass(BaseGhost, AgentInterface)
        assert [(kind.name, kind.value) for kind in CellType] == [
            ("UNSEEN", -1), ("EMPTY", 0), ("WALL", 1), ("PACMAN", 2), ("GHOST", 3)]
        assert [move.value for move in Move] == [(-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)]
        assert not isinstance(Move.UP, tuple)
    """
    team = write_team(tmp_path / "1", checks % {"pacman_speed": 3}, checks % {}, top)
    episode = play(team, team, isolate, pacman_speed=3)
    assert (episode.faults, episode.steps) == ((), 3)


@pytest.mark.parametrize(
    ("answer", "stored"),
    [
        ("Move.LEFT", "left"),
        ("Move.LEFT, 1", "left"),
        ("Move.LEFT, 2.9", ["left", 2]),
        ("Move.LEFT, '2'", ["left", 2]),
        ("Move.LEFT, grid.max() + 1", ["left", 2]),
    ],
)
def test_what_pacman_may_return(tmp_path, answer, stored):
    episode = play(write_team(tmp_path / "1", f"return {answer}"), max_steps=1)
    assert episode.actions["pacman"] == [stored]


@pytest.mark.parametrize(
    ("role", "answer"),
    [
        *(("pacman", f"Move.UP, {n}") for n in ("0", "3", "None", "float('inf')", "10**5000")),
        *(("pacman", answer) for answer in ("[Move.UP, 1]", "'up'", "None", "Move.UP.value")),
        *(("ghost", answer) for answer in ("Move.UP, 1", "'up'", "None", "0")),
    ],
)
def test_anything_else_is_a_fault(tmp_path, role, answer):
    team = write_team(tmp_path / "1", **{role: f"return {answer}"})
    (fault,) = play(team, team).faults
    assert (fault.role, fault.kind, fault.step) == (role, "invalid_action", 1)


def test_a_missing_class_forfeits_that_role_alone(write):
    file = write(
        "1/agent.py",
        """
        from agent_interface import *
        from environment import Move

        class Agent:
            def step(self, *seen):
                return Move.STAY

        class GhostAgent(Agent):
            pass
        """,
    )
    (fault,) = play(file.parent, file).faults
    assert (fault.role, fault.kind) == ("pacman", "load")
    assert fault.cause == "agent.py must define a class PacmanAgent."


def test_an_ordinary_agent_plays_either_role(write):
    file = write(
        "mine.py",
        """
        class Agent:
            '''Not a PacmanAgent.'''
            def __init__(self, role):
                self.answer = ("right", 2) if role == "pacman" else "stay"
            def act(self, observation):
                return self.answer
        """,
    )
    episode = play(file, file, maze=CORRIDOR)
    assert (episode.outcome, episode.steps, episode.faults) == ("pacman", 3, ())


@pytest.mark.parametrize("isolate", [False, True])
def test_teams_keep_their_own_modules_and_never_load_a_copy_of_the_framework(tmp_path, isolate):
    teams = [
        write_zip(
            tmp_path / f"{name}.zip",
            {
                f"{name}/agent.py": team_source(*["return utils.MOVE"] * 2, "import utils"),
                f"{name}/utils.py": "from moves.chosen import MOVE",
                f"{name}/moves/chosen.py": f"from environment import Move\nMOVE = Move.{move}",
                f"{name}/environment.py": "raise SystemExit",
            },
        )
        for name, move in ((1, "LEFT"), (2, "RIGHT"))
    ]
    assert play(*teams, isolate).actions == {"pacman": ["left"] * 3, "ghost": ["right"] * 3}


def test_a_submission_may_explain_itself(tmp_path):
    team = write_team(tmp_path / "1", f"{RUN}\n")
    with (team / "agent.py").open("a") as file:
        file.write("PacmanAgent.explain = lambda self: {'plan': 'run'}\n")
    assert play(team, max_steps=1).explanations == {"pacman": [{"plan": "run"}]}


def test_the_frameworks_modules_are_not_installed(tmp_path):
    code = "import fogbench.worlds.hideseek.submission, environment"
    result = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True)
    assert b"No module named 'environment'" in result.stderr


def zipped(team):
    with zipfile.ZipFile(team.with_suffix(".zip"), "w") as archive:
        for file in team.iterdir():
            archive.write(file, f"{team.name}/{file.name}")
    return team.with_suffix(".zip")


def counting_weights():
    """A layer that picks RIGHT for a grid whose sum is positive."""
    weights = np.zeros((5, 441), dtype=np.float32)
    weights[3] = 1
    return weights


@pytest.mark.slow
def test_a_torch_model_and_numpy_weights_play_in_isolation(tmp_path):
    torch = pytest.importorskip("torch")
    top = """
        import numpy as np, torch
        HERE = Path(__file__).parent
        net = torch.nn.Linear(441, 5, bias=False)
        net.load_state_dict(torch.load(HERE / "net.pth"))
        bias = torch.load(HERE / "bias.pt") + torch.tensor(np.load(HERE / "bias.npy"))
        cells = np.load(HERE / "speed.npz")["cells"]
    """
    choose = "return list(Move)[(net(torch.tensor(grid).float().flatten()) + bias).argmax()], cells"
    team = write_team(tmp_path / "7", choose, top=top)
    torch.save({"weight": torch.from_numpy(counting_weights())}, team / "net.pth")
    torch.save(torch.zeros(5), team / "bias.pt")
    np.save(team / "bias.npy", np.zeros(5))
    np.savez(team / "speed.npz", cells=2)
    episode = play(zipped(team), isolate=True)
    assert (episode.faults, episode.actions["pacman"]) == ((), [["right", 2]] * 3)


def test_an_onnx_model_plays_in_isolation(tmp_path):
    pytest.importorskip("onnxruntime")
    onnx = pytest.importorskip("onnx")
    top = """
        import onnxruntime
        session = onnxruntime.InferenceSession(str(Path(__file__).parent / "net.onnx"))
    """
    choose = """
        (scores,) = session.run(None, {"grid": grid.astype("float32").ravel()})
        return list(Move)[scores.argmax()]
    """
    team = write_team(tmp_path / "8", ghost=choose, top=top)
    make, real = onnx.helper, onnx.TensorProto.FLOAT
    graph = make.make_graph(
        [make.make_node("MatMul", ["weights", "grid"], ["scores"])],
        "net",
        [make.make_tensor_value_info("grid", real, [441])],
        [make.make_tensor_value_info("scores", real, [5])],
        [onnx.numpy_helper.from_array(counting_weights(), "weights")],
    )
    model = make.make_model(graph, ir_version=8, opset_imports=[make.make_opsetid("", 13)])
    onnx.save(model, team / "net.onnx")
    episode = play("random", zipped(team), isolate=True)
    assert (episode.faults, episode.actions["ghost"]) == ((), ["right"] * 3)


def test_a_class_that_lacks_step_is_told_so_without_fogbenchs_own_frames(write):
    file = write(
        "1/agent.py", "from agent_interface import PacmanAgent as B\nclass PacmanAgent(B): 1"
    )
    (fault,) = play(file.parent).faults
    assert fault.kind == "load"
    assert "step" in fault.message
    assert "Traceback" not in fault.message
