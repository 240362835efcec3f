"""Tables and decisions files, as the API gives them."""

import csv
import io
import json
from urllib.parse import urlencode

import pytest

from substrindex import verbs
from substrindex.explorer.parameters import Parameters
from substrindex.explorer.verbs_api import VerbsApi

AWKWARD = ["=1+1", "007", "3-4", "'a", 'a,"b"', "a\nb", "+81", "NA", "𠮷", "1"]


def upload(served, call, content, **values):
    headers = {"Content-Type": "application/octet-stream"}
    status, _, body = served.request(f"/api/{call}?{urlencode(values)}", "POST", content, headers)
    return status, body


def whole(served, call, **values):
    status, _, body = served.request(f"/api/{call}?{urlencode(values | {'format': 'csv'}, doseq=True)}")
    assert status == 200 and body.startswith(b"\xef\xbb\xbf")
    return list(csv.DictReader(io.StringIO(body.decode("utf-8-sig"), newline="")))


@pytest.mark.parametrize(
    ("call", "field", "values"),
    [
        ("terms", "terms", {"min_length": 3}),
        ("cluster", "members", {"cluster": 3, "raw": 1}),
        ("concordance", "concordance", {"q": "の"}),
        ("concordance", "concordance", {"pattern": "{江戸|京都}の*", "sort": "left"}),
        ("search", "hits", {"pattern": "*の*"}),
        ("collocations", "collocations", {"q": "の"}),
        ("side", "symbols", {"q": "の", "side": "left"}),
        ("neighbors", "neighbors", {"q": "京都"}),
        ("expand", "proposals", {"seed": "京都"}),
        ("annotate", "phrases", {"text": "徳川家康は、江戸に幕府を開いた。"}),
        ("verb_clusters", "clusters", {}),
        ("verb_grid", "cells", {"cluster": 0}),
        ("verb_partners", "partners", {"q": "進行する"}),
        ("verb_proposals", "proposals", {}),
    ],
)
def test_a_table_comes_in_pages_and_whole(served, call, field, values):
    total = served.ask(call, format="count", **values)["total"]
    assert len(whole(served, call, **values)) == total > 2
    first, second, both = (served.ask(call, start=at, limit=size, **values) for at, size in ((0, 1), (1, 1), (0, 2)))
    assert first[field] + second[field] == both[field] and both["more"]
    last = served.ask(call, start=total - 1, limit=5, **values)
    assert (len(last[field]), last["total"], last["more"]) == (1, total, False)
    assert served.ask(call, start=10**30, **values)[field] == []


def test_a_concordance_in_pages_has_each_line_once(served, sample_index):
    count = sample_index.count("江戸")
    pages = [served.ask("concordance", q="江戸", start=start, limit=37)["concordance"] for start in range(0, count, 37)]
    places = sorted((line["document"], line["offset"]) for page in pages for line in page)
    assert count > 60 and places == [(line.document, line.offset) for line in sample_index.concordance("江戸", None)]


def test_downloads_are_the_files_that_the_commands_write(served, run, sample_index, verb_store, lexicon):
    for call, values, command in (
        ("terms", {"min_length": 4}, ["terms", "-n", 0, "--min-length", 4, "-i", sample_index.path]),
        ("variants", {"min_count": 3}, ["variants", "-n", 0, "--min-count", 3, "-i", sample_index.path]),
        ("expand", {"seed": "京都"}, ["expand", "京都", "-n", 20, "-i", sample_index.path]),
        ("search", {"pattern": "江戸*の*"}, ["search", "江戸*の*", "-n", 0, "-i", sample_index.path]),
        ("collocations", {"q": "江戸"}, ["collocations", "江戸", "-n", 0, "-i", sample_index.path]),
        ("verb_proposals", {}, ["verbs", "suggest", "--lexicon", lexicon, "-i", verb_store]),
        ("verb_clusters", {}, ["verbs", "export", "-i", verb_store]),
    ):
        written = csv.DictReader(io.StringIO(run(*command, "--csv").stdout.removeprefix("\ufeff")))
        expected = [{name: cell for name, cell in row.items() if name != "decision"} for row in written]
        assert whole(served, call, **values) == expected != []


