import asyncio
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from dataclasses import asdict

import pytest

from substrindex import verbs
from substrindex.explorer import server
from substrindex.explorer.app import create_app
from substrindex.explorer.guard import Guard
from substrindex.query.records import plain


@pytest.mark.parametrize(
    "string",
    ["徳川家康", "の", "ついに徳川家康を臣従", "ぴよぴよ商店", "☃", "", " ", "\0", "a&b=c+%", "の" * 1000],
    ids=range(10),
)
def test_a_lookup_is_what_the_library_answers(served, sample_index, string):
    answer = served.ask("lookup", q=string)
    for got, view in zip(answer["answers"], sample_index.views, strict=True):
        expected = sample_index.lookup(string, view=view).as_dict()
        assert {name: got[name] for name in expected} == expected
    assert answer["left"] == sample_index.sides(string).left.as_dict()
    assert answer["concordance"] == plain(sample_index.concordance(string, width=28))


def test_the_other_calls_pass_their_parameters_on(served, sample_index):
    def strings(records):
        return [record["string"] for record in records]

    index, text = sample_index, "徳川家康は江戸に幕府を開いた。"
    members = served.ask("cluster", cluster=3, view="adjacent", limit=5, raw=1)["members"]
    assert strings(members) == strings(index.members(3, 5, view="adjacent", raw=True))
    terms = served.ask("terms", limit=7, min_length=3, min_count=20)["terms"]
    assert strings(terms) == strings(index.terms(7, min_length=3, min_count=20))
    proposals = served.ask("expand", seed=["京都", "奈良"], unlike="大阪", k=5)["proposals"]
    assert strings(proposals) == strings(plain(index.expand(["京都", "奈良"], 5, unlike=["大阪"])))
    assert served.ask("annotate", text=text, clusters=8)["phrases"] == plain(index.annotate(text, clusters=8))
    assert json.loads(served.request("/api/completions?q=%E5%BE%B3&k=3")[2]) == {
        "completions": plain(index.completions("徳", 3))
    }
    assert served.ask("info")["index"]["path"] == "sample.h5"


def test_verb_clusters_come_in_pages_with_their_grids(served, verb_store):
    store = verbs.open(verb_store)
    clusters, answer = store.clusters(), served.ask("verb_clusters", start=2, limit=3)
    assert [each["grid"] for each in answer["clusters"]] == [asdict(store.grid(c, nouns=10)) for c in clusters[2:5]]
    assert answer["more"] and not served.ask("verb_clusters", start=len(clusters) - 3, limit=3)["more"]


@pytest.mark.parametrize(
    ("call", "values", "status", "words"),
    [
        ("lookup", {}, 400, "give it once"),
        ("lookup", {"q": ["a", "b"]}, 400, "give it once"),
        ("lookup", {"q": b"\xff"}, 400, "not UTF-8"),
        ("lookup", {"q": "a" * 1001}, 413, "at most 1,000"),
        ("lookup", {"q": "a", "k": "ten"}, 400, "from 0 to 100"),
        ("concordance", {"q": "の", "limit": 10**9}, 400, "from 0 to 2,000"),
        ("cluster", {}, 400, "cluster is missing"),
        ("cluster", {"cluster": 10**6}, 400, "whole number from 0"),
        ("map", {"view": "none"}, 400, "choose from blend"),
        ("expand", {}, 400, "seed is missing"),
        ("expand", {"seed": ["a"] * 501}, 413, "at most 500"),
        ("expand", {"seed": ["a"] * 2000}, 413, "too many"),
        ("annotate", {"text": "あ" * 10_001}, 413, "at most 10,000"),
        ("annotate", {"text": "a" * (1 << 18)}, 413, "bytes"),
        ("verb_clusters", {"method": "none"}, 400, "cocluster"),
        ("nothing", {}, 404, "not found"),
    ],
)
def test_bad_input_gets_one_line(served, call, values, status, words):
    error = served.ask(call, status, **values)["error"]
    assert words in error and "\n" not in error


