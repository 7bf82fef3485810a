import json
import os
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import pytest

from tests.support.teams import CORRIDOR, RUN, team_source
from tests.support.uploads import shooter, write_folder, write_zip

pytestmark = pytest.mark.skipif(os.name != "posix", reason="the autograder is a Bash script")


def run_on_gradescope(tmp_path, submission):
    """As Gradescope does, but for `setup.sh`: this test's environment stands in for its own."""
    root = tmp_path / "autograder"
    shutil.rmtree(root, ignore_errors=True)
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(root / "source")
        mode = archive.getinfo("run_autograder").external_attr >> 16
    Path(shutil.copy(root / "source" / "run_autograder", root)).chmod(mode & 0o777)
    (root / "submission").mkdir()
    write_folder(root / "submission", submission)
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    subprocess.run(["./run_autograder"], cwd=root, env=os.environ | {"PATH": path}, check=True)
    results = json.loads((root / "results" / "results.json").read_text())
    for test in results["tests"]:
        assert 0 <= test["score"] <= test["max_score"]
        assert test["status"] == ("passed" if test["score"] == test["max_score"] else "failed")
        assert test["visibility"] == "visible"
    assert sum(test["max_score"] for test in results["tests"]) == pytest.approx(10)
    return results


def scores(results):
    return {test["name"]: test["score"] for test in results["tests"]}


@pytest.mark.slow
def test_a_team_is_checked_and_meets_the_staff_in_both_roles(cli, write, tmp_path):
    write("tutor/agent.py", team_source(top="import secret_plan"))
    write("tutor/secret_plan.py", "")
    write("maze.txt", "\n".join(CORRIDOR))
    options = ["--set", "maze=maze.txt", "--set", "max_steps=9"]
    cli("autograder", "hideseek", "--against", "tutor", "-n", 2, *options)
    shutil.rmtree(tmp_path / "tutor")
    (tmp_path / "maze.txt").unlink()

    results = run_on_gradescope(tmp_path, {"7/agent.py": team_source(RUN, ghost="1 / 0")})
    assert scores(results) == {
        "Check": 1.5,
        "As pacman against tutor": 3.5,
        "As ghost against tutor": 0,
    }
    assert results["score"] == 5
    assert results["leaderboard"] == [{"name": "won", "value": 0.5}]
    assert "ZeroDivisionError" in results["tests"][2]["output"]

    results = run_on_gradescope(tmp_path, {"report.pdf": ""})
    assert results["score"] == 0
    assert "no agent.py" in results["tests"][0]["output"]


@pytest.mark.slow
def test_with_one_role_an_agent_must_keep_up_with_each_staff_agent(cli, write, tmp_path):
    write("weak.py", shooter(2))
    write("strong.py", shooter(0))
    staff = ["--against", "weak.py", "--against", "strong.py"]
    cli("autograder", "wumpus", *staff, "-n", 3, "--set", "max_steps=4")
    results = run_on_gradescope(tmp_path, {"agent.py": shooter(1)})
    assert scores(results) == {"Check": 3, "As good as weak.py": 3.5, "As good as strong.py": 0}
    assert results["leaderboard"] == [{"name": "return", "value": -13}]


@pytest.mark.slow
def test_a_slow_agent_is_marked_in_time_on_the_games_that_fit(cli, write, tmp_path):
    write("maze.txt", "\n".join(CORRIDOR))
    options = ["--set", "maze=maze.txt", "--set", "max_steps=5", "--minutes", 0.25]
    cli("autograder", "hideseek", "--against", "random", "-n", 1000, *options)
    results = run_on_gradescope(tmp_path, {"agent.py": team_source(f"time.sleep(0.3); {RUN}")})
    assert "ran out of time after" in results["output"]
    assert scores(results)["Check"] == 3
    assert scores(results)["As pacman against random"] > 2


def test_the_setup_installs_what_the_world_needs(cli, tmp_path):
    pytest.importorskip("jericho")
    cli("autograder", "fiction", "--language", "java")
    setup = zipfile.Path(tmp_path / "autograder.zip", "setup.sh").read_text()
    assert ".whl[fiction]" in setup
    assert "build-essential default-jdk-headless" in setup


@pytest.mark.slow
def test_the_zip_carries_a_fogbench_that_pip_installs(cli, tmp_path):
    cli("autograder", "stones", "--extra", "class")
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive:
        archive.extractall(tmp_path / "source")
    (wheel,) = (tmp_path / "source").glob("*.whl")
    setup = tmp_path / "source" / "setup.sh"
    subprocess.run(["bash", "-n", setup], check=True)
    assert f"{wheel.name}[class]" in setup.read_text()
    assert "swi-prolog" in setup.read_text()

    pip = [sys.executable, "-m", "pip", "install", "--no-index", "--no-deps", "--no-compile"]
    subprocess.run([*pip, "--target", tmp_path / "lib", wheel], check=True, capture_output=True)
    assert (tmp_path / "lib/fogbench/worlds/stones/starter/agent.pl").is_file()
    # An installed wheel builds an autograder as the checkout does.
    (tmp_path / "lib/fogbench/installed").touch()
    cli("autograder", "wumpus", env={"PYTHONPATH": str(tmp_path / "lib")})
    with zipfile.ZipFile(tmp_path / "autograder.zip") as archive, archive.open(wheel.name) as inner:
        assert "fogbench/installed" in zipfile.ZipFile(inner).namelist()


def test_another_zip_is_not_overwritten(cli, tmp_path):
    before = write_zip(tmp_path / "class.zip", {"1/agent.py": ""}).read_bytes()
    assert "not an autograder" in cli("autograder", "wumpus", "--out", "class.zip", status=2).stderr
    assert (tmp_path / "class.zip").read_bytes() == before