def test_a_concordance_downloads_as_the_command_writes_it(serve, run, shop_index):
    written = run("concordance", "배송", "--sort", "left", "--where", "rating>3", "--csv", "-i", shop_index.path).stdout
    rows = whole(serve("-i", shop_index.path), "concordance", q="배송", sort="left", where="rating>3", width=14)
    assert rows == list(csv.DictReader(io.StringIO(written.removeprefix("\ufeff")))) != []


def test_decisions_stay_text_in_a_spreadsheet_and_come_back_as_they_were(served):
    rows = [{"string": each, "similarity": -0.5, "count": 7, "decision": "yn"[len(each) % 2]} for each in AWKWARD]
    _, content = upload(served, "decisions_file", json.dumps(rows), review="seeds")
    assert content.decode().startswith("\ufeffstring,similarity,count,decision\r\n'=1+1,-0.5,7,y\r\n'007,")
    assert json.loads(upload(served, "decisions", content, review="seeds", name="a.csv")[1])["decisions"] == rows


def test_marks_are_read_as_people_type_them(served):
    content = "My review\nString;Decision;note\n京都;○;a city\n奈良;;\nの;×;\n".encode()
    rows = json.loads(upload(served, "decisions", content, review="terms", name="a.csv")[1])["decisions"]
    assert [(row["string"], row["decision"]) for row in rows] == [("京都", "y"), ("の", "n")]


@pytest.mark.parametrize(
    ("content", "words"),
    [
        (b"", "a.csv"),
        ("string,count\n京都,3\n".encode(), "decision"),
        ("verb,class,decision\n進む,変化,y\n".encode(), "string"),
        ("string,decision\n京都,y\n奈良,perhaps\n".encode(), "line 3"),
        ("string,decision\n京都,y\n".encode("cp932"), "UTF-8"),
    ],
)
def test_a_file_that_is_no_decisions_file_is_refused_by_name(served, content, words):
    status, body = upload(served, "decisions", content, review="terms", name="a.csv")
    assert status == 400 and words in json.loads(body)["error"] and b"a.csv" in body


@pytest.mark.parametrize("body", ["{", "{}", "[1]", '[{"string": "a"}]', '[{"decision": "y"}]'])
def test_a_body_that_holds_no_decisions_is_refused(served, body):
    assert upload(served, "decisions_file", body, review="terms")[0] == 400


def test_a_long_review_still_steers(served, sample_index):
    unlike = [term.string for term in sample_index.terms(600) if term.string != "京都"]
    rows = [{"string": "京都", "decision": "y"}, *({"string": each, "decision": "n"} for each in unlike)]
    proposals = json.loads(upload(served, "expand", json.dumps(rows))[1])["proposals"]
    assert [row["string"] for row in proposals] == [
        each.string for each in sample_index.expand(["京都"], unlike=unlike)
    ]


def test_the_noun_that_was_asked_for_is_in_each_grid(verb_store, monkeypatch):
    monkeypatch.setattr("substrindex.explorer.verbs_api._GRID_NOUNS", 2)
    store = verbs.open(verb_store)
    noun = store.clusters()[0].nouns[-1]
    clusters = VerbsApi(store, None).verb(Parameters(urlencode({"q": noun}).encode()))["clusters"]
    assert clusters[0]["nouns"].index(noun) > 2
    assert all(noun in each["grid"]["nouns"] and len(each["grid"]["nouns"]) == 2 for each in clusters)


def test_verbs_that_share_no_noun_get_a_grid_of_their_own_nouns(verb_store):
    store = verbs.open(verb_store)
    grid = VerbsApi(store, None)._with_grid(verbs.Cluster(0, store.clusters()[0].verbs, [], 1.0))["grid"]
    assert grid["nouns"] and all(map(any, grid["counts"]))
