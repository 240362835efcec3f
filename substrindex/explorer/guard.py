"""Keeps the corpus from the machine's other users, and from other sites that are open in the same browser."""

import re
from ipaddress import ip_address
from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.exceptions import HTTPException
from starlette.requests import HTTPConnection
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from substrindex.errors import OptionError

_HEADERS = {
    # Trusted Types make the browser itself refuse any string as markup.
    "Content-Security-Policy": "default-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
    " require-trusted-types-for 'script'",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "Cache-Control": "no-store",
}
_HOST = re.compile(r"(?:\[([0-9a-f:.]+)\]|([\w.-]+))(?::\d+)?")


def is_loopback(host: str) -> bool:
    return host == "localhost" or (_is_address(host) and ip_address(host).is_loopback)


def checked_token(token: str) -> str:
    if not re.fullmatch(r"[!-~]+", token):
        raise OptionError("the token must fit in a header; use ASCII letters, digits and punctuation, with no space")
    return token


def require_token(request: HTTPConnection, token: str) -> None:
    """No cookie carries it: a browser would send that to every port of the host, and so to other users' servers."""
    given = request.headers.get("authorization", "").partition(" ")[2], request.query_params.get("token", "")
    if not any(compare_digest(each.encode(), token.encode()) for each in given):
        refusal = "the token is missing or out of date; open the address that `substrindex serve` printed"
        raise HTTPException(401, refusal, {"WWW-Authenticate": "Bearer"})


def _is_address(host: str) -> bool:
    try:
        ip_address(host)
    except ValueError:
        return False
    return True


class Guard:
    """ASGI middleware for a server that listens on `host`."""

    def __init__(self, app: ASGIApp, host: str) -> None:
        self._app, self._host = app, host.lower()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        refusal = self._refusal(Headers(scope=scope), scope["path"]) if scope["type"] == "http" else None
        await (JSONResponse({"error": refusal}, 403) if refusal else self._app)(scope, receive, send_guarded)

    def _refusal(self, headers: Headers, path: str) -> str | None:
        host = headers.get("host", "").lower()
        if not self._is_own(host):
            return "the Host header names another machine; open the address that `substrindex serve` printed"
        is_foreign = headers.get("sec-fetch-site", "none") not in ("none", "same-origin")
        is_foreign |= headers.get("origin", f"http://{host}").partition("://")[2] != host
        # A link from elsewhere may lead to the page, which holds nothing of the corpus.
        return (
            "the request comes from another site; use the explorer's own page" if is_foreign and path != "/" else None
        )

    def _is_own(self, header: str) -> bool:
        """Any site can point its name at this machine, but it cannot make a browser send a bare address for it."""
        if not (parts := _HOST.fullmatch(header)):
            return False
        name = parts[1] or parts[2]
        return name == self._host or is_loopback(name) or (_is_address(name) and not is_loopback(self._host))
