import json
import os
import random
import shutil
import subprocess
import sys
import time
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from http.client import HTTPConnection
from importlib.resources import files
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


@pytest.fixture(scope="session")
def lexicon():
    return files("substrindex_fixtures") / "verbs" / "lexicon.tsv"


@pytest.fixture(scope="package")
def served(sample_index, verb_store, lexicon):
    with serving("-i", sample_index.path, "--verbs", verb_store, "--lexicon", lexicon) as server:
        yield server


@pytest.fixture(scope="session")
def markup_index(tmp_path_factory):
    documents = [substrindex.Document(f"item {n} has {SCRIPT} and {IMAGE} in it.", title=IMAGE) for n in range(30)]
    return substrindex.build(documents, tmp_path_factory.mktemp("markup") / "<b>.h5", unit="word")


def korean_reviews():
    parts = ["정말 아주 역시 조금", "배송이 가격이 포장이 품질이 색상이", "빨라요 좋아요 예뻐요 괜찮아요 아쉬워요"]
    choose = random.Random(0).choice
    return [" ".join(choose(part.split()) for part in parts * 2) for _ in range(400)]


@pytest.fixture(scope="session")
def korean_index(tmp_path_factory):
    """Of a unit. The reviews are rated by their last word, none is of 2021, and the first is long and unrated."""
    folder = tmp_path_factory.mktemp("korean")
    with (folder / "reviews.jsonl").open("w", encoding="utf-8") as file:
        print(json.dumps({"text": "😀  ＡＢ\r\n" * 7000 + "첫  문서의 끝\n" * 2 + "끝\n" * 11_000}), file=file)
        for number, text in enumerate(korean_reviews()):
            rating, year = 1 if text.endswith("아쉬워요") else 4 + number % 2, (2019, 2020, 2022)[number % 3]
            row = {
                "text": text,
                "rating": rating,
                "date": f"{year}-0{1 + number % 9}-15",
                "shop": [IMAGE, "a|b"][number % 2],
            }
            print(json.dumps(row), file=file)

    @cache
    def build(unit):
        documents = substrindex.read(folder / "reviews.jsonl", attribute=["rating", "date", "shop"])
        return substrindex.build(documents, folder / f"{unit}.h5", unit=unit)

    return build


@pytest.fixture
def shop_index(korean_index):
    return korean_index("char")


@pytest.fixture(scope="package")
def downloads(tmp_path_factory):
    return tmp_path_factory.mktemp("downloads")


@pytest.fixture(scope="package")
def browser(downloads):
    """Chromium, or with BROWSER_TO_TEST=firefox the system's Firefox, by WebDriver BiDi."""
    name = os.environ.get("BROWSER_TO_TEST", "chromium")
    commands = ["firefox-esr", "firefox"] if name == "firefox" else ["chromium", "chromium-browser", "google-chrome"]
    path = next(filter(None, map(shutil.which, commands)), None)
    if not path:
        pytest.skip(f"the browser tests need {name} on PATH")
    api = pytest.importorskip("playwright.sync_api", reason="the browser tests need playwright, of the test extra")
    api.expect.set_options(timeout=20_000)
    saving = {"browser.download.folderList": 2, "browser.download.dir": str(downloads)}
    options = {
        "chromium": {"args": ["--disable-gpu", "--disable-quic"]},
        "firefox": {"channel": "moz-firefox", "firefox_user_prefs": saving},
    }
    with api.sync_playwright() as playwright:
        browser = playwright[name].launch(executable_path=path, downloads_path=downloads, **options[name])
        yield browser
        browser.close()


@pytest.fixture
def expect(browser):
    from playwright.sync_api import expect

    return expect


@pytest.fixture
def page(browser):
    """A page that fails its test if a script throws, or if it asks for anything beyond the loopback."""
    context = browser.new_context(viewport={"width": 1300, "height": 850}, has_touch=True)
    page, faults = context.new_page(), []
    page.on("pageerror", lambda error: faults.append(error))
    page.on("request", lambda request: "http://127.0.0.1:" in request.url[:22] or faults.append(request.url))
    yield page
    context.close()
    assert not faults


@pytest.fixture
def gestures(browser):
    if browser.browser_type.name != "chromium":
        pytest.skip("only Chromium's driver clicks double, moves fingers and composes text")


@pytest.fixture
def devtools(page, gestures):
    return page.context.new_cdp_session(page)


@pytest.fixture
def downloaded(downloads):
    """Clicks a button, and gives the path of the file that it downloads. Firefox sends no event for one."""

    def click(button):
        before = set(downloads.iterdir())
        button.click()
        for _ in range(400):
            for path in set(downloads.iterdir()) - before:
                if path.suffix in ("", ".csv") and path.stat().st_size:
                    return path
            time.sleep(0.05)
        pytest.fail("nothing was downloaded")

    return click
