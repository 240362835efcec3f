import json
import shutil
import subprocess
import sys
from contextlib import ExitStack, closing, contextmanager
from http.client import HTTPConnection
from urllib.parse import parse_qs, urlencode, urlsplit

import pytest

import substrindex
from substrindex import verbs

SCRIPT = "<script>window.ran=1</script>"
IMAGE = "<img src=x onerror=window.ran=1>"


class Served:
    def __init__(self, url, process):
        self.url, self.port, self.process = url, urlsplit(url).port, process
        self.token = parse_qs(urlsplit(url).query)["token"][0]

    def request(self, path, method="GET", body=None, headers=None):
        with closing(HTTPConnection("127.0.0.1", self.port, timeout=120)) as connection:
            connection.request(method, path, body, {"Authorization": f"Bearer {self.token}"} | (headers or {}))
            response = connection.getresponse()
            return response.status, response.headers, response.read()

    def ask(self, call, status=200, **values):
        got, _, body = self.request(f"/api/{call}", "POST", urlencode(values, doseq=True))
        assert got == status, body
        return json.loads(body)


@contextmanager
def serving(*arguments, python=(), **options):
    line = [sys.executable, *python, "-m", "substrindex_cli", "serve", "--port", "0", *map(str, arguments)]
    with subprocess.Popen(line, stdout=subprocess.PIPE, text=True, **options) as process:
        try:
            url = process.stdout.readline().strip()
            assert url.startswith("http://127.0.0.1:")
            yield Served(url, process)
        finally:
            process.terminate()


@pytest.fixture
def serve():
    """Starts `substrindex serve` with these arguments, until the test ends."""
    with ExitStack() as running:
        yield lambda *arguments, **options: running.enter_context(serving(*arguments, **options))


@pytest.fixture(scope="session")
def verb_store(tmp_path_factory):
    path = tmp_path_factory.mktemp("explorer") / "verbs.h5"
    verbs.build(path=path, runs=1, rounds=5)
    return path


@pytest.fixture(scope="package")
def served(sample_index, verb_store):
    with serving("-i", sample_index.path, "--verbs", verb_store) as server:
        yield server


@pytest.fixture(scope="session")
def markup_index(tmp_path_factory):
    documents = [substrindex.Document(f"item {n} has {SCRIPT} and {IMAGE} in it.", title=IMAGE) for n in range(30)]
    return substrindex.build(documents, tmp_path_factory.mktemp("markup") / "<b>.h5", unit="word")


@pytest.fixture(scope="package")
def browser():
    path = next(filter(None, map(shutil.which, ["chromium", "chromium-browser", "google-chrome"])), None)
    if not path:
        pytest.skip("the browser tests need chromium on PATH")
    api = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright, of the test extra")
    api.expect.set_options(timeout=20_000)
    with api.sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-gpu", "--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def page(browser):
    """A page that fails its test if a script throws, or if it asks for anything beyond the loopback."""
    page, faults = browser.new_page(viewport={"width": 1300, "height": 850}, has_touch=True), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: request.url.startswith("http://127.0.0.1:") or faults.append(request.url))
    yield page
    page.close()
    assert not faults
