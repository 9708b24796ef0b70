"""What both servers share: their guards, their error responses, their files and their socket."""

from __future__ import annotations

import ipaddress
import json
import re
import socket
from collections.abc import Collection
from importlib.metadata import version
from pathlib import Path
from typing import Any

import uvicorn
from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import FileResponse, JSONResponse
from pydantic import BaseModel, ConfigDict
from starlette.datastructures import Headers
from starlette.exceptions import HTTPException
from starlette.staticfiles import StaticFiles
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from nlgkit.errors import InputError, NlgkitError

MAX_BODY_BYTES = 2 << 20
_STATIC = Path(__file__).parent / "static"
_HEADERS = [
    (b"content-security-policy", b"default-src 'self'; base-uri 'none'; frame-ancestors 'none'"),
    (b"cross-origin-resource-policy", b"same-origin"),
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-cache"),
]


class Body(BaseModel):
    """A request. A misspelt key or a value of the wrong type is refused."""

    model_config = ConfigDict(extra="forbid", strict=True)


class Refusal(BaseModel):
    error: str


class Reply(JSONResponse):
    """JSON in ASCII, which can carry any string that a client sent."""

    def render(self, content: Any) -> bytes:
        return json.dumps(content, separators=(",", ":")).encode()


def refusal(status: int, cause: str) -> Reply:
    return Reply({"error": cause}, status)


def without_flags(message: str) -> str:
    """A message less the options that only the command line has."""
    return re.sub(r", or use --set [^.]*|--timezone ", "", message)


def create_site(title: str, page: str, hosts: Collection[str]) -> FastAPI:
    """An application that serves one page, and answers each mistake with its cause."""
    # FastAPI's own documentation pages load their scripts from other sites.
    app = FastAPI(
        title=title,
        version=version("nlgkit"),
        docs_url=None,
        redoc_url=None,
        responses={"4XX": {"model": Refusal, "description": "The request was refused."}},
    )
    app.add_middleware(_Guard, hosts=hosts)
    app.mount("/static", StaticFiles(directory=_STATIC))

    @app.get("/", include_in_schema=False)
    def index() -> FileResponse:
        return FileResponse(_STATIC / page)

    @app.exception_handler(NlgkitError)
    async def wrong_input(_request: Request, error: NlgkitError) -> Reply:
        return refusal(422, without_flags(str(error)))

    @app.exception_handler(HTTPException)
    async def wrong_request(_request: Request, error: HTTPException) -> Reply:
        return Reply({"error": error.detail}, error.status_code, error.headers)

    @app.exception_handler(RequestValidationError)
    async def wrong_body(_request: Request, error: RequestValidationError) -> Reply:
        first = error.errors()[0]
        if first["type"] == "json_invalid":
            return refusal(400, f"The body is not valid JSON: {first['ctx']['error']}.")
        where = ".".join(map(str, first["loc"][1:])) or "The body"
        return refusal(422, f"{where}: {first['msg']}.")

    return app


class _Guard:
    """Keeps out other sites' pages and oversized bodies.

    Such a page can reach us under a name of its own that it points here, which the Host header
    gives away. Or it can post a form, but not as JSON: for that its browser asks us first.
    """

    def __init__(self, app: ASGIApp, hosts: Collection[str]) -> None:
        self.app = app
        self.hosts = {"localhost", *map(str.lower, hosts)}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self.app(scope, receive, send)
        received = 0

        async def receive_within_limit() -> Message:
            nonlocal received
            message = await receive()
            if (received := received + len(message.get("body", b""))) > MAX_BODY_BYTES:
                raise HTTPException(413, f"The body is over the limit, {MAX_BODY_BYTES:,} bytes.")
            return message

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                message["headers"] = [*message.get("headers", ()), *_HEADERS]
            await send(message)

        await (self._refusal(scope) or self.app)(scope, receive_within_limit, send_with_headers)
        return None

    def _refusal(self, scope: Scope) -> Reply | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "").lower()
        name = host[1:].partition("]")[0] if host.startswith("[") else host.partition(":")[0]
        if name not in self.hosts and not _is_address(name):
            return refusal(403, f"This server is not {name!r}. --allow-host gives it a name.")
        kind = headers.get("content-type", "").partition(";")[0].strip().lower()
        if scope["method"] == "POST" and kind != "application/json":
            return refusal(415, "Send JSON, with the header Content-Type: application/json.")
        return None


def _is_address(name: str) -> bool:
    try:
        ipaddress.ip_address(name)
    except ValueError:
        return False
    return True


def listen(host: str, port: int) -> socket.socket:
    """A listening socket. Port 0 is any free one."""
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    if not host.strip():
        raise InputError("--host is empty. Give an address, such as 127.0.0.1.")
    try:
        listener = socket.create_server((host, port), family=family)
    except OSError as error:
        raise InputError(
            f"Cannot listen on {host}, port {port}: {error.strerror}. Try another --port."
        ) from None
    # Without this, each response's body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def server(app: FastAPI) -> uvicorn.Server:
    """A quiet server, to be started with `run([listener])`."""
    config = uvicorn.Config(app, log_config=None, access_log=False, server_header=False, ws="none")
    return uvicorn.Server(config)
