"""A string of which a view knows nothing gets no vector, cluster or neighbors."""

import numpy as np
import pytest
from texts import JAPANESE

import substrindex
from substrindex.corpus.readers.sample import sample_files


def assert_unknown(index, string):
    answer = index.query(string)
    assert (answer.origin, answer.cluster) == ("unknown", len(index.clusters()))
    assert answer.neighbors == answer.members == []
    assert index.origins([string]) == ["unknown"]
    assert not index.vectors([string]).any()


@pytest.mark.parametrize("paper", [True, False])
@pytest.mark.parametrize("view", ["sentence", "document"])
def test_a_string_that_occurs_only_where_the_fit_never_looked(tmp_path, view, paper):
    index = substrindex.build([*JAPANESE, "ЖЩЮ"], tmp_path / "i.h5", view=view, paper=paper, min_count=2)
    assert index.count("ЖЩЮ") == 1
    assert_unknown(index, "ЖЩЮ")
    assert_unknown(index, "ЮЖ")  # Composed of such strings.


def test_a_group_that_is_added_with_new_contexts_alone(tmp_path):
    substrindex.build(JAPANESE, tmp_path / "i.h5", view="document", paper=True, min_count=2)
    index = substrindex.add(["ЖЩЮЯЖЩЮ"], tmp_path / "i.h5")
    assert index.lookup("ЖЩЮ").group is not None
    assert_unknown(index, "ЖЩЮ")


def test_groups_outside_the_fitted_sample_are_in_no_cluster(tmp_path, monkeypatch):
    monkeypatch.setattr("substrindex.builder.decomposition._SAMPLE", 20)
    texts = [sentence for document in substrindex.read(*sample_files()) for sentence in document.text.split("。")]
    index = substrindex.build(texts, tmp_path / "i.h5", view="document", paper=True, min_count=2, clusters=5)
    view = index.stored_view()
    has_vector = view.stored_vectors(np.arange(len(view.labels))).any(axis=1)
    assert 0 < has_vector.sum() < len(has_vector)
    assert np.array_equal(has_vector, view.labels < 5)
    assert sum(cluster.groups for cluster in index.clusters()) == has_vector.sum()
    assert len(index.terms(5)) == 5
    assert_unknown(index, view.text.representative(int(has_vector.argmin())))
