"""A model server that says what a test tells it to."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer


class _Server(ThreadingHTTPServer):
    request_queue_size = 128


@contextmanager
def serving(respond):
    """`respond(path, body, headers)` gives a status, a body and perhaps headers. Yields the URL.

    A body is JSON, bytes, or an iterator of bytes.
    """

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            sent = self.rfile.read(int(self.headers.get("Content-Length", 0)))
            status, body, *headers = respond(self.path, json.loads(sent or "{}"), self.headers)
            body = json.dumps(body).encode() if isinstance(body, dict | list) else body
            with suppress(ConnectionError):
                self.send_response(status)
                for name, value in ({"Content-Type": "application/json"} | dict(*headers)).items():
                    self.send_header(name, value)
                self.end_headers()
                self.wfile.writelines([body] if isinstance(body, bytes) else body)

        do_GET = do_POST  # noqa: N815

        def log_message(self, *arguments):
            pass

    with _Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}"
        finally:
            server.shutdown()


def completion(content, finish_reason="stop", usage=None, **message):
    message = {"role": "assistant", "content": content, **message}
    choice = {"message": message, "finish_reason": finish_reason}
    usage = {"prompt_tokens": 100, "completion_tokens": 3} if usage is None else usage
    return 200, {"model": "served-1", "choices": [choice], "usage": usage}


def failure(status, message="No.", *headers):
    return status, {"error": {"message": message}}, *headers


@contextmanager
def model_server(reply):
    """Serves one model, and yields `base_url` and the requests.

    `reply(prompt)` gets all the messages as one text. It gives text, or a whole response.
    """
    requests = []

    def respond(path, body, headers):
        if path == "/v1/models":
            return 200, {"data": [{"id": "only"}]}
        requests.append(body)
        answer = reply(prompt_of(body))
        return completion(answer) if isinstance(answer, str) else answer

    with serving(respond) as url:
        yield f"{url}/v1", requests


def prompt_of(request):
    return "\n\n".join(message["content"] for message in request["messages"])


def in_turn(*replies):
    """A `reply` that gives these one after another, and then the last for ever."""
    left = iter(replies)
    return lambda prompt: next(left, replies[-1])
