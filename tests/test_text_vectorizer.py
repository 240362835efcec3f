import os
import pickle
import re
import shutil
from collections import Counter
from copy import deepcopy
from pathlib import Path

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline
from sklearn.svm import LinearSVC

import substrindex
from substrindex import ClassVectorizer, TextVectorizer
from substrindex.arrays import unit_rows
from substrindex.corpus.readers.sample import sample_files
from substrindex.query.text.pooling import pool

TEXTS = ["徳川家康は江戸に幕府を開いた。", "", "𓀀", "鳳凰寺の仏教と仏教", "Kyoto kyoto", "\u3099"]


@pytest.fixture(scope="module")
def model_path(sample_index, tmp_path_factory):
    substrindex.export(sample_index, path := tmp_path_factory.mktemp("model") / "model.h5", to="model")
    return path


def dense(vectorizer):
    return vectorizer.transform(TEXTS).toarray()


def test_the_ngrams_are_the_tf_idf_of_scikit_learn(model_path):
    vectorizer = TextVectorizer(model_path).fit(TEXTS[:1] + TEXTS[3:])
    reference = TfidfVectorizer(analyzer="char", ngram_range=(1, 3), sublinear_tf=True).fit(TEXTS[:1] + TEXTS[3:])
    names = vectorizer.get_feature_names_out().tolist()
    columns = [names.index(f"characters/{name}") for name in reference.get_feature_names_out()]
    assert len(names) == len(columns) + len(vectorizer.mean_)
    expected = vectorizer.ngram_length_ * reference.transform(TEXTS).toarray()
    np.testing.assert_allclose(dense(vectorizer)[:, columns], expected)


def test_with_thousands_of_labels_an_ngram_weighs_more_the_more_it_tells(model_path):
    texts, labels = ["aq", "bq", "cq", "aq"] * 2500, [0, 1, 2, 0] * 2500
    plain, weighed = (TextVectorizer(model_path).fit(texts, y) for y in (None, labels))
    names = plain.get_feature_names_out()[len(plain.mean_) :][: len(plain.ngrams_)]
    factors = dict(zip(names, weighed.ngram_weights_ / plain.ngram_weights_, strict=True))
    shares = np.array([0.5, 0.25, 0.25])
    with_b = (np.array([0, 2500, 0]) + 3 * shares) / 2503
    assert factors["characters/b"] == pytest.approx((np.sqrt(with_b @ np.log(with_b / shares)) + 0.1) ** 0.5)
    assert factors["characters/q"] == pytest.approx(0.1**0.5)
    np.testing.assert_array_equal(
        TextVectorizer(model_path).fit(texts, np.add(labels, 0.5)).ngram_weights_, plain.ngram_weights_
    )


def test_with_thousands_of_texts_words_and_their_pairs_are_features_too(model_path, tmp_path):
    fitted = TextVectorizer(model_path).fit(["Kyoto tower", "tower", ""] * 1000)
    fitted.save(tmp_path / "saved.h5")
    loaded = TextVectorizer.load(tmp_path / "saved.h5")
    row, names = loaded.transform(["ＫＹＯＴＯ tower bus"]), loaded.get_feature_names_out()
    assert row.shape == (1, len(names))
    assert sorted(name for name in names[row.indices] if name.startswith("words/")) == [
        "words/kyoto",
        "words/kyoto tower",
        "words/tower",
    ]


def test_the_pooled_vector_is_that_of_the_phrases_and_the_stored_substrings(model_path, sample_index):
    model, text = substrindex.open(model_path), TEXTS[0] + TEXTS[3]

    def total(strings):
        rows = []
        for string, repeats in Counter(strings).items():
            count = sample_index.count(string) if model.origins([string]) == ["stored"] else 0
            weight = np.log1p(sample_index.info().characters / (count + 10)) ** 1.5
            rows.append(weight * (1 + np.log(repeats) if count else repeats) * model.vectors([string]))
        return unit_rows(sum(rows))[0]

    substrings = [text[start:end] for end in range(len(text) + 1) for start in range(max(end - 12, 0), end)]
    stored = [each for each, origin in zip(substrings, model.origins(substrings), strict=True) if origin == "stored"]
    expected = total(phrase[2] for phrase in model.annotate(text)) + total(stored)
    np.testing.assert_allclose(pool(model.stored_view(), ["京都", text, ""])[1], expected, atol=1e-5)


