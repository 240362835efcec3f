import os
from importlib.metadata import version

import pytest
from texts import assert_refused, records

from substrindex import verbs

HUGE = "9" * 30


def test_version(run):
    assert run("--version").stdout == f"substrindex {version('substrindex')}\n"


def test_a_huge_number_means_all(sample_index):
    huge, index = int(HUGE), sample_index
    calls = [
        lambda k: index.query("火星", k),
        lambda k: index.neighbors("火星", k, raw=True),
        lambda k: index.neighbors("火星", k, among=["木星"]),
        lambda k: index.expand(["火星"], k),
        lambda k: index.concordance("火星", k, width=k),
        lambda k: index.members(0, k),
        lambda k: index.sides("火星", k),
        lambda k: index.completions("火", k),
        lambda k: index.terms(k, min_count=50),
        lambda k: index.terms(min_count=k, min_length=k),
        lambda k: index.class_features("火星", clusters=k),
        index.clusters,
    ]
    for call in calls:
        assert call(huge) == call(10**6)


@pytest.mark.parametrize("closed", [0, 1])
def test_a_closed_stream_gets_one_line(run, sample_index, closed):
    result = run("query", "火星", "-", "-i", sample_index.path, preexec_fn=lambda: os.close(closed))
    assert (result.returncode, len(result.stderr.splitlines())) == (1, 1)


def test_notes_do_not_reach_stdout_when_stderr_is_closed(run):
    result = run("info", preexec_fn=lambda: os.close(2))
    assert (result.returncode, result.stdout) == (1, "")


def test_a_second_value_does_not_hide_the_first(run):
    assert_refused(run("export", "--vocabulary", "a", "--vocabulary", "b"), "--vocabulary", "2 times")
    assert_refused(run("query", "x", "--view", "a", "--view", "b"), "--view", "2 times")
    assert_refused(run("verbs", "export", "-i", "a", "--input", "b"), "--input", "2 times")


def test_every_lexicon_counts(run, tmp_path):
    verbs.build(path=tmp_path / "verbs.h5", runs=1, rounds=1)
    header, *rows = verbs.sample_path("lexicon").read_text("utf-8").splitlines()
    for name, half in (("a.tsv", rows[:30]), ("b.tsv", rows[30:])):
        (tmp_path / name).write_text("\n".join([header, *half]), "utf-8")
    suggest = "verbs", "suggest", "--json", "--first", HUGE, "--per-verb", HUGE, "--lexicon"
    assert records(run(*suggest, "a.tsv", "--lexicon", "b.tsv")) == records(run(*suggest, verbs.sample_path("lexicon")))
    assert records(run("verbs", "export", "--first", HUGE))
