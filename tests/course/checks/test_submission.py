import pytest

import fogbench
from fogbench import InputError
from fogbench.course.checks.completeness import completeness_of
from fogbench.course.checks.submission import check
from tests.support.teams import CORRIDOR, STAY, team_source, write_team, write_zip
from tests.support.uploads import IDLER

OPTIONS = {"maze": CORRIDOR, "max_steps": 4}


def quick_check(submission, **given):
    return check("hideseek", submission, **{"options": OPTIONS, "isolate": False} | given)


def kinds(verdict):
    return [problem.kind for problem in verdict.problems]


def test_the_starter_passes_in_isolation_in_both_roles(tmp_path):
    (starter,) = fogbench.new_agent("hideseek", tmp_path / "work")
    upload = write_zip(tmp_path / "7.zip", {"7/agent.py": starter.read_text()})
    verdict = quick_check(upload, isolate=None)
    assert (verdict.ok, verdict.notes) == (True, [])
    assert [trial.role for trial in verdict.trials] == ["pacman"] * 3 + ["ghost"] * 3
    assert all(trial.peak_memory for trial in verdict.trials)


@pytest.mark.parametrize(
    ("name", "inside", "message"),
    [
        ("group 01.zip", "1/agent.py", "must be named 1.zip"),
        ("1.zip", "agent.py", "must hold 1/agent.py"),
        ("1.zip", "2/agent.py", "must hold 1/agent.py"),
    ],
)
def test_a_zips_name_and_layout(tmp_path, name, inside, message):
    verdict = quick_check(write_zip(tmp_path / name, {inside: team_source()}))
    assert kinds(verdict) == ["name"]
    assert message in verdict.problems[0].message


def test_a_working_folder_may_have_any_name(tmp_path):
    assert quick_check(write_team(tmp_path / "our agent")).ok


def test_weights_in_another_format(tmp_path, write):
    for name in ("a.onnx", "a.pt", "a.PTH", "a.npy", "a.npz", "notes.txt", "models/a.H5"):
        write(f"1/{name}", "")
    verdict = quick_check(write_team(tmp_path / "1"))
    assert kinds(verdict) == ["weights"]
    assert verdict.problems[0].message.startswith("models/a.H5 ")


@pytest.mark.parametrize(
    ("code", "expected", "words"),
    [
        ({"ghost": "return Move.UP, 1"}, ["invalid_action"], "as ghost at step 1"),
        ({"pacman": "1 / (2 - number); return Move.UP"}, ["exception"], "as pacman at step 2"),
        ({"pacman": "sys.exit(0)", "ghost": "return"}, ["exit", "invalid_action"], "SystemExit"),
        ({"top": "import absent_library"}, ["import", "load"], "imports absent_library"),
        ({"top": "def broken(:"}, ["load"], "line 6"),
    ],
)
def test_each_fault_is_one_problem(tmp_path, code, expected, words):
    verdict = quick_check(write_team(tmp_path / "1", **code))
    assert kinds(verdict) == expected
    assert words in verdict.problems[0].message


def test_both_classes_are_needed(write):
    verdict = quick_check(write("1/agent.py", "x = 1").parent)
    assert [problem.message.split()[-1] for problem in verdict.problems] == [
        "PacmanAgent.",
        "GhostAgent.",
    ]


@pytest.mark.slow
def test_time_and_memory(tmp_path):
    team = write_team(tmp_path / "1", "time.sleep(600)", "self.kept = b'x' * 2**29")
    assert kinds(quick_check(team, isolate=None, memory_mb=256)) == ["timeout", "memory"]


def test_memory_near_the_limit_is_worth_a_note(tmp_path):
    team = write_team(tmp_path / "1", top="KEPT = b'x' * 130 * 2**20")
    verdict = quick_check(team, isolate=None, memory_mb=256)
    assert verdict.ok
    assert "of the 256 MB allowed" in verdict.notes[0]


def test_a_lone_file_that_needs_its_folder_is_told_so(tmp_path, write):
    team = write_team(tmp_path / "1", top="Path(__file__).with_name('a.npy').read_bytes()")
    write("1/a.npy", "")
    verdict = quick_check(team / "agent.py", isolate=None)
    assert kinds(verdict) == ["load"]
    assert "check its folder" in verdict.notes[-1]


def test_a_zip_that_is_refused_is_a_problem_and_a_wrong_path_an_error(tmp_path):
    assert kinds(quick_check(write_zip(tmp_path / "1.zip", {"1/main.py": ""}))) == ["load"]
    with pytest.raises(InputError, match="no such"):
        quick_check(tmp_path / "2.zip")


def test_any_world_is_checked(write):
    def problems(code):
        return kinds(check("wumpus", write("mine.py", code), isolate=False))

    agent = "class Agent:\n    def act(self, percept):\n        return %r"
    assert problems(agent % "left") == []
    assert problems(agent % "jump") == ["invalid_action"]
    assert problems("class Agent(:") == ["load"]


UP_AND_DOWN = "return Move.LEFT if number % 2 else Move.RIGHT"
FLEES = "return Move.RIGHT if enemy else Move.STAY"


@pytest.mark.parametrize(
    ("pacman", "ghost", "idle"),
    [(STAY, UP_AND_DOWN, {"pacman": 1, "ghost": 2}), (UP_AND_DOWN, FLEES, {"pacman": 2})],
)
def test_an_agent_that_only_repeats_itself_is_not_complete(tmp_path, pacman, ghost, idle):
    maze = ["#" * 22, "#P.........G.........#", "#" * 22]
    team = write_team(tmp_path / "1", pacman, ghost)
    verdict = quick_check(team, options={"maze": maze, "max_steps": 15})
    assert (verdict.idle, kinds(verdict)) == (idle, ["idle"] * len(idle))
    assert completeness_of(verdict).earned == 2 - len(idle)
    assert "as pacman only repeats" in completeness_of(verdict).reason


def test_with_no_opponent_idleness_is_a_note_and_earns_nothing(write):
    verdict = check("wumpus", write("a.py", IDLER), isolate=False, options={"max_steps": 30})
    assert (verdict.ok, completeness_of(verdict).earned) == (True, 0)
    assert "only repeats one action" in verdict.notes[0]


def test_chance_that_is_not_seeded_is_worth_a_note(tmp_path):
    verdict = quick_check(write_team(tmp_path / "1", top="import random; own = random.Random()"))
    assert verdict.ok
    assert "not seeded, with random.Random() in agent.py" in verdict.notes[0]


def test_a_file_that_the_agent_fails_to_open_is_named(tmp_path):
    top = "try:\n    open('weights.npy')\nexcept OSError:\n    pass"
    verdict = quick_check(write_team(tmp_path / "1", top=top), isolate=None, short=True)
    assert verdict.ok
    assert verdict.notes[0].startswith("It tried to open weights.npy, and found no such file.")