def test_a_row_depends_on_its_text_alone_and_an_index_gives_what_its_model_does(sample_index, model_path):
    vectorizer = TextVectorizer(sample_index)
    together = vectorizer.fit_transform(iter(TEXTS)).toarray()
    np.testing.assert_array_equal(together, np.vstack([vectorizer.transform([text]).toarray() for text in TEXTS]))
    np.testing.assert_array_equal(together, dense(TextVectorizer(model_path).fit(TEXTS)))
    assert not together[1].any()
    assert vectorizer.transform([]).shape == (0, together.shape[1])
    assert not dense(TextVectorizer(model_path).fit([""]))[1].any()


def test_it_beats_character_ngrams_with_few_labels_in_worker_processes(model_path):
    texts, labels = [], []
    for path in sample_files():
        sentences = [each for document in substrindex.read(path) for each in document.text.split("。")][:100]
        texts, labels = texts + sentences, labels + [path.stem] * len(sentences)
    few = [(np.arange(start, len(texts), 20), np.arange(len(texts))) for start in range(2)]
    ours, theirs = (
        cross_val_score(make_pipeline(features, LinearSVC()), texts, labels, cv=few, n_jobs=2).mean()
        for features in (TextVectorizer(model_path), TfidfVectorizer(analyzer="char", ngram_range=(1, 3)))
    )
    assert ours > theirs + 0.05


@pytest.mark.parametrize("kind", [TextVectorizer, ClassVectorizer])
def test_a_fitted_one_needs_no_other_file(kind, model_path, tmp_path):
    with substrindex.open(shutil.copy(model_path, tmp_path)) as model:
        fitted = kind(model, view="adjacent").fit(TEXTS)
    before = dense(fitted)
    model.path.unlink()
    fitted.save(saved := tmp_path / "saved.h5")
    loaded = kind.load(saved)
    for each in (fitted, deepcopy(fitted), pickle.loads(pickle.dumps(fitted)), loaded, clone(loaded).fit(TEXTS)):
        np.testing.assert_array_equal(dense(each), before)
        assert each.get_feature_names_out().tolist() == fitted.get_feature_names_out().tolist()
    with pytest.raises(substrindex.StoreError, match="it holds no"):
        kind.load(model_path)
    with pytest.raises(substrindex.StoreError, match="--force"):
        fitted.save(shutil.copy(model_path, tmp_path / "other.h5"))


def test_one_fitted_on_an_index_survives_another_working_directory(sample_index, tmp_path, monkeypatch):
    monkeypatch.chdir(sample_index.path.parent)
    fitted = ClassVectorizer(sample_index.path.name).fit()
    before = dense(fitted)
    os.chdir(tmp_path)
    np.testing.assert_array_equal(dense(pickle.loads(pickle.dumps(fitted))), before)
    with pytest.raises(substrindex.OptionError, match="fit it on a model"):
        fitted.save("saved.h5")


def test_one_of_the_first_release_is_refused_unless_its_index_has_words(sample_index, tmp_path):
    words = substrindex.build(["the cat sat on the mat"] * 3, tmp_path / "words.h5", unit="word")
    old, kept = ClassVectorizer(sample_index).fit(), ClassVectorizer(words).fit()
    for vectorizer in (old, kept):
        del vectorizer.word_rules_, vectorizer.model_, vectorizer.given_, vectorizer.path_
    with pytest.raises(substrindex.StoreError, match="fit it and its classifier again"):
        old.transform(TEXTS)
    assert kept.transform(["the cat"]).nnz
    assert TextVectorizer(words).fit(["the mat"]).transform(["the cat"]).nnz


def test_misuse_is_refused(model_path):
    with pytest.raises(NotFittedError):
        TextVectorizer(model_path).transform(TEXTS)
    for texts, view in (("one text", None), (["a", None], None), ([], None), (TEXTS, "none")):
        with pytest.raises(substrindex.OptionError):
            TextVectorizer(model_path, view=view).fit(texts)


def test_the_guides_examples_run(sample_index, tmp_path, monkeypatch):
    page = (Path(__file__).parent.parent / "docs/classes.md").read_text(encoding="utf-8")
    shutil.copy(sample_index.path, tmp_path / "substrindex.h5")
    monkeypatch.chdir(tmp_path)
    examples = re.findall(r"^```python\n(.*?)^```", page, re.S | re.M)
    exec("\n".join(example for example in examples if "pycrfsuite" not in example), {})
    assert TextVectorizer.load("vectorizer.h5").view_ == "blend"
