"""What the server refuses, and how it ends."""

import json
import os
import signal
import socket
import sys

import psutil
import pytest

from tests.viewer.conftest import serving

pytestmark = pytest.mark.slow


def test_it_listens_on_the_loopback_address_alone(server):
    connections = psutil.Process(server.process.pid).net_connections()
    assert {each.laddr.ip for each in connections if each.status == "LISTEN"} == {"127.0.0.1"}


@pytest.mark.parametrize("path", ["/", "/replays/1-1-0.js", "/api/games"])
@pytest.mark.parametrize(
    "headers",
    [
        {"host": "example.test"},
        {"host": "127.0.0.1:1"},
        {"origin": "http://example.test"},
        {"origin": "http://127.0.0.1:1"},
        {"origin": "null"},
        {"sec_fetch_site": "cross-site", "sec_fetch_mode": "no-cors"},
    ],
)
def test_other_sites_are_refused(server, path, headers):
    status, text = server.ask(path, {"world": "cliff"} if "api" in path else None, **headers)
    assert (status, text.split(":")[0]) == (403, "Refused")


def test_its_own_names_are_taken(server):
    host = f"localhost:{server.port}"
    assert server.ask("/", host=host, origin=f"http://{host}")[0] == 200


@pytest.mark.parametrize(
    ("path", "body", "status", "told"),
    [
        ("/cave.fog", None, 404, "no such page"),
        ("/assets/..%2Fcave.fog", None, 404, "no such page"),
        ("/pages/9.html", None, 404, "no such page"),
        ("/pages/1-episodes.html?sort=luck", None, 400, "Unknown column"),
        ("/pages/1-episodes.html?agnet=simple", None, 400, "Did you mean"),
        ("/pages/1-episodes.html?return_to=much", None, 400, "Give a number"),
        ("/pages/1-episodes.html?page=nan", None, 400, "Give a number"),
        ("/pages/1-episodes.html?loss_from=1", None, 400, "fogbench review"),
        ("/api/games/0-1", None, 404, "no such game"),
        ("/api/games", None, 405, "not allowed"),
        ("/api/games", b"{", 400, "JSON object"),
        ("/api/games", b"[" * 5_000, 400, "JSON object"),
        ("/api/games", b" " * 20_000, 413, "at most"),
        ("/api/games", {"world": 1}, 400, "wrong type"),
        ("/api/games", {"world": "cliff", "options": {}}, 400, "JSON object"),
        ("/api/games", {"world": "clif"}, 400, "Did you mean"),
        ("/api/games", {"world": "cliff", "role": "ghost"}, 400, "Unknown role"),
        ("/api/games", {"world": "wumpus", "agent": "timid.py"}, 400, "cannot start"),
        ("/api/games", {"world": "stones", "agent": "bdi,commitment=bold"}, 400, "cannot start"),
    ],
    ids=lambda value: str(value)[:40],
)
def test_a_bad_request_is_told_what_is_wrong(server, path, body, status, told):
    answer = server.ask(path, body)
    assert answer[0] == status
    assert told in answer[1]


def test_a_form_cannot_start_a_game(server):
    assert server.ask("/api/games", b'{"world": "cliff"}', content_type="text/plain")[0] == 415


def test_a_slip_or_a_repeated_turn_costs_nothing(server):
    path, first = server.start_game(world="wumpus")

    def move(turn, action):
        status, text = server.ask(f"{path}/moves", {"turn": turn, "action": action})
        return json.loads(text)[0] if status == 200 else json.loads(text)

    slipped = move(first["turn"], "fly")
    assert (slipped["step"], slipped["refusal"][:23]) == (0, "'fly' is not an action.")
    assert move(slipped["turn"], "left")["step"] == 1
    assert "played already" in move(slipped["turn"], "left")["error"]
    assert not any(word in server.ask(path)[1] for word in ('"Pit"', '"Wumpus"', '"Gold"', "seed"))


STUBBORN = """
import subprocess, sys, time

class Agent:
    def act(self, seen):
        subprocess.Popen([sys.executable, "-c", "import time; time.sleep(60)"], process_group=0)
        print("thinking", flush=True)
        time.sleep(60)
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Ctrl-C is sent to a process group")
def test_ctrl_c_leaves_nothing_behind_even_while_an_agent_thinks(tmp_path):
    (tmp_path / "stubborn.py").write_text(STUBBORN)
    flags = ("--world", "hideseek", "--set", "move_seconds=0", "--agent", "stubborn.py")
    with serving(tmp_path, *flags) as server:
        assert "Play in the fog" in server.ask("/")[1]
        path, state = server.start_game(world="hideseek", agent="stubborn.py")
        body = json.dumps({"turn": state["turn"], "action": "stay"})
        with socket.create_connection(("127.0.0.1", server.port)) as waiting:
            head = f"Host: 127.0.0.1:{server.port}\r\nContent-Type: application/json"
            head = f"POST {path}/moves HTTP/1.1\r\n{head}\r\nContent-Length: {len(body)}"
            waiting.sendall(f"{head}\r\n\r\n{body}".encode())
            assert server.process.stdout.readline() == "thinking\n"
            family = psutil.Process(server.process.pid).children(recursive=True)
            os.killpg(server.process.pid, signal.SIGINT)
            # The output ends only when every process that shares it has.
            assert server.process.communicate(timeout=30)[0] == ""
    assert server.process.returncode == 0
    assert len(family) >= 2
    assert not list((tmp_path / "tmp").iterdir())


def test_bad_usage(cli, write):
    assert "no such run file" in cli("view", "none.fog", "--no-open", status=2).stderr
    assert "not a run file" in cli("view", write("a.fog", "text"), "--no-open", status=2).stderr
    assert "--world" in cli("view", "--set", "size=5", "--no-open", status=2).stderr
    assert "none.py" in cli("view", "--agent", "none.py", "--no-open", status=2).stderr
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        assert "--port 0" in cli("view", "--port", port, "--no-open", status=2).stderr


def test_an_agent_that_takes_its_process_down_ends_only_its_own_game(server):
    lurker = server.folder / "lurker.py"
    source = lurker.read_text()
    lurker.write_text(source.replace('return "stay"', "os._exit(1)"))
    path, state = server.start_game(world="hideseek", agent="lurker.py")
    answer = server.ask(f"{path}/moves", {"turn": state["turn"], "action": "stay"})[1]
    lurker.write_text(source)
    assert "ended before the game did" in json.loads(answer)[0]["error"]
    assert server.ask("/worlds.html")[0] == 200
