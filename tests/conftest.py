import os
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

from tests.support.commands import run_here, run_in_subprocess

pytest.register_assert_rewrite("fogbench.testing")
settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")

CHECKOUT = Path(__file__).parent.parent


@pytest.fixture(scope="session")
def reference_data():
    """Recordings of the original programs, which are not part of the repository."""
    folder = Path(os.environ.get("FOGBENCH_REFERENCE_DATA", CHECKOUT.parent / "shared" / "data"))
    if not folder.is_dir():
        give_up = pytest.fail if os.environ.get("FOGBENCH_REQUIRE_DATA") else pytest.skip
        give_up(f"no reference data in {folder}; set FOGBENCH_REFERENCE_DATA to its folder")
    return folder.resolve()


@pytest.fixture
def cli(tmp_path):
    """Runs the command in `tmp_path`, and checks its exit status.

    It gets a process of its own if `env` is given, even an empty one.
    """

    def run(*arguments, status=0, env=None, input=""):
        arguments = list(map(str, arguments))
        if env is None:
            result = run_here(arguments, tmp_path, input)
        else:
            result = run_in_subprocess(arguments, tmp_path, input, env)
        assert result.returncode == status, result.stdout + result.stderr
        return result

    return run


@pytest.fixture
def write(tmp_path):
    """Writes indented text to a file under `tmp_path`, and returns its path."""

    def write_file(name, text):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(textwrap.dedent(text).lstrip("\n"), encoding="utf-8")
        return path

    return write_file
