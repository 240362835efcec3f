"""The ASGI application: the page's files, and the API's calls under /api/."""

import json
from collections.abc import Sequence
from hashlib import sha256
from pathlib import Path
from typing import TYPE_CHECKING

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from substrindex.errors import InputError, LimitError, OptionError, SubstrindexError
from substrindex.explorer import reviews
from substrindex.explorer.guard import Guard, checked_token, require_token
from substrindex.explorer.index_api import IndexApi
from substrindex.explorer.parameters import LONGEST_TEXT, MOST_BYTES, MOST_UPLOADED_BYTES, Json, Parameters
from substrindex.explorer.tables import MOST_ROWS, Call, Csv, Table, in_format
from substrindex.explorer.verbs_api import VerbsApi
from substrindex.query.index import Index

if TYPE_CHECKING:
    from substrindex.verbs import VerbStore
    from substrindex.verbs.lexicon import Lexicon

_STATIC = Path(__file__).with_name("static")
# Stated here because the system's table calls .js plain text on some machines, and then no module loads.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
_STATUSES: dict[type[Exception], int] = {OptionError: 400, InputError: 400, LimitError: 413}


def create_app(
    index: Index | None = None,
    verbs: "VerbStore | None" = None,
    *,
    host: str = "127.0.0.1",
    token: str | None = None,
    lexicons: Sequence[Path] = (),
    encoding: str | None = None,
) -> Starlette:
    """The explorer of an index, a verb store or both, for a server that listens on `host`.

    token: the secret that every call must carry. Without one, it is for the caller's server to decide who may ask.
    lexicons: files, in this `encoding`, for which the verb store proposes classes to review.
    """
    token = None if token is None else checked_token(token)
    if index is None and verbs is None:
        raise OptionError("there is nothing to explore; give an index, a verb store or both")
    if lexicons and verbs is None:
        raise OptionError("--lexicon is for a verb store's proposals; add --verbs, or drop it")
    index_api = IndexApi(index) if index else None
    verbs_api = VerbsApi(verbs, _read_lexicons(lexicons, encoding)) if verbs else None
    served = {
        "index": index_api.info if index_api else None,
        "verbs": verbs is not None,
        "reviews": (index_api.reviews if index_api else {})
        | (reviews.described("verbs", *map(Path, lexicons)) if lexicons else {}),
        "limits": {"text": LONGEST_TEXT, "rows": MOST_ROWS},
    }
    # By this a page that outlives its server sees that the next one has other files.
    headers = {"Explored": sha256(json.dumps(served).encode()).hexdigest()[:16]}

    def info(_: Parameters) -> Json:
        return served

    calls: list[Call] = [info, reviews.decisions, reviews.decisions_file]
    calls += [call for api in (index_api, verbs_api) if api for call in api.calls()]
    files = [path for path in _STATIC.iterdir() if path.suffix in _MEDIA_TYPES]
    return Starlette(
        routes=[*(_call_route(call, token, headers) for call in calls), *map(_file_route, files)],
        middleware=[Middleware(Guard, host=host)],
        exception_handlers=dict.fromkeys([HTTPException, ClientDisconnect], _error),
    )


def _file_route(path: Path) -> Route:
    content = path.read_bytes()

    async def send(_: Request) -> Response:
        return Response(content, media_type=_MEDIA_TYPES[path.suffix])

    return Route("/" if path.name == "index.html" else f"/{path.name}", send)


def _read_lexicons(paths: Sequence[Path], encoding: str | None) -> "Lexicon":
    joined: Lexicon = {}
    for path in paths:
        from substrindex.verbs import read_lexicon

        for verb, classes in read_lexicon(path, encoding=encoding).items():
            joined.setdefault(verb, []).extend(classes)
    return joined


def _call_route(call: Call, token: str | None, headers: dict[str, str]) -> Route:
    """POST is for what is too long for an address. Nothing is ever written."""

    async def answer(request: Request) -> Response:
        if token:
            require_token(request, token)
        try:
            response = await run_in_threadpool(_response, call, await _parameters(request))
        except SubstrindexError as error:
            response = await _error(request, error)
        response.headers.update(headers)
        return response

    return Route(f"/api/{call.__name__}", answer, methods=["GET", "POST"])


def _response(call: Call, asked: Parameters) -> Response:
    answer = call(asked)
    if isinstance(answer, Table):
        answer = in_format(answer, asked)
        if isinstance(answer, Csv) and asked.choice("review"):
            answer = reviews.with_decisions(answer, asked)
    return Response(answer.encoded(), media_type="text/csv") if isinstance(answer, Csv) else _json(answer)


async def _parameters(request: Request) -> Parameters:
    query: bytes = request.scope["query_string"]
    is_upload = request.headers.get("content-type") == "application/octet-stream"
    most, body = MOST_UPLOADED_BYTES if is_upload else MOST_BYTES, bytearray()
    async for chunk in request.stream():
        body += chunk
        if len(query) + len(body) > most:
            raise LimitError(f"the request has more than {most:,} bytes; send less")
    return Parameters(query, bytes(body)) if is_upload else Parameters(query + b"&" + body)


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
