"""The transformer to put before a linear classifier: a text's pooled vector beside its character n-grams."""

from collections.abc import Iterable
from copy import deepcopy
from functools import partial
from itertools import chain, pairwise
from typing import Self

import numpy as np
from scipy import sparse
from sklearn.utils.multiclass import type_of_target
from sklearn.utils.validation import check_is_fitted

from substrindex.api import DEFAULT_PATH
from substrindex.arrays import Array, Floats, Ints, unit_rows
from substrindex.corpus.normalization import normalize_many
from substrindex.embedding.pieces import Spellings
from substrindex.embedding.sketches import hashes_of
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
from substrindex.vectorizer.terms import fit_terms, weigh_terms

_TEXTS = (100, 2000, 10_000)
"""The next four are for so many training texts. With few, n-grams only learn the examples by heart."""
_VECTOR_LENGTHS = (0.5, 0.5, 0.4)
_NGRAM_LENGTHS = (0.2, 0.3, 0.45)
_WORD_LENGTHS = (0, 0, 0.3)
_LABEL_POWERS = (0, 0, 0.5)

_models: dict[str, Index] = {}
"""The model of the latest index, by its build id: a search over parameters fits many times."""


class TextVectorizer(Vectorizer, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Features for a linear classifier, scaled so that its default regularisation suits them.

    index: the path of an index or a model, or an opened one. Of an index, `fit` makes the model, so both give the same
        features. A fitted vectorizer holds its model: its pickle needs no file, and no later `add` changes it.
    view: the name of the view whose vectors are pooled; by default the first.

    The first columns are the pooled vector, less the training texts' mean. The rest are the TF-IDF of the training
    texts' n-grams of one to three characters and, with thousands of texts, of their words and pairs of words.
    """

    model_: Index

    def __init__(self, index: IndexSource = DEFAULT_PATH, *, view: str | None = None) -> None:
        self.index = index
        self.view = view

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        """Learn the mean vector and the n-grams. Thousands of class labels also weigh each n-gram by what it tells."""
        self._fit(as_strings(X), y)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> sparse.csr_matrix:
        texts = as_strings(X)
        return self._features(texts, self._fit(texts, y))

    def transform(self, X: Iterable[str]) -> sparse.csr_matrix:
        """A row for each text."""
        check_is_fitted(self)
        texts = as_strings(X)
        return self._features(texts, _pooled(self.model_, self.view_, texts))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Names such as `blend/17` for the vector, `characters/京都` for an n-gram, and `words/京都 の`."""
        check_is_fitted(self)
        vector = [f"{self.view_}/{number}" for number in range(len(self.mean_))]
        ngrams = [f"characters/{spell_ngram(key)}" for key in self.ngrams_.tolist()]
        words = self.word_names_.tobytes().decode(errors="surrogatepass").splitlines()
        return np.array([*vector, *ngrams, *(f"words/{word}" for word in words)], object)

    def _fit(self, texts: list[str], y: object) -> Floats:
        if not texts:
            raise OptionError("there are no texts to fit on; give the training texts")
        index = opened(self.index)
        self.view_ = index.stored_view(self.view).name
        self.model_ = _model_of(index)
        pooled = _pooled(self.model_, self.view_, texts)
        self.mean_ = pooled.sum(axis=0) / max(int(pooled.any(axis=1).sum()), 1)
        self.vector_length_, self.ngram_length_, self.word_length_, power = (
            float(np.interp(np.log(len(texts)), np.log(_TEXTS), values))
            for values in (_VECTOR_LENGTHS, _NGRAM_LENGTHS, _WORD_LENGTHS, _LABEL_POWERS)
        )
        classes = _classes_in(y, len(texts)) if power else None
        self.ngrams_, self.ngram_weights_ = fit_terms(self._ngrams_in, texts, classes, power)
        names: dict[int, str] = {}
        self.words_, self.word_weights_ = fit_terms(
            partial(self._words_in, names=names), texts if self.word_length_ else [""], classes, power
        )
        spelled = "\n".join(map(names.__getitem__, self.words_.tolist()))
        self.word_names_ = np.frombuffer(spelled.encode(errors="surrogatepass"), np.uint8)
        return pooled

    def _features(self, texts: list[str], pooled: Floats) -> sparse.csr_matrix:
        vectors = unit_rows(pooled - self.mean_ * pooled.any(axis=1, keepdims=True), self.vector_length_)
        ngrams = weigh_terms(self._ngrams_in, texts, self.ngrams_, self.ngram_weights_, self.ngram_length_)
        words = weigh_terms(self._words_in, texts, self.words_, self.word_weights_, self.word_length_)
        return sparse.hstack([sparse.csr_matrix(vectors, dtype=np.float64), ngrams, words], "csr")

    def _ngrams_in(self, texts: list[str]) -> tuple[Ints, Ints]:
        normalization = self.model_.stored_view().text.settings.normalization
        return ngrams_of(*normalize_many([" ".join(text.lower().split()) for text in texts], normalization))

    def _words_in(self, texts: list[str], names: dict[int, str] | None = None) -> tuple[Ints, Ints]:
        """The hashes of the words and of the pairs of words. `names` gathers what each spells."""
        normalized = self.model_.stored_view().text.alphabet.normalized
        split = self.model_.segment_many([normalized(text).lower() for text in texts])
        terms = [[*words, *map(" ".join, pairwise(words))] for words in split]
        listed = list(chain.from_iterable(terms))
        keys = hashes_of(Spellings(*normalize_many(listed, "none")))
        if names is not None:
            names.update(zip(keys.tolist(), listed, strict=True))
        return keys, np.arange(len(texts)).repeat(list(map(len, terms)))


def _classes_in(y: object, size: int) -> Ints | None:
    """None unless each text has one class: the target of a regression or of several labels is not used."""
    if y is None or np.shape(y) != (size,) or type_of_target(y) not in ("binary", "multiclass"):  # type: ignore[call-overload]
        return None
    classes: Ints = np.unique(np.asarray(y), return_inverse=True)[1]
    return classes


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
