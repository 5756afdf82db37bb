"""The checks that every request passes, and the headers that every answer gets."""

import time
from collections import deque

from fastapi import HTTPException
from fastapi.responses import JSONResponse, Response
from starlette.datastructures import Headers, MutableHeaders
from starlette.types import ASGIApp, Receive, Scope, Send
from starlette.types import Message as Event

from svodka.messages import Message, translate
from svodka.readers.limits import MIB, too_large
from svodka.web.language import language_of
from svodka.web.server import Access, is_foreign_origin

UPLOAD_PATHS = ("/api/files", "/api/examples/files", "/api/settings/template")
UPLOAD_BYTES = 256 * MIB
REQUEST_BYTES = 2 * MIB
WRONG_PASSWORDS_A_MINUTE = 20

HEADERS = {
    # Trusted Types make the browser refuse any string that a script would treat as HTML.
    "Content-Security-Policy": (
        "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "
        "connect-src 'self'; frame-src 'self'; base-uri 'none'; form-action 'none'; "
        "frame-ancestors 'none'; require-trusted-types-for 'script'"
    ),
    "Cache-Control": "private, no-cache",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
}


class Guard:
    """Middleware that checks the host, the origin, the password and the size of a request."""

    def __init__(self, app: ASGIApp, access: Access) -> None:
        self.app, self.access = app, access
        self._wrong_passwords: deque[float] = deque(maxlen=WRONG_PASSWORDS_A_MINUTE)
        # Other people's guesses do not lock out an address that has given the password.
        self._known_clients: set[str] = set()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)

        async def send_with_headers(message: Event) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                for name, value in HEADERS.items():
                    headers.setdefault(name, value)
            await send(message)

        limit = UPLOAD_BYTES if scope["path"] in UPLOAD_PATHS else REQUEST_BYTES
        answer = self._refusal(scope, limit) or self.app
        return await answer(scope, _limited(receive, limit), send_with_headers)

    def _refusal(self, scope: Scope, limit: int) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self.access.knows_host(host):
            return _refuse(headers, 400, Message("web.unknown_host"))
        if scope["method"] not in ("GET", "HEAD") and is_foreign_origin(
            headers.get("origin"), headers.get("sec-fetch-site"), host
        ):
            return _refuse(headers, 403, Message("web.foreign_page"))
        if self.access.password and (refusal := self._check_password(scope, headers)):
            return refusal
        if int(headers.get("content-length", 0)) > limit:
            return _refuse(headers, 413, too_large(Message("web.the_request"), limit))
        return None

    def _check_password(self, scope: Scope, headers: Headers) -> Response | None:
        client, now, wrong = scope["client"][0], time.monotonic(), self._wrong_passwords
        is_guessed = len(wrong) == wrong.maxlen and now - wrong[0] < 60
        if is_guessed and client not in self._known_clients:
            return _refuse(headers, 429, Message("web.too_many_passwords"), {"Retry-After": "60"})
        if authorization := headers.get("authorization"):
            if self.access.knows_password(authorization):
                self._known_clients.add(client)
                return None
            self._known_clients.discard(client)
            wrong.append(now)
        challenge = {"WWW-Authenticate": 'Basic realm="Svodka", charset="UTF-8"'}
        return _refuse(headers, 401, Message("web.needs_password"), challenge)


def _limited(receive: Receive, limit: int) -> Receive:
    """Refuse a body past the limit as it comes, since a chunked one states no length."""
    size = 0

    async def receive_counting() -> Event:
        nonlocal size
        message = await receive()
        size += len(message.get("body", b""))
        if size > limit:
            raise HTTPException(413, too_large(Message("web.the_request"), limit))
        return message

    return receive_counting


def _refuse(
    request: Headers, status: int, detail: str, headers: dict[str, str] | None = None
) -> Response:
    return JSONResponse({"detail": translate(detail, language_of(request))}, status, headers)
