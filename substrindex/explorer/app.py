"""The ASGI application: the page's files, and the API's calls under /api/."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from substrindex.errors import LimitError, OptionError, SubstrindexError
from substrindex.explorer.guard import Guard, checked_token, require_token
from substrindex.explorer.index_api import MOST_ROWS, Call, IndexApi, Json
from substrindex.explorer.parameters import LONGEST_TEXT, MOST_BYTES, Parameters
from substrindex.explorer.verbs_api import VerbsApi
from substrindex.query.index import Index

if TYPE_CHECKING:
    from substrindex.verbs import VerbStore

_STATIC = Path(__file__).with_name("static")
# Stated here because the system's table calls .js plain text on some machines, and then no module loads.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_STATUSES: dict[type[Exception], int] = {OptionError: 400, LimitError: 413}


def create_app(
    index: Index | None = None, verbs: "VerbStore | None" = None, *, host: str = "127.0.0.1", token: str | None = None
) -> Starlette:
    """The explorer of an index, a verb store or both, for a server that listens on `host`.

    token: the secret that every call must carry. Without one, it is for the caller's server to decide who may ask.
    """
    token = None if token is None else checked_token(token)
    if index is None and verbs is None:
        raise OptionError("there is nothing to explore; give an index, a verb store or both")
    index_api = IndexApi(index) if index else None

    def info(_: Parameters) -> Json:
        limits = {"text": LONGEST_TEXT, "rows": MOST_ROWS}
        return {"index": index_api.info if index_api else None, "verbs": verbs is not None, "limits": limits}

    calls = [info, *(index_api.calls() if index_api else []), *(VerbsApi(verbs).calls() if verbs else [])]
    files = [path for path in _STATIC.iterdir() if path.suffix in _MEDIA_TYPES]
    return Starlette(
        routes=[*(_call_route(call, token) for call in calls), *map(_file_route, files)],
        middleware=[Middleware(Guard, host=host)],
        exception_handlers=dict.fromkeys([SubstrindexError, HTTPException, ClientDisconnect], _error),
    )


def _file_route(path: Path) -> Route:
    content = path.read_bytes()

    async def send(_: Request) -> Response:
        return Response(content, media_type=_MEDIA_TYPES[path.suffix])

    return Route("/" if path.name == "index.html" else f"/{path.name}", send)


def _call_route(call: Call, token: str | None) -> Route:
    """POST is for parameters too long for an address. Nothing is ever written."""

    async def answer(request: Request) -> Response:
        if token:
            require_token(request, token)
        asked = Parameters(await _encoded_parameters(request))
        return _json(await run_in_threadpool(call, asked))

    return Route(f"/api/{call.__name__}", answer, methods=["GET", "POST"])


async def _encoded_parameters(request: Request) -> bytes:
    encoded: bytes = request.scope["query_string"] + b"&"
    async for chunk in request.stream():
        encoded += chunk
        if len(encoded) > MOST_BYTES:
            raise LimitError(f"the request has more than {MOST_BYTES:,} bytes; send less")
    return encoded


async def _error(_: Request, error: Exception) -> Response:
    if isinstance(error, HTTPException):
        remedy = "" if error.status_code == 401 else "; docs/explorer.md lists the calls"
        response = _json({"error": error.detail.lower() + remedy}, error.status_code)
        response.headers.update(error.headers or {})
        return response
    return _json({"error": str(error)}, _STATUSES.get(type(error), 500))


def _json(content: Json, status: int = 200) -> Response:
    # ASCII escapes carry even the lone surrogates that a corpus may hold.
    return Response(json.dumps(content, separators=(",", ":")), status, media_type="application/json")
