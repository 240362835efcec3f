import random

import numpy as np
import pytest

import substrindex
from substrindex.corpus.readers.sample import sample_files
from substrindex.query.strings import repeats
from substrindex.query.strings.repeats import Distinct
from substrindex.words.wholeness import WHOLE_TIER

WARLORDS = {
    "豊臣秀吉",
    "織田信長",
    "石田三成",
    "前田利家",
    "伊達政宗",
    "北条氏康",
    "上杉景勝",
    "毛利輝元",
    "徳川秀忠",
    "徳川家光",
    "豊臣秀頼",
}


def strings(neighbors):
    return [neighbor.string for neighbor in neighbors]


def test_the_demo_finds_contemporaries(sample_index):
    assert len(WARLORDS & set(strings(sample_index.neighbors("徳川家康")))) >= 6


@pytest.fixture(scope="module")
def all_views(tmp_path_factory):
    views = ["blend", "adjacent", "sentence", "document"]
    return substrindex.build(sample_files(), tmp_path_factory.mktemp("views") / "all.h5", view=views)


@pytest.mark.parametrize("view", ["blend", "adjacent", "sentence", "document"])
def test_no_view_lists_a_fragment_or_a_particle(all_views, view):
    found = strings(all_views.neighbors("徳川家康", view=view))
    assert len(found) == 10
    assert not {"徳川家康", "川家康", "徳川家康公の"} & set(found)
    assert not [string for string in found if string[0] in "、。のはがを" or string[-1] in "、。のはがを"]


def test_raw_neighbors_are_the_nearest_of_all_groups(sample_index):
    members = [member for each in sample_index.clusters(0) for member in sample_index.members(each.cluster, raw=True)]
    assert len(members) == sample_index.info().groups
    cosines = sample_index.vectors([member.string for member in members]) @ sample_index.vectors(["徳川家康"])[0]
    found = sample_index.neighbors("徳川家康", raw=True, exact=True)
    np.testing.assert_allclose([each.similarity for each in found], np.sort(cosines)[::-1][1:11], atol=1e-5)
    assert any("家康" in string for string in strings(found))


def test_scanning_the_nearest_clusters_finds_what_the_exact_scan_does(sample_index, monkeypatch):
    monkeypatch.setattr("substrindex.query.strings.scan._ROWS_SCANNED", dict.fromkeys(range(3), 1))
    queries = [term.string for term in sample_index.terms(40)]
    pairs = [
        [set(strings(sample_index.neighbors(q, raw=True, exact=exact))) for exact in (False, True)] for q in queries
    ]
    assert np.mean([len(fast & exact) for fast, exact in pairs]) > 9


def test_a_verb_phrase_finds_phrases_with_its_own_particle(sample_index):
    for query, expected in (("を築いた", True), ("築城", False)):
        assert any(string.startswith("を") for string in strings(sample_index.neighbors(query, 30))) == expected


def test_a_vector_finds_its_own_string_first(sample_index):
    first = sample_index.neighbors(3 * sample_index.vectors(["浄土宗"])[0], k=1)[0]
    assert first == ("浄土宗", pytest.approx(1, abs=1e-5))


def test_neighbors_among_a_vocabulary_keep_its_spelling_and_drop_the_unknown(sample_index):
    found = sample_index.neighbors("火星", among=["浄土宗", "火星", "😀", "木星", "ｻｰﾊﾞｰ", "木星"])
    assert strings(found)[0] == "木星"
    assert set(strings(found)) == {"木星", "浄土宗", "ｻｰﾊﾞｰ"}
    assert found[0].similarity == pytest.approx(sample_index.similarity("火星", "木星"), abs=1e-5)


@pytest.mark.parametrize("vector", [np.zeros(3), np.full(64, np.nan), ["a"]])
def test_a_bad_vector_is_refused(sample_index, vector):
    with pytest.raises(substrindex.OptionError, match="finite numbers"):
        sample_index.neighbors(vector)


@pytest.mark.parametrize(
    ("earlier", "phrase", "admitted"),
    [
        ("秀吉", "秀吉の", False),
        ("を築いた", "を築", False),
        ("art", "party", True),
        ("Kyoto", "Kyoto is", False),
        ("1月", "11月", True),
    ],
)
def test_a_loose_phrase_may_not_repeat_an_earlier_one(earlier, phrase, admitted):
    assert Distinct([earlier]).admits(phrase) == admitted


def test_a_word_is_listed_though_it_holds_the_query(sample_index):
    assert "浄土真宗" in strings(sample_index.neighbors("真宗", 30))
    assert "日蓮宗" in strings(sample_index.neighbors("日蓮", 30))


def test_a_cluster_lists_all_its_whole_phrases(sample_index):
    text = sample_index.stored_view().text
    whole = set(np.flatnonzero(text.phrases.tiers() == WHOLE_TIER).tolist())
    assert whole <= {member.group for each in sample_index.clusters(0) for member in sample_index.members(each.cluster)}


def test_features_count_the_contexts(all_views):
    texts = [document.text for document in substrindex.read(*sample_files())]
    features = all_views.features("浄土宗", view="adjacent")
    assert features
    for feature in features:
        together = feature.text + "浄土宗" if feature.context == "left" else "浄土宗" + feature.text
        expected = sum(text.count(together) if feature.text else text.startswith(together) for text in texts)
        assert (feature.count, feature.occurrences) == (expected, all_views.count("浄土宗"))


def test_document_features_are_titles(all_views):
    by_title = {document.title: document.text for document in substrindex.read(*sample_files())}
    features = all_views.features("浄土宗", view="document")
    assert features[0].text == "浄土宗"
    assert [feature.count for feature in features] == [by_title[feature.text].count("浄土宗") for feature in features]


def test_looking_repeats_up_agrees_with_scanning_for_them(monkeypatch):
    chance = random.Random(0)
    phrases = ["".join(chance.choices("祭りサーバab 山川海空の", k=chance.randint(2, 7))) for _ in range(1500)]

    def admitted(few):
        monkeypatch.setattr(repeats, "_FEW", few)
        return list(filter(repeats.Distinct(["祭"]).admits, phrases))

    assert admitted(0) == admitted(64) == admitted(len(phrases))
    assert 100 < len(admitted(0)) < len(phrases)
