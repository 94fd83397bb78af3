"""What applies to every request."""

from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.middleware.body_limit import RequestBodyLimitMiddleware
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from vereda_server.problems import problem

MAX_BODY_BYTES = 64_000_000
_HEADERS = {
    # Images may come from anywhere, because the user chooses the base map.
    "Content-Security-Policy": "default-src 'self'; style-src 'self' 'unsafe-inline'; "
    "img-src 'self' data: blob: https: http:; object-src 'none'; base-uri 'self'; "
    "form-action 'self'; frame-ancestors 'none'",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Permissions-Policy": "camera=(), microphone=(), geolocation=(), payment=()",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "strict-origin",
}


class BodyLimit:
    """Cap bodies that are parsed in memory. Uploads stream to disk, and have their own limit."""

    def __init__(self, app: ASGIApp) -> None:
        self._app, self._limited = app, RequestBodyLimitMiddleware(app, MAX_BODY_BYTES)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        upload = scope.get("method") == "PUT" and scope["path"].split("/")[-2:-1] == ["uploads"]
        declared = Headers(raw=scope.get("headers", [])).get("content-length", "0")
        if not upload and int(declared) > MAX_BODY_BYTES:  # Starlette would answer in plain text
            detail = (
                f"A request may hold {MAX_BODY_BYTES // 10**6} MB. Send it in parts, or as a file."
            )
            await problem(413, detail)(scope, receive, send)
        else:
            await (self._app if upload else self._limited)(scope, receive, send)


class SecurityHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in _HEADERS.items():
                    headers.setdefault(name, value)
                headers.setdefault("Cache-Control", "private, no-cache")
            await send(message)

        await self._app(scope, receive, send_with_headers)


class PublicAddress:
    """Make cookies and transport fit the address that users open, whatever the proxy passes on.

    The proxy removes the path prefix. The workspace needs to know none: its links are relative.
    """

    def __init__(self, app: ASGIApp, public_url: str) -> None:
        address = urlsplit(public_url)
        self._app, self._secure = app, address.scheme == "https"
        self._cookie_path = f"; Path={address.path.rstrip('/')}/;"

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] == "http" and self._secure:
            scope["scheme"] = "https"

        async def send_as_public(message: Message) -> None:
            if message["type"] == "http.response.start":
                # Other applications on the same host must not be sent the session.
                wide, narrow = b"; Path=/;", self._cookie_path.encode()
                message["headers"] = [
                    (name, value.replace(wide, narrow) if name == b"set-cookie" else value)
                    for name, value in message.get("headers", ())
                ]
                if self._secure:
                    MutableHeaders(scope=message)["Strict-Transport-Security"] = "max-age=15552000"
            await send(message)

        await self._app(scope, receive, send_as_public)
