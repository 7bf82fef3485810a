"""The time to a first result: the demo, exact evaluation, and the check of a Prolog agent.

Each is one command with empty caches, and the time is that of every process under it. Set
FOGBENCH_RELEASED to the `src` folder of commit 756edc2, and it is timed too.
"""

import compileall
import os
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

import fogbench
from benchmarks.measure import Figure, cpu_seconds

DEMO_LIMIT_SECONDS = 20
PROLOG_AGENT = Path(__file__).resolve().parents[1] / "examples" / "stones" / "agent.pl"
RECORDED_EXACT_SECONDS = 63.5
RECORDED_CHECK_SECONDS = 7.7
_SOURCE = Path(fogbench.__file__).parents[1]


def figures() -> Iterator[Figure]:
    released = os.environ.get("FOGBENCH_RELEASED")
    # An installed package comes with its bytecode.
    for source in filter(None, (_SOURCE, released)):
        compileall.compile_dir(Path(source, "fogbench"), quiet=1)
    seconds, printed = _run(["demo"], _SOURCE)
    assert "needless risk" in printed, "the demo must show a review"
    assert "was left out" not in printed, "every world must be installed"
    yield Figure("demo, first run", seconds, DEMO_LIMIT_SECONDS, "CPU s", "its limit", at_most=1)
    exact, check = ["eval", "wumpus", "logical", "--exact"], ["check", "stones", str(PROLOG_AGENT)]
    yield _beside_released("eval --exact of logical", exact, released, RECORDED_EXACT_SECONDS, 3)
    yield _beside_released("check stones", check, released, RECORDED_CHECK_SECONDS, 3)


def _beside_released(
    name: str, arguments: list[str], released: str | None, recorded: float, rounds: int
) -> Figure:
    ours, theirs = [], []
    for _ in range(rounds):
        ours.append(_run(arguments, _SOURCE)[0])
        theirs.append(_run(arguments, Path(released).resolve())[0] if released else recorded)
    peer = "756edc2" + ("" if released else ", as recorded on another machine")
    return Figure(name, min(ours), min(theirs), "CPU s", peer, at_most=1 / 3)


def _run(arguments: list[str], source: Path) -> tuple[float, str]:
    """Returns a command's CPU seconds, and what it printed."""
    with tempfile.TemporaryDirectory() as folder:
        settings = {"PYTHONPATH": str(source), "XDG_CACHE_HOME": folder, "NUMBA_CACHE_DIR": folder}
        started = cpu_seconds()
        done = subprocess.run(
            [sys.executable, "-m", "fogbench", *arguments],
            cwd=folder,
            env=os.environ | settings,
            capture_output=True,
            check=True,
            text=True,
        )
        return cpu_seconds() - started, done.stdout
