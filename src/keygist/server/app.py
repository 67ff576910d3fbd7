"""The routes."""

import asyncio
import json
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from importlib.resources import files
from typing import Annotated, Any

from fastapi import FastAPI, Form, Request, Response, UploadFile
from fastapi.exceptions import RequestValidationError
from fastapi.responses import HTMLResponse
from pydantic import ValidationError
from starlette.staticfiles import StaticFiles

from keygist.errors import KeygistError
from keygist.formats.streams import PathLike
from keygist.server import schemas
from keygist.server.gate import Gate, Limits
from keygist.server.service import Service, as_json
from keygist.version import __version__

_THREADS = 2  # a short request need not wait for a long one; more would only share the interpreter
_POLICY = "default-src 'self'; img-src 'self' data:; frame-ancestors 'none'"
_REFUSALS: dict[int | str, dict[str, Any]] = {
    401: {"description": "The token is missing or wrong"},
    413: {"description": "The body is too large"},
    422: {"description": "A bad document or option, or too many documents; `detail` says which"},
    503: {"description": "The queue is full"},
}
_READING = ("encoding", "id_column", "title_column", "abstract_column", "body_column")


def create_app(
    models: Sequence[PathLike] | None = None,
    *,
    token: str | None = None,
    limits: Limits | None = None,
) -> FastAPI:
    """It loads the models now. A folder's name is its model's."""
    limits = limits or Limits()
    service, pool = Service(models, limits), ThreadPoolExecutor(_THREADS)
    page = files("keygist.server") / "page"
    # FastAPI's own pages for the API would load scripts from elsewhere.
    app = FastAPI(title="keygist", version=__version__, docs_url=None, redoc_url=None)
    app.add_middleware(Gate, token=token, limits=limits)
    for kind in (KeygistError, RequestValidationError, ValidationError):
        app.add_exception_handler(kind, _refuse)
    app.mount("/page", StaticFiles(directory=str(page)))

    async def in_thread(work: Callable[..., Response], *arguments: object) -> Response:
        return await asyncio.get_running_loop().run_in_executor(pool, work, *arguments)

    @app.get("/", include_in_schema=False)
    async def index() -> Response:
        html = (page / "index.html").read_bytes()
        return HTMLResponse(html, headers={"Content-Security-Policy": _POLICY})

    @app.get("/health")
    @app.get("/v1/health", include_in_schema=False)
    async def health() -> dict[str, str]:
        return {"status": "ok", "version": __version__}

    @app.get("/v1/models")
    async def list_models() -> schemas.Models:
        return schemas.Models(models=service.served())

    @app.post("/v1/predict", response_model=schemas.Results, responses=_REFUSALS)
    async def predict(request: schemas.Request) -> Response:
        """One result for each document, in order."""
        return await in_thread(service.predict, request)

    @app.post("/v1/predict/file", response_model=schemas.FileResults, responses=_REFUSALS)
    async def predict_file(
        request: Request,
        file: UploadFile,
        format: Annotated[str, Form(description="`json`, or a format of `--format`")] = "json",
        input_format: Annotated[str | None, Form()] = None,
    ) -> Response:
        """It also takes `/v1/predict`'s options, `encoding`, and `title_column` and the like."""
        form = {
            name: value for name, value in (await request.form()).items() if isinstance(value, str)
        }
        form.pop("format", None), form.pop("input_format", None)
        reading = {name: form.pop(name, None) for name in _READING} | {"format": input_format}
        asked = schemas.Asked(**{name: _value(name, text) for name, text in form.items()})
        name = file.filename or ""
        return await in_thread(service.predict_file, file.file, name, asked, reading, format)

    return app


def _value(name: str, text: str) -> Any:
    """A form has only text, so numbers and lists are in JSON."""
    with suppress(ValueError, RecursionError):
        return text if name in ("model", "language") else json.loads(text)
    return text


async def _refuse(request: Request, error: Exception) -> Response:
    """One line, which does not repeat the request."""
    if not isinstance(error, RequestValidationError | ValidationError):
        return as_json({"detail": str(error)}, 422)
    first = error.errors()[0]
    parts = [str(part) for part in first["loc"] if str(part).replace("_", "").isalnum()]
    place = ".".join(part for part in parts if part != "DocumentIn").removeprefix("body.")
    return as_json({"detail": f"{place}: {first['msg']}"}, 422)
