import pickle
import shutil
from collections import Counter

import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.base import clone
from sklearn.compose import ColumnTransformer
from sklearn.exceptions import NotFittedError
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import substrindex
from substrindex import ClassVectorizer
from substrindex.corpus.readers.sample import sample_files

PIECES = ["徳川", "家康", "は", "。", "\n", " ", "\u3099", "ｶ", "ﾞ", "㍿", "￣", "2", ".", "ー", "𓀀", "\0"]
TEXTS = ["徳川家康は江戸に幕府を開いた。", "", "𓀀", "㍿の\n仏教と仏教"]


@given(texts=st.lists(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), max_size=6))
def test_one_pass_over_many_texts_answers_as_a_pass_over_each(sample_index, texts):
    together = list(sample_index.annotate_many(texts, clusters=7))
    assert together == [sample_index.annotate(text, clusters=7) for text in texts]


def test_each_column_counts_the_phrases_of_the_class_that_it_names(sample_index):
    vectorizer = ClassVectorizer(sample_index, clusters=(4, 16))
    matrix, names = vectorizer.fit_transform(TEXTS), vectorizer.get_feature_names_out()
    assert matrix.shape == (4, len(names)) == (4, 2 * (5 + 17))
    for row, text in zip(matrix, TEXTS, strict=True):
        expected = Counter(
            f"{view}/{size}/{phrase.cluster}"
            for view in sample_index.views
            for size in (4, 16)
            for phrase in sample_index.annotate(text, view=view, clusters=size)
        )
        assert dict(zip(names[row.indices], row.data, strict=True)) == expected


def test_rows_stay_in_order_across_blocks(sample_index, monkeypatch):
    vectorizer = ClassVectorizer(sample_index).fit()
    whole = vectorizer.transform(TEXTS * 3).toarray()
    monkeypatch.setattr("substrindex.query.text.segmentation._CHARACTERS_AT_ONCE", 5)
    np.testing.assert_array_equal(vectorizer.transform(iter(TEXTS * 3)).toarray(), whole)
    assert vectorizer.transform([]).shape == (0, whole.shape[1])


@pytest.mark.parametrize("as_path", [False, True])
def test_it_survives_clone_and_pickle_in_a_column_transformer(sample_index, as_path):
    vectorizer = ClassVectorizer(str(sample_index.path) if as_path else sample_index, view="adjacent", clusters=8)
    table = pd.DataFrame({"text": TEXTS})
    fitted = clone(ColumnTransformer([("classes", vectorizer, "text")], sparse_threshold=0)).fit(table)
    restored = pickle.loads(pickle.dumps(fitted))
    np.testing.assert_array_equal(restored.transform(table), vectorizer.fit_transform(TEXTS).toarray())
    assert restored.get_feature_names_out()[0] == "classes__adjacent/8/0"


def test_a_pipeline_tells_subjects_apart_in_worker_processes(sample_index):
    texts, labels = [], []
    for path in sample_files():
        if path.stem in ("buddhism", "science"):
            sentences = [each for document in substrindex.read(path) for each in document.text.split("。")][:100]
            texts, labels = texts + sentences, labels + [path.stem] * len(sentences)
    pipeline = make_pipeline(ClassVectorizer(sample_index), LogisticRegression())
    scores = cross_val_score(pipeline, texts, labels, cv=2, n_jobs=2, scoring="balanced_accuracy")
    np.testing.assert_allclose(scores, cross_val_score(pipeline, texts, labels, cv=2, scoring="balanced_accuracy"))
    assert scores.mean() > 0.7


def test_a_replaced_index_is_refused_and_a_moved_one_is_not(sample_index, tmp_path):
    path = shutil.copy(sample_index.path, tmp_path / "index.h5")
    vectorizer = ClassVectorizer(path).fit(TEXTS)
    before = vectorizer.transform(TEXTS)
    substrindex.build(["the cat sat on the mat. the dog sat on the log."] * 3, path)
    for fitted in (vectorizer, pickle.loads(pickle.dumps(vectorizer))):
        with pytest.raises(substrindex.StoreError, match="fitted on"):
            fitted.transform(TEXTS)
    assert (vectorizer.set_params(index=sample_index.path).transform(TEXTS) != before).nnz == 0


def test_misuse_is_refused(sample_index, tmp_path):
    with pytest.raises(NotFittedError):
        ClassVectorizer(sample_index).transform(TEXTS)
    for texts in ("one text", ["a", None], pd.DataFrame({"text": TEXTS})):
        with pytest.raises(substrindex.OptionError):
            ClassVectorizer(sample_index).fit_transform(texts)
    for options in ({"clusters": 0}, {"clusters": ()}, {"view": "none"}, {"index": 3}, {"index": tmp_path / "absent"}):
        with pytest.raises(substrindex.SubstrindexError):
            ClassVectorizer(sample_index).set_params(**options).fit()


@pytest.mark.parametrize("given", [str, substrindex.open])
def test_a_fitted_vectorizer_and_its_pickles_outlive_additions(sample_index, tmp_path, given):
    path, texts = shutil.copy(sample_index.path, tmp_path / "index.h5"), ["徳川家康"]
    fitted = substrindex.ClassVectorizer(given(path)).fit()
    before, pickled = fitted.transform(texts), pickle.dumps(fitted)
    for text in ("新しい文書。", "別の文書。"):
        assert substrindex.add([text], path).classes_id == sample_index.classes_id
    unaware = pickle.loads(pickled)
    del unaware.classes_id_  # As version 0.1.0 saved them.
    for vectorizer in (fitted, pickle.loads(pickled), unaware):
        assert (vectorizer.transform(texts) != before).nnz == 0
    substrindex.build(["猫と猫と犬と犬"], path)
    with pytest.raises(substrindex.StoreError, match="fit again"):
        pickle.loads(pickled).transform(texts)
