"""Runs the explorer as the one job of a process."""

import socket
import sys
from urllib.parse import urlencode

import uvicorn
from starlette.types import ASGIApp
from threadpoolctl import threadpool_limits

from substrindex.errors import OptionError
from substrindex.runtime import kernels

USUAL_PORT = 8765


def listen(host: str, port: int | None) -> socket.socket:
    """A listening socket. With no port it takes the usual one, or if that is busy any other."""
    try:
        family = socket.AF_INET6 if ":" in host else socket.AF_INET
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except (OSError, TypeError) as error:  # The TypeError is for a name that cannot be encoded.
        if port is None:
            return listen(host, 0)
        cause = str(getattr(error, "strerror", error)).partition(" (")[0]
        raise OptionError(f"cannot listen on {host}, port {port} ({cause}); choose another --port or --host") from None
    # Connections inherit this. Without it a small body waits 40 ms for its headers to be acknowledged.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def address_of(listener: socket.socket, token: str) -> str:
    host, port = listener.getsockname()[:2]
    host = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(host, host)
    return f"http://{f'[{host}]' if ':' in host else host}:{port}/?{urlencode({'token': token})}"


def run(app: ASGIApp, listener: socket.socket) -> None:
    """Answer until interrupted."""
    # Requests are small enough to interpret, whereas loading or compiling kernels would stall one for seconds.
    kernels.keep_interpreting()
    # A lookup gives up the GIL at each numpy call, and would wait 5 ms each time behind a longer request.
    sys.setswitchinterval(0.0005)
    config = uvicorn.Config(
        app,
        http="h11",
        ws="none",
        lifespan="off",
        log_level="error",
        access_log=False,
        server_header=False,
        proxy_headers=False,
        limit_concurrency=500,
        timeout_graceful_shutdown=5,
    )
    with threadpool_limits(1):  # Requests run side by side already.
        uvicorn.Server(config).run([listener])
