"""What a request must pass before its body is parsed: token, size and queue."""

import asyncio
import secrets
from dataclasses import dataclass

from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_PATIENCE = 30  # seconds between parts of a body, or a silent client would keep its place


@dataclass(frozen=True, kw_only=True)
class Limits:
    body: int = 20_000_000  # bytes; and characters of text, once a file is unpacked
    batch: int = 1000  # documents
    queue: int = 64  # requests that are being read, waiting or answered


class Gate:
    def __init__(self, app: ASGIApp, token: str | None, limits: Limits) -> None:
        self._app, self._token, self._limits = app, token, limits
        self._in_hand = 0

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        route = scope.get("path", "").removeprefix(scope.get("root_path", ""))
        if scope["type"] != "http" or not route.startswith("/v1/") or route == "/v1/health":
            return await self._app(scope, receive, send)
        if refusal := self._refusal(Headers(scope=scope), is_work=scope["method"] == "POST"):
            reply = JSONResponse({"detail": refusal.detail}, refusal.status_code, refusal.headers)
            return await reply(scope, receive, send)
        self._in_hand += 1
        try:
            await self._app(scope, self._counting(receive), send)
        finally:
            self._in_hand -= 1

    def _refusal(self, headers: Headers, *, is_work: bool) -> HTTPException | None:
        scheme, _, given = headers.get("authorization", "").partition(" ")
        if self._token and not (
            scheme.lower() == "bearer"
            and secrets.compare_digest(given.encode("latin-1"), self._token.encode())
        ):
            detail = "this server needs its token: send Authorization: Bearer TOKEN"
            return HTTPException(401, detail, {"WWW-Authenticate": "Bearer"})
        if int(headers.get("content-length", 0)) > self._limits.body:
            return self._too_large()
        if is_work and self._in_hand >= self._limits.queue:
            detail = f"the queue is full, at {self._limits.queue} requests; try again soon"
            return HTTPException(503, detail, {"Retry-After": "1"})
        return None

    def _too_large(self) -> HTTPException:
        return HTTPException(413, f"the body is over the limit of {self._limits.body:,} bytes")

    def _counting(self, receive: Receive) -> Receive:
        """A body that comes in chunks states no length."""
        size = 0

        async def counted() -> Message:
            nonlocal size
            try:
                async with asyncio.timeout(_PATIENCE):
                    message = await receive()
            except TimeoutError:
                raise HTTPException(408, "the body stopped coming") from None
            if (size := size + len(message.get("body", b""))) > self._limits.body:
                raise self._too_large()
            return message

        return counted
