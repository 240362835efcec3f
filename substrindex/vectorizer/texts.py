"""The transformer to put before a linear classifier: a text's pooled vector beside its character n-grams."""

from collections.abc import Iterable
from copy import deepcopy
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.utils.validation import check_is_fitted

from substrindex.api import DEFAULT_PATH
from substrindex.arrays import Array, Floats, Ints, unit_rows
from substrindex.corpus.normalization import normalize_many
from substrindex.embedding.sparse import Rows, multiply
from substrindex.errors import OptionError
from substrindex.index.model import load_text_axes
from substrindex.query.batches import side_by_side
from substrindex.query.checks import as_strings
from substrindex.query.handle import guarded
from substrindex.query.index import Index
from substrindex.query.text.many_texts import blocks_of
from substrindex.query.text.pooling import pool
from substrindex.vectorizer.base import IndexSource, Vectorizer, opened
from substrindex.vectorizer.ngrams import ngrams_of, spell_ngram

_VECTOR_LENGTH = 0.5
_NGRAM_LENGTHS = {100: 0.2, 2000: 0.3, 10_000: 0.5}
"""By the number of training texts. With few, n-grams only learn the examples by heart."""

_models: dict[str, Index] = {}
"""The model of the latest index, by its build id: a search over parameters fits many times."""


class TextVectorizer(Vectorizer, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Features for a linear classifier, scaled so that its default regularisation suits them.

    index: the path of an index or a model, or an opened one. Of an index, `fit` makes the model, so both give the same
        features. A fitted vectorizer holds its model: its pickle needs no file, and no later `add` changes it.
    view: the name of the view whose vectors are pooled; by default the first.

    The first columns are the pooled vector, less the training texts' mean. The rest are the TF-IDF of the training
    texts' n-grams of one to three characters.
    """

    model_: Index

    def __init__(self, index: IndexSource = DEFAULT_PATH, *, view: str | None = None) -> None:
        self.index = index
        self.view = view

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Learn the mean vector and the n-grams. Labels are not used."""
        self._fit(as_strings(X))
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> sparse.csr_matrix:
        texts = as_strings(X)
        return self._features(texts, self._fit(texts))

    def transform(self, X: Iterable[str]) -> sparse.csr_matrix:
        """A row for each text."""
        check_is_fitted(self)
        texts = as_strings(X)
        return self._features(texts, _pooled(self.model_, self.view_, texts))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Names such as `blend/17` for the vector, and `characters/京都` for an n-gram."""
        check_is_fitted(self)
        vector = [f"{self.view_}/{number}" for number in range(len(self.mean_))]
        return np.array([*vector, *(f"characters/{spell_ngram(key)}" for key in self.ngrams_.tolist())], object)

    def _fit(self, texts: list[str]) -> Floats:
        if not texts:
            raise OptionError("there are no texts to fit on; give the training texts")
        index = opened(self.index)
        self.view_ = index.stored_view(self.view).name
        self.model_ = _model_of(index)
        pooled = _pooled(self.model_, self.view_, texts)
        self.mean_ = pooled.sum(axis=0) / max(int(pooled.any(axis=1).sum()), 1)
        in_texts = np.concatenate(side_by_side(self._distinct_ngrams, blocks_of(texts)))
        self.ngrams_, frequencies = np.unique(in_texts, return_counts=True)
        self.idf_ = 1 + np.log((1 + len(texts)) / (1 + frequencies))
        sizes, lengths = zip(*_NGRAM_LENGTHS.items(), strict=True)
        self.ngram_length_ = float(np.interp(np.log(len(texts)), np.log(sizes), lengths))
        return pooled

    def _features(self, texts: list[str], pooled: Floats) -> sparse.csr_matrix:
        vectors = unit_rows(pooled - self.mean_ * pooled.any(axis=1, keepdims=True), _VECTOR_LENGTH)
        ngrams = [sparse.csr_matrix((0, len(self.ngrams_))), *side_by_side(self._weighed_ngrams, blocks_of(texts))]
        return sparse.hstack([sparse.csr_matrix(vectors, dtype=np.float64), sparse.vstack(ngrams, "csr")], "csr")

    def _ngrams_in(self, texts: list[str]) -> tuple[Ints, Ints]:
        normalization = self.model_.stored_view().text.settings.normalization
        return ngrams_of(*normalize_many([" ".join(text.lower().split()) for text in texts], normalization))

    def _distinct_ngrams(self, texts: list[str]) -> Ints:
        """Each text's, once."""
        keys, rows = self._ngrams_in(texts)
        distinct, columns = np.unique(keys, return_inverse=True)
        once: Ints = distinct[np.unique(rows * len(distinct) + columns) % max(len(distinct), 1)]
        return once

    def _weighed_ngrams(self, texts: list[str]) -> sparse.csr_matrix:
        keys, rows = self._ngrams_in(texts)
        columns, width = self.ngrams_.searchsorted(keys), len(self.ngrams_)
        known = columns < width
        known[known] = self.ngrams_[columns[known]] == keys[known]
        cells, repeats = np.unique(rows[known] * width + columns[known], return_counts=True)
        rows, columns = np.divmod(cells, max(width, 1))
        values = (1 + np.log(repeats)) * self.idf_[columns]
        values *= self.ngram_length_ / np.sqrt(np.bincount(rows, values**2))[rows]
        return sparse.csr_matrix((values, columns, rows.searchsorted(np.arange(len(texts) + 1))), (len(texts), width))


def _model_of(index: Index) -> Index:
    if index.is_model:
        return deepcopy(index)  # Its owner may close it.
    from substrindex.model.pipeline import temporary_model

    if (model := _models.get(index.build_id)) is None:
        with temporary_model(index) as path:
            model = Index(path)
        _models.clear()
        _models[index.build_id] = model
    return model


@guarded
def _pooled(model: Index, view_name: str, texts: list[str]) -> Floats:
    view = model.stored_view(view_name)
    axes = load_text_axes(model.store, view_name)

    def on_axes(block: list[str]) -> Floats:
        pooled = pool(view, block)
        size, rank = pooled.shape
        rows = Rows(np.arange(size + 1) * rank, np.tile(np.arange(rank, dtype=np.int32), size), pooled.ravel())
        return multiply(rows, axes)  # BLAS would round a row differently among other rows.

    return np.concatenate([view.vectors[:0], *side_by_side(on_axes, blocks_of(texts))])
