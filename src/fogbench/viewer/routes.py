"""What the server answers. Pages and replays have the paths that they have in a report's folder."""

import asyncio
import json
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, Response
from starlette.routing import Route

from fogbench.core.errors import FogbenchError, InputError
from fogbench.report.rendering import render_page, script, stylesheet
from fogbench.report.replay_data import as_script
from fogbench.report.site import FRONT_PAGE, file_label
from fogbench.viewer.episode_query import RANGES, Query
from fogbench.viewer.games import Game, Games
from fogbench.viewer.watched_run import WatchedRun
from fogbench.viewer.world_pictures import world_picture

_PACKAGE = "fogbench.viewer"
_PATIENCE_SECONDS = 3
_LARGEST_BODY = 10_000
_WITHOUT_RUNS = ("replay.html", "play.html", "worlds.html")
_JSON, _SCRIPT = "application/json", "text/javascript"


def make_app(runs: Sequence[WatchedRun], games: Games) -> Starlette:
    pages, play = _Pages(runs, games), _Play(games)
    routes = [
        Route("/assets/{name}", _asset),
        Route("/replays/{id}.js", pages.replay),
        Route("/api/worlds/{world}/picture", play.picture),
        Route("/api/games", play.start, methods=["POST"]),
        Route("/api/games/{id}", play.state),
        Route("/api/games/{id}/moves", play.move, methods=["POST"]),
        *(Route(path, pages.page) for path in ("/", "/{name}.html", "/pages/{name}.html")),
    ]
    refused = dict.fromkeys([HTTPException, FogbenchError, Exception], _refusal)
    return Starlette(routes=routes, exception_handlers=refused)


class _Pages:
    def __init__(self, runs: Sequence[WatchedRun], games: Games) -> None:
        self._runs, self._games = runs, games

    async def page(self, request: Request) -> Response:
        """A reader is not left with a blank tab. The page that they get asks again, and waits."""
        path = request.url.path[1:] or FRONT_PAGE
        making = asyncio.create_task(run_in_threadpool(self._html, path, request.query_params))
        if request.headers.get("sec-fetch-mode") == "navigate":
            await asyncio.wait([making], timeout=_PATIENCE_SECONDS)
            if not making.done() and self._runs and path not in _WITHOUT_RUNS:
                # Any error comes up again when that page asks.
                making.add_done_callback(lambda task: task.cancelled() or task.exception())
                return HTMLResponse(await run_in_threadpool(self._waiting, path), 202)
        return HTMLResponse(await making)

    def replay(self, request: Request) -> Response:
        """A page cannot read why a script failed to load, so the script says what is wrong."""
        replay_id = request.path_params["id"]
        try:
            stored = filter(None, (run.replay(replay_id) for run in self._runs))
            found = self._games.replay(replay_id) or next(stored, None)
        except FogbenchError as error:
            found = as_script({"error": str(error)})
        missing = "There is no such replay. Games played by hand last only while the server runs."
        return Response(found or as_script({"error": missing}), media_type=_SCRIPT)

    def _waiting(self, path: str) -> str:
        chapters = [run.chapter() for run in self._runs]
        starts = [(c.file_name, c.replay_id(c.lineups[0], 0)) for c in chapters if c.lineups]
        return _render(path, "waiting", starts=starts)

    def _html(self, path: str, parameters: Mapping[str, str]) -> str:
        if path == FRONT_PAGE and not self._runs:
            path = "worlds.html"
        if path in _WITHOUT_RUNS:
            return _render(path, path.removesuffix(".html"), offers=self._games.offers.values())
        if path == FRONT_PAGE and len(self._runs) > 1:
            paths = [run.path for run in self._runs]
            cards = [r.contents().card._replace(file=file_label(r.path, paths)) for r in self._runs]
            return _render(path, "tour", cards=cards)
        for run in self._runs:
            if path == f"pages/{run.prefix}episodes.html":
                query = Query.read(parameters)
                rows = run.episodes(query)
                chapter = rows.columns.chapter
                return _render(
                    path, "episodes", chapter=chapter, query=query, rows=rows, ranges=RANGES
                )
            is_its_own = path == run.home or path.startswith(f"pages/{run.prefix}")
            if is_its_own and (page := run.contents().pages.get(path)):
                return page()
        raise HTTPException(404)


