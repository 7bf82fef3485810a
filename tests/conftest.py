import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest
from hypothesis import HealthCheck, settings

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
    """Runs the real command in `tmp_path`, and checks its exit status."""

    def run(*arguments, status=0, env=None, input=None):
        result = subprocess.run(
            [sys.executable, "-m", "fogbench", *map(str, arguments)],
            cwd=tmp_path,
            env={**os.environ, **(env or {})},
            input=input or "",
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            check=False,
        )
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
