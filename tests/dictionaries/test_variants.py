import csv
import io
import random
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest

import substrindex
from substrindex.errors import OptionError
from substrindex.exports.synonyms import synonym_file, variant_groups
from substrindex.query.dictionaries.candidates import candidates_named
from substrindex.query.dictionaries.company import company_cosines, company_of, nearest_by_company
from substrindex.query.dictionaries.meetings import meeting_rates
from substrindex.query.dictionaries.spellings import relation, shape_of, spelling_of
from substrindex.query.dictionaries.vocabulary import vocabulary_of

PLANTED = {
    ("コンピュータ", "コンピューター"): "long-mark",
    ("戦い", "たたかい"): "kana-for-kanji",
}


@pytest.fixture(scope="module")
def respelled(sample_index, tmp_path_factory):
    """The sample, with some words written another way in two sentences out of five."""
    chance, texts = random.Random(0), []
    for number in range(sample_index.info().documents):
        sentences = sample_index.document(number).text.replace("コンピューター", "コンピュータ").split("。")
        for at in (at for at in range(len(sentences)) if chance.random() < 0.4):
            for usual, variant in PLANTED:
                sentences[at] = sentences[at].replace(usual, variant)
        texts.append("。".join(sentences))
    return substrindex.build(texts, tmp_path_factory.mktemp("variants") / "respelled.h5")


@pytest.mark.parametrize(
    ("one", "other", "expected"),
    [
        ("YouTube", "youtube", "case"), ("cabinet", "Cabinet", "capital"), ("Netflix", "netflix", "name"),
        ("Wi-Fi", "wifi", "spacing"), ("톰 크루즈", "톰크루즈", "spacing"), ("Kyoto", "Kyōto", "accent"),
        ("りんご", "リンゴ", "kana"), ("1ヶ月", "1か月", "kana"), ("サーバ", "サーバー", "long-mark"),
        ("バイオリン", "ヴァイオリン", "long-mark"), ("ウイスキー", "ウィスキー", "long-mark"),
        ("1人", "一人", "numeral"),
        ("申し込み", "申込み", "okurigana"), ("祭り", "祭", "ending"), ("食べ", "食べる", "inflection"),
        ("美味しい", "おいしい", "reading"), ("渋谷", "澁谷", "kanji"), ("메시지", "메세지", "typo"),
        ("receive", "recieve", "typo"), ("スマホ", "スマートフォン", "contraction"), ("Google", "グーグル", "latin"),
        ("1.5kg", "15kg", "number"), ("息子", "むすめ", "reading"), ("猫", "犬", "none"),
    ],
)  # fmt: skip
def test_how_two_strings_differ(one, other, expected):
    assert relation(spelling_of(one), spelling_of(other)) == expected


def test_planted_spellings_come_first_and_fellows_do_not(respelled):
    before = Path(respelled.path).read_bytes()
    found = respelled.variants(None)
    first = {frozenset((pair.string, pair.variant)): pair.kind for pair in found[:30]}
    assert {pair: first.get(frozenset(pair)) for pair in PLANTED} == PLANTED
    assert not {frozenset(pair) for pair in (("水星", "金星"), ("酸素", "水素"), ("東軍", "西軍"))} & set(first)
    assert [pair.score for pair in found] == sorted((pair.score for pair in found), reverse=True)
    for pair in found[:50]:
        usual, variant = respelled.counts([pair.string, pair.variant])
        assert pair.count == usual - variant * pair.variant.count(pair.string)
        assert pair.variant_count == variant - usual * pair.string.count(pair.variant)
        assert pair.variant in pair.example and pair.count >= pair.variant_count
    assert respelled.variants(5) == found[:5] and Path(respelled.path).read_bytes() == before


def test_an_open_index_gathers_the_evidence_once_and_ranks_as_a_fresh_one(respelled, monkeypatch):
    expected = substrindex.open(respelled.path).variants(None)
    respelled.variants(decisions=dict.fromkeys(PLANTED, False))
    monkeypatch.setattr("substrindex.query.dictionaries.variants.vocabulary_of", None)
    assert respelled.variants(None) == expected


def test_no_thread_interprets_the_evidence_even_in_a_server(sample_index):
    script = """
import sys, substrindex
from substrindex.query.dictionaries.variants import evidence_of
from substrindex.runtime import kernels

view = substrindex.open(sys.argv[1]).stored_view()
kernels.keep_interpreting()
kernels.for_interpreter = None
assert evidence_of(view)
"""
    subprocess.run([sys.executable, "-c", script, sample_index.path], check=True, timeout=200)


