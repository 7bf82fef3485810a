import base64
import json
import re
import zlib

import pytest

from fogbench import evaluate, open_run
from fogbench.course.tournament.round_robin import tournament
from fogbench.report.site import write_report
from tests.support.browser import browser, page, troubles  # noqa: F401
from tests.support.teams import CORRIDOR, RUN, WALK, write_team

MARKUP = "<img src=x onerror=alert(1)>"


@pytest.fixture
def report(tmp_path):
    """Writes the report of a run file, and returns its first page."""

    def write(file, **settings):
        with open_run(file) as run:
            return write_report(run, tmp_path / "report", **settings)

    return write


@pytest.fixture
def evaluated(tmp_path, report):
    def evaluate_and_report(world, agents, n=1, **settings):
        evaluate(world, agents, n=n, jobs=1, out=tmp_path / "run.fog", **settings)
        return report(tmp_path / "run.fog")

    return evaluate_and_report


@pytest.fixture
def scripted(write):
    """An agent that gives these answers in turn."""

    def write_agent(*answers, name="scripted.py"):
        source = f"""
            class Agent:
                def __init__(self):
                    self.answers = iter({answers!r})

                def act(self, observation):
                    return next(self.answers)
            """
        return write(name, source)

    return write_agent


@pytest.fixture
def replays():
    """The data of every replay in a report, by its id."""

    def read(index):
        found = {}
        for file in index.parent.glob("replays/*.js"):
            packed = re.fullmatch(r'Replay.arrived\("([\w+/=]+)"\);\n', file.read_text())[1]
            found[file.stem] = json.loads(zlib.decompress(base64.b64decode(packed)))[0]
        return found

    return read


@pytest.fixture(scope="session")
def class_run(tmp_path_factory):
    """Three isolated teams in a corridor. One has markup in its name, and one fails as Ghost."""
    folder = tmp_path_factory.mktemp("class")
    write_team(folder / "teams/fast", f"print('said-by-fast')\n{RUN}")
    write_team(folder / "teams" / MARKUP, f"print('said-by-slow', {MARKUP!r})\n{WALK}")
    write_team(folder / "teams/broken", ghost=f"raise KeyError('secret-of-broken {MARKUP}')")
    (folder / "maze.txt").write_text("\n".join(CORRIDOR))
    options = {"maze": folder / "maze.txt", "max_steps": 8}
    tournament(folder / "teams", options=options, seed=987654321, jobs=1, out=folder / "class.fog")
    return folder / "class.fog"
