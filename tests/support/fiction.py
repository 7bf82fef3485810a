"""Playing a list of commands, and a model server that says what a test tells it to."""

import json
import threading
from contextlib import contextmanager
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import fogbench
from fogbench.worlds.fiction import Observation


def play_commands(commands, **options):
    """The playthrough, which ends with the commands, and what the agent saw before each."""
    seen = []

    class Scripted:
        def act(self, observation):
            seen.append(observation)
            return commands[len(seen) - 1] if len(seen) <= len(commands) else "look"

    steps = sum(not command.startswith("check ") for command in commands)
    played = fogbench.play("fiction", Scripted, options={"max_steps": steps, **options})
    assert not played.episode.faults
    return played, seen


@contextmanager
def serving(respond):
    """`respond(path, body, headers)` gives a status, a body and perhaps headers. Yields the URL."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body, *headers = respond(self.path, json.loads(sent or "{}"), self.headers)
            body = body if isinstance(body, bytes) else json.dumps(body).encode()
            self.send_response(status)
            usual = {"Content-Type": "application/json", "Content-Length": len(body)}
            for name, value in (usual | dict(*headers)).items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

        do_GET = do_POST  # noqa: N815

        def log_message(self, *arguments):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def completion(text):
    usage = {"prompt_tokens": 100, "completion_tokens": 3}
    return 200, {"choices": [{"message": {"role": "assistant", "content": text}}], "usage": usage}


@contextmanager
def model_server(reply):
    """Serves one model. `reply(prompt)` gives its text. Yields `base_url` and the requests."""
    requests = []

    def respond(path, body, headers):
        if path == "/v1/models":
            return 200, {"data": [{"id": "only"}]}
        requests.append(body)
        return completion(reply(body["messages"][0]["content"]))

    with serving(respond) as url:
        yield f"{url}/v1", requests


def observation(room="Hall", actions=("north", "wait"), **parts):
    """A room's number is that of its first letter."""
    usual = {"text": "Done.", "description": room, "room": room, "room_id": ord(room[0])}
    usual |= {"objects": (), "inventory": (), "score": 0, "steps": 0, "checks_left": 3}
    return Observation(**{"check": None, **usual, **parts}, _find_actions=lambda: tuple(actions))
