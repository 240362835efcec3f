import csv
import io
import json
import shutil
import subprocess
import sys

import pytest

from substrindex import verbs

LEXICON = verbs.sample_path("lexicon")


@pytest.fixture
def run(tmp_path, sample_store):
    """Runs a command in a folder whose verbs.h5 is the sample."""
    shutil.copy(sample_store, tmp_path / "verbs.h5")

    def run(*arguments, stdin="", python=()):
        command = [sys.executable, *python, "-m", "substrindex_cli", "verbs", *map(str, arguments)]
        return subprocess.run(command, cwd=tmp_path, input=stdin, capture_output=True, encoding="utf-8")

    return run


def records(result):
    assert result.returncode == 0, result.stderr
    return [json.loads(line) for line in result.stdout.splitlines()]


def test_a_build_without_o_replaces_only_the_sample(run, tmp_path):
    assert records(run("build", verbs.sample_path(), "--paper", "--json"))[0]["clusters"] > 10
    before = (tmp_path / "verbs.h5").read_bytes()
    refused = run("build", verbs.sample_path())
    assert refused.returncode == 1 and "-o verbs.h5" in refused.stderr and len(refused.stderr.splitlines()) == 1
    assert (tmp_path / "verbs.h5").read_bytes() == before


def test_a_build_never_replaces_its_inputs(run, tmp_path):
    shutil.copy(LEXICON, tmp_path / "lexicon.tsv")
    assert run("build", "--lexicon", "lexicon.tsv", "-o", "lexicon.tsv").returncode == 1
    assert (tmp_path / "lexicon.tsv").read_bytes() == LEXICON.read_bytes()


def test_a_query_loads_no_heavy_library(run):
    result = run("query", "進行する", python=["-X", "importtime"])
    loaded = {line.rpartition("|")[2].strip() for line in result.stderr.splitlines()}
    assert "はかどる" in result.stdout
    assert "numpy" in loaded and loaded.isdisjoint({"numba", "scipy", "sklearn"})


def test_queries_from_stdin_stay_text(run):
    answers = records(run("query", "-", "--json", stdin="進行する\n計画が\n\n"))
    assert [answer["kind"] for answer in answers] == ["verb", "noun", "unknown"]
    assert run("query", "[bold]\x1b[31m").stdout.startswith("[bold]\\x1b[31m\n")


def test_export_and_evaluate_agree(run):
    clusters = records(run("export", "--method", "plsi", "--size", 3))
    rows = list(csv.DictReader(io.StringIO(run("export", "--method", "plsi", "--size", 3, "--csv").stdout)))
    assert [row["verbs"].split() for row in rows] == [cluster["verbs"] for cluster in clusters]
    (score,) = records(run("evaluate", "--lexicon", LEXICON, "--method", "plsi", "--size", 3, "--json"))
    assert (score["clusters"], score["mean_size"]) == (len(clusters), 3)
    assert "--method plsi" in run("export", "--size", 3).stderr


def test_suggest(run):
    found = records(run("suggest", "--lexicon", LEXICON, "--kind", "spelling", "--json"))
    assert {each["verb"]: each["spelling_of"] for each in found} == {"たすける": "助ける", "かける": "掛ける"}
    assert "状態 > 感情 > 怒る" in run("suggest", "立腹する", "--lexicon", LEXICON).stdout


@pytest.mark.parametrize("flags", [(), ("--csv",)])
def test_an_extracted_table_is_safe_in_a_spreadsheet_and_reads_back(run, written, flags):
    parse = '* 0 1D 0/1\n=1+"1"\t名詞,一般,*,*\nを\t助詞,格助詞,*,*\n* 1 -1D 0/0\n解く\t動詞,自立,*,*\nEOS\n'
    table = run("extract", "-", *flags, stdin=parse).stdout
    assert "'=1+" in table
    assert list(verbs.read_table(written(table))) == [("解く", "を", '=1+"1"', 1, ('=1+"1"を解く',))]