def test_kinds_and_counts_narrow_the_list(respelled):
    assert {pair.kind for pair in respelled.variants(kind=["kana", "long-mark"])} == {"kana", "long-mark"}
    assert min(pair.variant_count for pair in respelled.variants(min_count=5)) >= 5
    with pytest.raises(OptionError, match="choose from"):
        respelled.variants(kind="spelling")


def test_a_decided_pair_never_returns_and_moves_its_kind(respelled):
    def scores(decisions):
        found = respelled.variants(None, kind="kana-for-kanji", decisions=decisions)
        return {(pair.string, pair.variant): pair.score for pair in found}

    best, second, *_ = before = scores({})
    for accepted, sign in ((True, 1), (False, -1)):
        after = scores({second[::-1]: accepted})
        assert second not in after and sign * (after[best] - before[best]) > 0


@pytest.mark.parametrize("texts", [["ああああ"], ["1 2 1 2"], ["ab"], ["ab cd", "cd ab"], ["猫と 犬。猫と 犬。"]])
@pytest.mark.parametrize("unit", ["char", "word"])
def test_a_tiny_corpus_has_no_likely_pair(tmp_path, texts, unit):
    index = substrindex.build([" ".join(texts * 2)], tmp_path / "tiny.h5", unit=unit)
    assert [pair for pair in index.variants() if pair.score > 0.5] == []


def test_the_nearest_by_company_are_those_of_a_dense_product(sample_index):
    text = sample_index.stored_view().text
    vocabulary = vocabulary_of(text)
    company, size = company_of(text, vocabulary.found.select(slice(300))), 300
    bounds, columns, values = company.by_string
    places = np.unique(columns, return_inverse=True)[1]
    dense = np.zeros((size, places.max() + 1))
    dense[np.repeat(np.arange(size), np.diff(bounds)), places] = values
    products = dense @ dense.T
    ones, others = np.triu_indices(size, 1)
    assert np.allclose(company_cosines(company, ones, others), products[ones, others], atol=1e-5)
    np.fill_diagonal(products, 0)
    shapes = np.array([shape_of(spelling_of(string)) for string in vocabulary.strings[:size]], np.int32)
    assert np.allclose(nearest_by_company(company, shapes, 5)[0].cosines, -np.sort(-products)[:, :5], atol=1e-5)


def test_meetings_are_counted_by_what_lies_between(tmp_path):
    lines = ["国際連合(国連)の会", "国連と国際連合", "国連。国際連合", "国連", "国際連合の国際連合", "国連の話"]
    text = substrindex.build(lines, tmp_path / "a.h5").stored_view().text
    found = candidates_named(text, ["国連", "国際連合", "連合"])
    rates = meeting_rates(text, found, np.array([0, 2]), np.array([1, 1]))
    counts = {name: (rate**2 * 7).round().tolist() for name, rate in rates.items()}
    assert counts == {"inside": [0, 5], "bracketed": [1, 0], "beside": [1, 0]}


def test_chains_are_joined_unless_that_joins_a_rejected_pair():
    pairs = [("はやい", "速い"), ("早い", "はやい")]
    assert variant_groups(pairs) == [["早い", "はやい", "速い"]]
    assert variant_groups(pairs, [("速い", "早い")]) == [["はやい", "速い"], ["早い", "はやい"]]


def test_solrs_own_marks_are_escaped(sample_index):
    file = synonym_file(sample_index, [("#tag", "a,b"), ("x=>y", r"c\d"), ("a\nb", "ab")], "solr")
    assert file.lines == [r"\#tag, a\,b", r"x\=>y, c\\d"] and list(file.left_out.values()) == [["a\nb"]]


def test_the_command_writes_the_accepted_pairs(run, respelled, tmp_path):
    shown = run("variants", "-i", respelled.path, "-n", 2, "--csv").stdout
    header, first, second = csv.reader(io.StringIO(shown))
    assert header[-1] == "decision"
    marked = f"string,variant,decision\n{first[0]},{first[1]},○\n{second[0]},{second[1]},×\n"
    (tmp_path / "pairs.csv").write_text(marked, encoding="utf-8")
    written = run("variants", "-i", respelled.path, "--decisions", "pairs.csv", "--to", "solr").stdout
    assert written == f"{first[0]}, {first[1]}\n"
