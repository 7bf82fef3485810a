"""Keeping other web sites away from the server, which a browser would let them reach."""

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

HOST = "127.0.0.1"
_HEADERS = {
    "Cache-Control": "no-store",
    "Content-Security-Policy": (
        "default-src 'self'; style-src 'self' 'unsafe-inline'; img-src data:; "
        "base-uri 'none'; form-action 'self'; frame-ancestors 'none'"
    ),
    # Replays are scripts, which any site could otherwise load with a script tag.
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class OwnPagesOnly:
    """Refuses a request that names another host, or that comes from another site's page."""

    def __init__(self, app: ASGIApp, port: int) -> None:
        self._app = app
        self._address = f"http://{HOST}:{port}"
        ports = [f":{port}", *[""] * (port == 80)]
        self._hosts = {name + written for name in (HOST, "localhost") for written in ports}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        app = self._app
        if objection := self._objection(Headers(scope=scope)):
            app = PlainTextResponse(f"Refused: {objection}. Open {self._address}/ instead.", 403)
        await app(scope, receive, send_with_headers)

    def _objection(self, headers: Headers) -> str | None:
        host = headers.get("host", "").lower()
        if host not in self._hosts:
            return "the request names another Host"
        if any(origin != f"http://{host}" for origin in headers.getlist("origin")):
            return "the request has another Origin"
        from_elsewhere = headers.get("sec-fetch-site") in ("cross-site", "same-site")
        # A link from another page, such as a notebook's, is the reader's own choice.
        if from_elsewhere and headers.get("sec-fetch-mode") != "navigate":
            return "the request comes from another site"
        return None
