"""Other users, other installations and heavy libraries."""

import os
import shutil
import subprocess
import sys
import warnings
from pathlib import Path

import pytest

import fogbench
from fogbench import InputError
from fogbench.isolation import choose
from fogbench.isolation.choose import choose_isolation
from fogbench.isolation.linux import bubblewrap
from fogbench.isolation.settings import BUBBLEWRAP, LANDLOCK, PLAIN, Isolation
from fogbench.worlds.wumpus import Action
from tests.support.programs import need_program
from tests.support.sandboxes import need_tier

CHECKOUT = Path(__file__).parents[2]
NOBODY = 65534


@pytest.mark.skipif(sys.platform != "linux" or os.geteuid() != 0, reason="this is such a user")
@pytest.mark.slow
def test_the_guards_hold_for_an_ordinary_user_too(tmp_path):
    need_tier(BUBBLEWRAP)
    tmp_path.chmod(0o777)
    needed = {Path(path).resolve() for path in (sys.prefix, sys.base_prefix, CHECKOUT, tmp_path)}
    above = {up for path in needed for up in path.parents}
    private = {folder for folder in above if not folder.stat().st_mode & 0o001}
    # In a view of the machine of its own, root's folders hold only what the tests need.
    command = ["bwrap", "--dev-bind", "/", "/"]
    for folder in sorted(above | needed):
        if folder in needed:
            command += ["--bind", folder, folder]
        else:
            command += ["--tmpfs" if folder in private else "--dir", folder]
    command += [need_program("setpriv", "util-linux"), f"--reuid={NOBODY}", f"--regid={NOBODY}"]
    command += ["--clear-groups", sys.executable, "-m", "pytest", "-qx", "-p", "no:cacheprovider"]
    command += [f"--basetemp={tmp_path / 'as-nobody'}", "tests/isolation/linux/test_guards.py"]
    command += ["tests/isolation/test_faults.py::test_fault", "-k", "not spawned and not plain"]
    environment = {**os.environ, "HOME": str(tmp_path), "TMPDIR": "/tmp", "CI": "1"}
    result = subprocess.run(
        command, cwd=CHECKOUT, env=environment, capture_output=True, text=True, check=False
    )
    assert result.returncode == 0, result.stdout + result.stderr
    assert (tmp_path / "as-nobody").stat().st_uid == NOBODY


@pytest.mark.parametrize("tier", [BUBBLEWRAP, LANDLOCK], indirect=True)
def test_what_lies_beside_the_package_stays_hidden(team, tier, cli, tmp_path):
    """Fogbench is in the working folder here, under the temporary one, with the class beside it."""
    shutil.copytree(Path(fogbench.__file__).parent, tmp_path / "fogbench")
    other = team() / "agent.py"
    spy = team(
        f"""
        import fogbench.runs.store.rows
        assert fogbench.__file__.startswith({str(tmp_path)!r})
        open({str(other)!r})
        """
    )
    shown = cli(
        "play", "wumpus", spy, "--tier", tier, "--set", "move_seconds=30", "--json", env={}
    ).stdout
    assert ("FileNotFoundError" if tier == BUBBLEWRAP else "PermissionError") in shown


@pytest.mark.parametrize("tier", [BUBBLEWRAP, LANDLOCK], indirect=True)
@pytest.mark.slow
def test_real_torch_and_onnx_models_run(seat, team):
    onnx = pytest.importorskip("onnx")
    folder = team(
        top="""
            import numpy, onnxruntime, torch
            torch.set_num_threads(2)
            torch.save(torch.nn.Linear(300, 300).state_dict(), "model.pt")
            model = torch.nn.Linear(300, 300)
            model.load_state_dict(torch.load("model.pt"))
            session = onnxruntime.InferenceSession("model.onnx")
            """,
        act="""
            assert model(torch.ones(300, 300)).shape == (300, 300)
            assert session.run(None, {"x": numpy.float32([-1, 2])})[0].tolist() == [0, 2]
            """,
    )
    graph = '<ir_version: 8, opset_import: ["": 13]> g (float[2] x) => (float[2] y) { y = Relu(x) }'
    onnx.save(onnx.parser.parse_model(graph), folder / "model.onnx")
    assert seat(folder).act(None) == Action.LEFT


@pytest.mark.slow
class TestChoosingATier:
    def test_the_strongest_is_chosen_in_silence(self):
        need_tier(BUBBLEWRAP)
        with warnings.catch_warnings(action="error"):
            assert (
                choose_isolation() == choose_isolation("strongest") == Isolation(BUBBLEWRAP, 1024)
            )

    def test_without_bubblewrap_it_warns_or_refuses(self, cli, team):
        need_tier(LANDLOCK)
        arguments, env = ("eval", "wumpus", team(), "-n", "1"), {"PATH": "/no/bwrap/here"}
        result = cli(*arguments, env=env)
        assert "isolation landlock" in result.stdout
        assert result.stderr.count("weaker tier") == 1
        assert "install bubblewrap" in cli(*arguments, "--tier=strongest", env=env, status=2).stderr

    def test_a_bubblewrap_that_is_blocked_says_why(self, write, monkeypatch):
        need_tier(BUBBLEWRAP)
        blocked = write("bin/bwrap", "#!/bin/sh\necho 'bwrap: Permission denied' >&2; exit 1")
        blocked.chmod(0o755)
        monkeypatch.setenv("PATH", str(blocked.parent))
        monkeypatch.setattr(bubblewrap, "APPARMOR_SWITCH", write("switch", "0\n"))
        assert choose.obstacle.__wrapped__(BUBBLEWRAP) == "bwrap: Permission denied"
        write("switch", "1\n")
        profile = f"profile bwrap {blocked} flags=(unconfined) {{ userns, }}"
        assert profile in choose.obstacle.__wrapped__(BUBBLEWRAP)

    def test_other_systems_get_the_plain_tier(self, monkeypatch):
        monkeypatch.setattr(choose, "obstacle", choose.obstacle.__wrapped__)
        monkeypatch.setattr(sys, "platform", "darwin")
        with pytest.warns(UserWarning, match="accidents but not cheating.*needs Linux"):
            assert choose_isolation().tier == PLAIN

    @pytest.mark.parametrize(("tier", "memory_mb"), [("docker", 1024), (None, 0), (None, 10**9)])
    def test_bad_settings(self, tier, memory_mb):
        with pytest.raises(InputError, match=r"Choose from|It must be"):
            choose_isolation(tier, memory_mb)
