"""Running the server until Ctrl-C."""

import os
import signal
import socket
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing, suppress
from pathlib import Path

import uvicorn

from fogbench.core.errors import InputError
from fogbench.viewer.games import Games
from fogbench.viewer.guard import HOST, OwnPagesOnly
from fogbench.viewer.offers import Offer
from fogbench.viewer.routes import make_app
from fogbench.viewer.watched_run import WatchedRun

DEFAULT_PORT = 8364


def serve(
    paths: Sequence[Path],
    offers: Sequence[Offer],
    *,
    port: int | None,
    seed: int | None,
    ready: Callable[[str], None],
) -> None:
    """Serves the runs and the worlds on offer. `ready` is given the address once it answers."""
    with ExitStack() as stack:
        runs = []
        for number, path in enumerate(paths, start=1):
            # One run has the addresses that it would have in a report of its own.
            place = (
                ("index.html", "") if len(paths) == 1 else (f"pages/{number}.html", f"{number}-")
            )
            runs.append(stack.enter_context(closing(WatchedRun(path, *place))))
        listener = stack.enter_context(_listen(port))
        games = stack.enter_context(closing(Games(offers, seed)))
        port = listener.getsockname()[1]
        app = OwnPagesOnly(make_app(runs, games), port)
        config = uvicorn.Config(
            app, lifespan="off", ws="none", log_level="error", proxy_headers=False
        )
        server = _Server(config, lambda: ready(f"http://{HOST}:{port}/"), stack.close)
        # Games inherit this, so an agent's sets have the order that they have in `eval`.
        os.environ.setdefault("PYTHONHASHSEED", "0")
        # Uvicorn raises the signal again once it has stopped.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            server.run([listener.dup()])


class _Server(uvicorn.Server):
    def __init__(
        self, config: uvicorn.Config, ready: Callable[[], None], stop_work: Callable[[], None]
    ) -> None:
        super().__init__(config)
        self._ready, self._stop_work = ready, stop_work

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        self._ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        # Uvicorn waits for every request, and one may be waiting for an agent or a long run.
        self._stop_work()
        await super().shutdown(sockets)


def _listen(port: int | None) -> socket.socket:
    """With no port, the usual one, so that links last, or any other if that is taken."""
    try:
        return socket.create_server((HOST, DEFAULT_PORT if port is None else port))
    except OSError as error:
        if port is None:
            return _listen(0)
        raise InputError(
            f"Cannot listen on port {port}: {os.strerror(error.errno or 0)}. "
            "Choose another with --port, or any free one with --port 0."
        ) from None
