"""What the explorer asks of the library: side counts, completions and the map."""

from collections import Counter

import numpy as np
import pytest
from scipy.spatial.distance import pdist
from sklearn.manifold import trustworthiness

import substrindex
from substrindex.arrays import unit_rows
from substrindex.query.strings.cluster_map import map_places


@pytest.fixture(scope="module")
def letters(tmp_path_factory):
    random = np.random.default_rng(0)
    texts = ["".join(random.choice(list("abc猫"), size, p=[0.7, 0.2, 0.09, 0.01])) for size in range(1, 150)]
    return texts, substrindex.build(texts, tmp_path_factory.mktemp("letters") / "letters.h5")


@pytest.mark.parametrize("string", ["a", "aa", "ab", "猫", "cabba", "猫猫猫", "z", ""])
@pytest.mark.parametrize("reads", [1e-9, 1e9], ids=["bisected", "read"])
def test_sides_equal_a_scan_of_the_text(letters, string, reads, monkeypatch):
    monkeypatch.setattr("substrindex.query.strings.sides._READS_A_BISECTION", reads)
    texts, index = letters
    found = [(text, at) for text in texts for at in range(len(text)) if string and text.startswith(string, at)]
    left = Counter(text[:at][-1:] for text, at in found)
    right = Counter(text[at + len(string) :][:1] for text, at in found)
    sides, two = index.sides(string), index.sides(string, 2)
    assert (dict(sides.left.symbols), dict(sides.right.symbols)) == (left, right)
    assert [count for _, count in two.right.symbols] == [count for _, count in right.most_common(2)]
    assert (two.left.distinct, two.right.distinct) == (len(left), len(right))


@pytest.mark.parametrize("prefix", ["徳川", "の", "徳川家康は", "1"])
def test_completions_go_on_from_the_prefix_with_true_counts(sample_index, prefix):
    completions = sample_index.completions(prefix, 6)
    assert 0 < len(dict(completions)) == len(completions) <= 6
    for string, count in completions:
        assert string.startswith(prefix) and string != prefix
        assert count == sample_index.count(string) > 0


def test_completions_are_whole_phrases_and_normalised(sample_index):
    assert "徳川家康" in dict(sample_index.completions("徳川"))
    assert sample_index.completions("１６") == sample_index.completions("16") != []
    assert sample_index.completions("") == sample_index.completions("☃") == sample_index.completions("の", 0) == []
    with pytest.raises(substrindex.OptionError, match="k is -1"):
        sample_index.completions("の", -1)


def test_a_word_index_finishes_half_a_word_and_offers_the_next(markup_index):
    assert markup_index.completions("in i") == [("in it.", 30)]
    assert ("in it.", 30) in markup_index.completions("in ")
    assert markup_index.sides("in").right.symbols == [("it.", 30)]


@pytest.mark.parametrize("size", [120, 1500])
def test_the_map_keeps_planted_families_together(size):
    random = np.random.default_rng(0)
    families = np.arange(size) % 12
    rows = random.normal(size=(12, 30))[families] + 0.4 * random.normal(size=(size, 30))
    places = map_places(unit_rows(rows.astype(np.float32)))
    centres = np.array([places[families == family].mean(axis=0) for family in range(12)])
    assert (np.linalg.norm(places[:, None] - centres, axis=2).argmin(axis=1) == families).mean() > 0.99


def test_the_map_of_an_index_is_faithful_and_repeatable(sample_index):
    places = sample_index.cluster_map(view="adjacent")
    assert trustworthiness(sample_index.stored_view("adjacent").centroids, places, n_neighbors=10) > 0.88
    assert np.array_equal(places, sample_index.cluster_map(view="adjacent"))


@pytest.mark.parametrize("size", [1, 2, 3, 4, 5, 50])
@pytest.mark.parametrize("rank", [1, 8])
def test_few_or_equal_centroids_stay_in_the_square(size, rank):
    varied = unit_rows(np.random.default_rng(0).normal(size=(size, rank)).astype(np.float32))
    for centroids in (varied, varied[:1].repeat(size, axis=0), 0 * varied):
        places = map_places(centroids)
        assert places.shape == (size, 2)
        assert ((places >= 0) & (places <= 1)).all()
    assert rank == 1 or pdist(map_places(varied)).min(initial=1) > 0
