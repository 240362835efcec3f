"""A word is described by the places where it is one."""

import random

import pytest

import substrindex


@pytest.fixture(scope="module")
def index(tmp_path_factory):
    pick = random.Random(0).choice
    drinks = ["冷たい{}を飲んだ。", "店で{}を注文する。", "この{}は甘い。", "朝は{}を飲む。"]
    pages = ["送られた{}を開いた。", "画面の{}を押す。", "古い{}が切れている。"]
    texts = [
        pick(drinks).format(pick(["ドリンク", "ドリンク", "紅茶", "牛乳"])) + pick("あいうえお") for _ in range(600)
    ]
    texts += [pick(pages).format(pick(["リンク", "タブ", "動画"])) + pick("あいうえお") for _ in range(90)]
    return substrindex.build(texts, tmp_path_factory.mktemp("own") / "own.h5")


def test_its_vector(index):
    assert index.count("リンク") > 8 * (index.count("リンク") - index.count("ドリンク"))
    assert index.similarity("リンク", "タブ") > index.similarity("リンク", "紅茶") + 0.3


def test_its_features(index):
    features = index.features("リンク")
    assert {feature.occurrences for feature in features} == {index.count("リンク") - index.count("ドリンク")}
    assert not any("飲" in feature.text for feature in features)


@pytest.mark.parametrize("view", ["blend", "adjacent"])
@pytest.mark.parametrize("string", ["データ", "将軍", "僧", "川家", "の"])
def test_a_feature_stands_where_it_says(sample_index, string, view):
    features = sample_index.features(string, view=view)
    assert features
    for feature in features:
        joined = {"left": feature.text + string, "right": string + feature.text}.get(feature.context, string)
        assert 0 < feature.count <= min(feature.occurrences, sample_index.count(joined))


def test_text_with_no_words_has_symbols_for_features(tmp_path):
    pick = random.Random(0).choice
    texts = ["".join(pick(["A", "C", "G", "T", "TGATTACAC"]) for _ in range(200)) for _ in range(20)]
    features = substrindex.build(texts, tmp_path / "dna.h5").features("GATTACA")
    assert {(feature.context, feature.text) for feature in features[:2]} == {("left", "T"), ("right", "C")}
