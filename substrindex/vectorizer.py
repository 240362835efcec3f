"""The scikit-learn transformer from texts to class features."""

import os
from collections.abc import Iterable, Sequence
from copy import deepcopy
from functools import lru_cache
from pathlib import Path
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from substrindex.api import DEFAULT_PATH
from substrindex.arrays import Array
from substrindex.embedding.hierarchy import coarsen
from substrindex.errors import OptionError, StoreError
from substrindex.query.batches import side_by_side
from substrindex.query.checks import as_granularities, as_strings
from substrindex.query.handle import guarded
from substrindex.query.index import Index
from substrindex.query.text.calls import GRANULARITIES
from substrindex.query.text.class_features import granularities_in
from substrindex.query.text.many_texts import annotate_block, blocks_of


class ClassVectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc, call-arg]
    """Counts the classes of each text's phrases, or under a word index of its tokens, as a sparse matrix.

    index: a path or an opened index. A fitted vectorizer goes on working after `add`, and refuses other classes.
    view: one view's name; by default all.
    clusters: the granularities. One that is finer than a view's own gives way to that.

    There is a column for each class of each view and granularity, and one more for each for unknown phrases.
    """

    def __init__(
        self,
        index: Index | str | os.PathLike[str] = DEFAULT_PATH,
        *,
        view: str | None = None,
        clusters: int | Sequence[int] = GRANULARITIES,
    ) -> None:
        self.index = index
        self.view = view
        self.clusters = clusters

    def fit(self, X: Iterable[str] | None = None, y: object = None) -> Self:
        """Settle the columns. They come from the index alone, so the texts are not read."""
        index = self._opened()
        sizes = as_granularities(self.clusters)
        if not sizes:
            raise OptionError("clusters is empty; give one or more numbers of clusters, such as (32, 1000)")
        views = [self.view] if self.view else index.views
        self.cuts_ = {name: granularities_in(index.stored_view(name), sizes) for name in views}
        self.build_id_, self.classes_id_ = index.build_id, index.classes_id
        return self

    def transform(self, X: Iterable[str]) -> sparse.csr_matrix:
        """A row for each text."""
        check_is_fitted(self)
        index = self._opened()
        if not index.descends_from(self.build_id_) and index.classes_id != getattr(self, "classes_id_", None):
            raise StoreError(
                f"{index.path}: its classes are not those that this vectorizer was fitted on;"
                " restore that file, or fit again"
            )
        return _count_classes(index, self.cuts_, as_strings(X))

    def get_feature_names_out(self, input_features: object = None) -> Array:
        """Names such as `blend/128/17`: the view, the granularity, and the class as `cluster_ids` gives it."""
        check_is_fitted(self)
        cuts = [(view, size) for view, sizes in self.cuts_.items() for size in sizes]
        return np.array([f"{view}/{size}/{number}" for view, size in cuts for number in range(size + 1)], object)

    def __getstate__(self) -> dict[str, Any]:
        state: dict[str, Any] = super().__getstate__()
        return state | {"index": _AnyBuild(self.index)} if isinstance(self.index, Index) else state

    def __setstate__(self, state: dict[str, Any]) -> None:
        index = state["index"]
        super().__setstate__(state | {"index": index.index} if isinstance(index, _AnyBuild) else state)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _opened(self) -> Index:
        if isinstance(self.index, Index):
            return self.index
        if not isinstance(self.index, str | os.PathLike):
            raise OptionError(f"index is {type(self.index).__name__}; give an index's path, or an opened index")
        path = Path(self.index).absolute()
        if not path.exists():
            return Index(path)  # For its error.
        status = path.stat()
        return _open_once(path, status.st_ino, status.st_size, status.st_ctime_ns)


class _AnyBuild:
    """Pickles an index as whatever is then at its path. `transform` judges its classes."""

    def __init__(self, index: Index) -> None:
        self.index = index

    def __reduce__(self) -> tuple[Any, ...]:
        return Index, (self.index.path,)

    def __deepcopy__(self, _: object) -> Index:
        return deepcopy(self.index)


@lru_cache(2)
def _open_once(path: Path, *version: int) -> Index:
    """Opening takes longer than a short text does, and clones and unpickled copies would each do it."""
    return Index(path)


@guarded
def _count_classes(index: Index, cuts: dict[str, list[int]], texts: list[str]) -> sparse.csr_matrix:
    views = list(map(index.stored_view, cuts))
    columns, width = [], 0
    for view, sizes in zip(views, cuts.values(), strict=True):
        firsts = width + np.cumsum([0, *(size + 1 for size in sizes)])
        columns.append(np.column_stack([coarsen(view.splits, size) for size in sizes]) + firsts[:-1])
        width = int(firsts[-1])

    def count(block: list[str]) -> sparse.csr_matrix:
        annotated = annotate_block(views, block)
        hits = np.hstack([table[clusters] for table, clusters in zip(columns, annotated.clusters, strict=True)])
        ones = sparse.csr_matrix(
            (np.ones(hits.size), hits.ravel(), annotated.bounds * hits.shape[1]), (len(block), width)
        )
        counts = ones.tocsc().tocsr()  # Two counting sorts are faster than sorting each row.
        counts.sum_duplicates()
        return counts

    return sparse.vstack([sparse.csr_matrix((0, width)), *side_by_side(count, blocks_of(texts))], "csr")