class _Play:
    def __init__(self, games: Games) -> None:
        self._games = games

    def picture(self, request: Request) -> Response:
        offer = self._games.offer(request.path_params["world"])
        return Response(world_picture(offer.world), media_type=_JSON)

    async def start(self, request: Request) -> Response:
        asked = await _read_body(request, world=str, role=str | None, agent=str | None)
        game = await run_in_threadpool(self._games.start, *asked)
        return JSONResponse({"game": game.id}, 201)

    def state(self, request: Request) -> Response:
        after = request.query_params.get("after", "0")
        if not (after.isdecimal() and len(after) < 10):
            raise InputError("after must be the number of a turn.")
        return Response(self._game(request).state(int(after)), media_type=_JSON)

    async def move(self, request: Request) -> Response:
        game = self._game(request)
        turn, action, resign = await _read_body(
            request, turn=int, action=str | None, resign=bool | None
        )
        if (action is None) != bool(resign):
            raise InputError("Give either an action, or resign as true.")
        return Response(await run_in_threadpool(game.move, turn, action), media_type=_JSON)

    def _game(self, request: Request) -> Game:
        if game := self._games.find(request.path_params["id"]):
            return game
        raise HTTPException(404, "There is no such game. Games last only while the server runs.")


async def _read_body(request: Request, **kinds: Any) -> list[Any]:
    """The values of these keys in a request's JSON object, each of its kind."""
    # No page of another site can send this type without asking the server first.
    if request.headers.get("content-type", "").partition(";")[0].strip() != _JSON:
        raise HTTPException(415, f"Send the request as {_JSON}.")
    body = b""
    async for chunk in request.stream():
        if len(body := body + chunk) > _LARGEST_BODY:
            raise HTTPException(413, f"A request may have at most {_LARGEST_BODY:,} bytes.")
    try:
        given = json.loads(body)
    except (ValueError, RecursionError):
        given = None
    if not isinstance(given, dict) or not given.keys() <= kinds.keys():
        raise InputError(f"The request must be a JSON object of: {', '.join(kinds)}.")
    for name, kind in kinds.items():
        if not isinstance(given.get(name), kind):
            raise InputError(f"The request’s {name} is missing, or of the wrong type.")
    return [given.get(name) for name in kinds]


def _asset(request: Request) -> Response:
    name = request.path_params["name"]
    if name not in _assets():
        raise HTTPException(404)
    return Response(_assets()[name], media_type="text/css" if name.endswith(".css") else _SCRIPT)


@cache
def _assets() -> dict[str, str]:
    def joined(*names: str) -> str:
        return "\n".join((files(_PACKAGE) / "static" / name).read_text("utf-8") for name in names)

    return {
        "fogbench.css": stylesheet(),
        "fogbench.js": script(),
        "served.css": joined("served.css"),
        "served.js": '"use strict";\n' + joined("live.js", "ending.js", "game.js", "served.js"),
    }


def _render(path: str, template: str, **values: object) -> str:
    live = template in ("tour", "episodes", "waiting")
    return render_page(path, template, {**values, "served": True, "live": live}, _PACKAGE)


def _refusal(request: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        status, message = error.status_code, error.detail
        plain = {
            "Not Found": "There is no such page.",
            "Method Not Allowed": "That is not allowed.",
        }
        message = plain.get(message, message)
    elif isinstance(error, FogbenchError):
        status, message = 400 if isinstance(error, InputError) else 503, str(error)
    else:
        status, message = (
            500,
            "This is a defect in Fogbench or in the world. The terminal says where.",
        )
    if request.url.path.startswith("/api/"):
        return Response(json.dumps({"error": message}), status, media_type=_JSON)
    path = "/" * (request.url.path.count("/") - 1)
    return HTMLResponse(_render(path, "refusal", message=message), status)
