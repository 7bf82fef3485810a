"""Runs every `sh` and `python` block of the manual, and follows its links."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

CHECKOUT = Path(__file__).parent.parent
PAGES = [CHECKOUT / "README.md", *sorted((CHECKOUT / "docs").rglob("*.md"))]
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)


def blocks(page, languages):
    return re.findall(rf"^```({languages})\n(.*?)^```$", page.read_text("utf-8"), re.M | re.S)


@pytest.mark.parametrize(
    "page", [page for page in PAGES if blocks(page, "sh|python")], ids=lambda page: page.stem
)
@pytest.mark.slow
def test_a_pages_examples_run(page, tmp_path):
    shutil.copytree(CHECKOUT / "examples", tmp_path / "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    quiet = {"SDL_VIDEODRIVER": "dummy", "BROWSER": "true", "MPLBACKEND": "agg"}
    for language, code in blocks(page, "sh|python"):
        result = subprocess.run(
            ["bash", "-ec", code] if language == "sh" else [sys.executable, "-c", code],
            cwd=tmp_path,
            env={**os.environ, **quiet, "PATH": path, "XDG_CACHE_HOME": str(tmp_path / "cache")},
            stdin=subprocess.DEVNULL,
            capture_output=True,
            text=True,
            check=False,
        )
        assert result.returncode == 0, f"{code}\n{result.stdout}\n{result.stderr}"


@each_page
def test_commands_that_cannot_run_here_use_real_flags(page):
    from typer.main import get_command

    from fogbench.cli.main import build_app

    commands = get_command(build_app()).commands
    for _, code in blocks(page, "console"):
        for name, rest in re.findall(r"\bfogbench ([a-z]+)(.*)", code.replace("\\\n", " ")):
            known = {flag for p in commands[name].params for flag in (*p.opts, *p.secondary_opts)}
            assert set(re.findall(r" (--?[a-z][a-z-]*)", rest)) <= known


@each_page
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(
        r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text("utf-8")
    ):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.M)
            assert anchor in [re.sub(r"[^\w -]", "", h.lower()).replace(" ", "-") for h in headings]
