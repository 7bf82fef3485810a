import json
import os
import re
import subprocess
import sys
from contextlib import closing, contextmanager
from http.client import HTTPConnection

import pytest

from fogbench import evaluate, review
from tests.support.browser import browser, page, troubles  # noqa: F401

SEED = 3
MARKUP = "<img src=x onerror=alert(1)>"
TIMID = f"""
class Agent:
    def act(self, percept):
        if percept.breeze:
            raise ValueError({MARKUP!r})
        return "left" if percept.bump else "forward"
"""
LURKER = """
import os
from pathlib import Path

class Agent:
    def act(self, seen):
        Path("lurker.pid").write_text(str(os.getpid()))
        return "stay"
"""


class Server:
    def __init__(self, process, folder):
        self.process, self.folder = process, folder
        self.address = re.search(r"http://127\.0\.0\.1:\d+/", process.stdout.readline())[0]
        self.port = int(self.address.split(":")[2].strip("/"))
        assert "Ctrl-C" in process.stdout.readline()

    def ask(self, path, body=None, **headers):
        """The status and the text of the answer. A body that is not bytes is sent as JSON."""
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        if body is not None:
            headers.setdefault("content-type", "application/json")
            body = body if isinstance(body, bytes) else json.dumps(body)
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request("GET" if body is None else "POST", path, body, headers)
            answer = connection.getresponse()
            return answer.status, answer.read().decode()

    def start_game(self, **choice):
        """The game's path, and its first state."""
        path = f"/api/games/{json.loads(self.ask('/api/games', choice)[1])['game']}"
        return path, self.state_after(path, 0)

    def state_after(self, path, turn):
        while (state := json.loads(self.ask(f"{path}?after={turn}")[1])[0])["turn"] <= turn:
            pass
        return state


@contextmanager
def serving(folder, *arguments):
    command = [sys.executable, "-m", "fogbench", "view", "--port", "0", "--no-open", *arguments]
    (folder / "tmp").mkdir()
    env = os.environ | {"XDG_CACHE_HOME": str(folder / "cache"), "TMPDIR": str(folder / "tmp")}
    output = {"stdout": subprocess.PIPE, "stderr": subprocess.STDOUT, "text": True}
    with subprocess.Popen(
        command, cwd=folder, env=env, start_new_session=True, **output
    ) as process:
        try:
            yield Server(process, folder)
        finally:
            process.terminate()


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Serves 1: Wumpus, 2: a reviewed cliff, 3: a run for a test to add to."""
    folder = tmp_path_factory.mktemp("served")
    (folder / "timid.py").write_text(TIMID)
    (folder / "lurker.py").write_text(LURKER)
    agents = {"simple": "simple", "logical": "logical", MARKUP: folder / "timid.py"}
    evaluate("wumpus", agents, n=60, jobs=1, out=folder / "cave.fog")
    evaluate("cliff", ["random", "fastest"], n=4, jobs=1, out=folder / "cliff.fog")
    evaluate("wumpus", "logical", n=2, jobs=1, out=folder / "live.fog")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("XDG_CACHE_HOME", str(folder / "cache"))
        review(folder / "cliff.fog")
    runs = ("cave.fog", "cliff.fog", "live.fog")
    stored = [(folder / name).read_bytes() for name in runs[:2]]
    with serving(folder, *runs, "--seed", str(SEED), "--agent", "lurker.py") as running:
        yield running
    assert [(folder / name).read_bytes() for name in runs[:2]] == stored