@pytest.mark.parametrize(
    "headers",
    [
        {"Host": "site.example"},
        {"Host": "127.0.0.1.site.example:80"},
        {"Host": "site.example@127.0.0.1"},
        {"Host": ""},
        {"Origin": "http://site.example"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
        {"Sec-Fetch-Site": "same-site"},
    ],
)
def test_other_sites_are_refused(served, headers):
    status, _, body = served.request("/api/info", headers=headers)
    assert (status, list(json.loads(body))) == (403, ["error"])


@pytest.mark.parametrize("authorization", ["", "Bearer", "Bearer wrong", "Bearer \xe9"])
def test_no_call_answers_without_the_token(served, sample_index, verb_store, authorization):
    routes = create_app(sample_index, verbs.open(verb_store)).routes
    paths = [route.path for route in routes if route.path.startswith("/api/")]
    assert "/api/concordance" in paths
    for path in paths:
        status, _, body = served.request(f"{path}?q=a&token=%E5%BE%B3", headers={"Authorization": authorization})
        assert (status, list(json.loads(body))) == (401, ["error"])


def test_the_token_goes_in_a_header_or_the_address_and_never_in_a_cookie(served):
    for path in ("/", "/api/info"):
        status, headers, body = served.request(f"{path}?token={served.token}", headers={"Authorization": ""})
        assert status == 200 and "Set-Cookie" not in headers and served.token.encode() not in body


def test_the_token_is_new_each_time_unless_a_script_sets_it(serve, served, verb_store, run):
    def started_with(token):
        return serve("-i", verb_store, env=os.environ | {"SUBSTRINDEX_TOKEN": token})

    fresh, chosen = started_with(""), started_with("a+b/c=&d")
    assert len(fresh.token) >= 32 and fresh.token != served.token
    assert chosen.token == "a+b/c=&d" and chosen.ask("info")["verbs"]
    assert "no space" in run("serve", "-i", verb_store, env={"SUBSTRINDEX_TOKEN": "合 言葉"}).stderr


def test_an_application_made_with_no_token_asks_for_none(sample_index):
    sent, headers = [], [(b"host", b"localhost")]
    scope = {"type": "http", "method": "GET", "path": "/api/info", "query_string": b"", "headers": headers}

    async def receive():
        return {"type": "http.request"}

    async def send(message):
        sent.append(message)

    with ThreadPoolExecutor(1) as thread:  # Playwright may be running a loop in this one.
        thread.submit(asyncio.run, create_app(sample_index, None)(scope, receive, send)).result()
    assert sent[0]["status"] == 200


def test_local_names_and_links_to_the_page_are_let_in(served):
    for host in ("localhost", "LOCALHOST:9000", "[::1]:9000"):
        assert served.request("/api/info", headers={"Host": host})[0] == 200
    status, headers, _ = served.request("/", headers={"Sec-Fetch-Site": "cross-site"})
    assert status == 200 and "frame-ancestors 'none'" in headers["Content-Security-Policy"]
    assert "Access-Control-Allow-Origin" not in headers


def test_a_server_for_the_network_takes_addresses_but_no_strange_name():
    assert Guard(None, "0.0.0.0")._is_own("192.0.2.1:80") and not Guard(None, "127.0.0.1")._is_own("192.0.2.1:80")
    assert not Guard(None, "0.0.0.0")._is_own("site.example")


def test_only_the_pages_files_are_served_and_nothing_is_written(served):
    assert served.request("/main.js")[1]["Content-Type"].startswith("text/javascript")
    assert served.request("/../app.py")[0] == 404
    assert {served.request("/api/info", method)[0] for method in ("PUT", "DELETE", "PATCH")} == {405}


def test_twenty_clients_get_the_answers_of_one(served):
    strings = ["の", "徳川家康", "ぴよぴよ商店", "京都の寺", "は江戸"]
    expected = [served.ask("lookup", q=string) for string in strings]
    with ThreadPoolExecutor(20) as clients:
        assert list(clients.map(lambda string: served.ask("lookup", q=string), strings * 12)) == expected * 12


def test_no_request_waits_for_the_compiler(serve, sample_index, tmp_path):
    with (tmp_path / "imports").open("w") as log:
        served = serve("-i", sample_index.path, python=["-X", "importtime"], stderr=log)
        for _ in range(2):
            served.ask("annotate", text="徳川家康は江戸に幕府を開いた。" * 600)
        for call in ("lookup", "completions", "terms", "expand", "map"):
            served.ask(call, q="ぴよぴよ商店", seed="京都")
    imports = (tmp_path / "imports").read_text()
    assert "starlette" in imports and "numba" not in imports


def test_it_opens_the_files_that_are_there(serve, sample_index, verb_store, tmp_path):
    def opened(*arguments):
        info = serve(*arguments, cwd=tmp_path).ask("info")
        return bool(info["index"]), info["verbs"]

    shutil.copy(verb_store, tmp_path / "verbs.h5")
    assert opened() == (False, True)
    shutil.copy(sample_index.path, tmp_path / "substrindex.h5")
    assert opened() == (True, True)
    assert opened("-i", "verbs.h5") == (False, True)


def test_the_command_fails_in_one_line(run, sample_index):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        busy = run("serve", "-i", sample_index.path, "--port", taken.getsockname()[1])
    hidden = "import sys; sys.modules['uvicorn'] = None; from substrindex_cli.main import main; main()"
    bare = subprocess.run([sys.executable, "-c", hidden, "serve"], capture_output=True, text=True, check=False)
    for result, words in (
        (busy, "another --port"),
        (run("serve"), "substrindex build"),
        (bare, "explorer extra"),
    ):
        assert result.returncode == 1 and words in result.stderr and result.stderr.count("\n") == 1


def test_a_busy_usual_port_gives_way(monkeypatch):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        monkeypatch.setattr(server, "USUAL_PORT", taken.getsockname()[1])
        with server.listen("127.0.0.1", None) as listener:
            assert listener.getsockname()[1] != server.USUAL_PORT


def test_ctrl_c_stops_it_quietly(serve, verb_store):
    served = serve("-i", verb_store, stderr=subprocess.PIPE)
    served.ask("info")
    served.process.send_signal(signal.SIGINT)
    assert "Traceback" not in served.process.stderr.read()
    assert served.process.wait() == 0
