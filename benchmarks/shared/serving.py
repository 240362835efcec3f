"""An explorer on the loopback, and the races of its API."""

import os
import secrets
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from http.client import HTTPConnection, HTTPException
from pathlib import Path
from urllib.parse import urlencode, urlsplit

from benchmarks.shared.drawing import Drawn
from benchmarks.shared.measuring import COMMAND
from benchmarks.shared.races import Race, Rival, each

_REQUESTS = 8
_TOKEN = secrets.token_hex()


@contextmanager
def serving(path: Path) -> Iterator[str]:
    """The address of an explorer of an index or a verb store."""
    line = [COMMAND, "serve", "-i", path, "--port", "0"]
    env = os.environ | {"SUBSTRINDEX_TOKEN": _TOKEN}
    with subprocess.Popen(line, env=env, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        try:
            yield process.stdout.readline().strip() or sys.exit("the server did not start")
        finally:
            process.terminate()


def connect(url: str) -> closing[HTTPConnection]:
    return closing(HTTPConnection(urlsplit(url).netloc, timeout=60))


def ask(connection: HTTPConnection, call: str, parameters: dict[str, object]) -> None:
    connection.request("POST", f"/api/{call}", urlencode(parameters, doseq=True), {"Authorization": f"Bearer {_TOKEN}"})
    response = connection.getresponse()
    if (body := response.read()) and response.status != 200:
        raise HTTPException(body.decode())


def _race(url: str, name: str, requests: list[dict[str, object]]) -> Race:
    def send(call: str, requests: list[dict[str, object]]) -> float:
        with connect(url) as connection:
            ask(connection, "info", {})  # Connects.
            return each(partial(ask, connection, call), requests[:_REQUESTS])()

    trivial = Rival("a trivial request", partial(send, "info", [{}] * _REQUESTS))
    return Race(f"http {name}", partial(send, name.split()[0], requests), trivial)


def http_races(drawn: Drawn, url: str) -> Iterator[Race]:
    for kind, strings in drawn.strings.items():
        for call in ("lookup", "concordance", "completions"):
            yield _race(url, f"{call} {kind}", [{"q": string[:1000]} for string in strings[:_REQUESTS]])
    for view in drawn.index.views:
        calls = {
            "cluster": [{"cluster": cluster} for cluster in drawn.index.cluster_ids(drawn.terms[:5], view=view)],
            "terms": [{}],
            "expand": [{"seed": drawn.terms[start : start + 3]} for start in range(_REQUESTS)],
            "annotate": [{"text": sentence} for sentence in drawn.sentences[:_REQUESTS]],
        }
        for call, requests in calls.items():
            yield _race(url, f"{call} {view}", [request | {"view": view} for request in requests])


def verb_http_races(words: list[str], url: str) -> Iterator[Race]:
    yield _race(url, "verb", [{"q": word} for word in words])
    yield _race(url, "verb_clusters", [{}])
