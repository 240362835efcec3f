"""An opened index. Each method checks its arguments, and leaves the work to a module beside this one.

The modules that a one-off query does not need are imported where they are called.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np

from substrindex.arguments import whole_number
from substrindex.arrays import Array, Floats, Ints
from substrindex.errors import OptionError, StoreError
from substrindex.latent.hierarchy import bit_paths
from substrindex.query.answers import Asked
from substrindex.query.batches import count_all, over_blocks
from substrindex.query.checks import as_granularities, as_limit, as_strings, as_text, as_unit_vector, finite, guarded
from substrindex.query.completions import completions_of
from substrindex.query.concordance import concordance_of
from substrindex.query.description import describe
from substrindex.query.features import features_of
from substrindex.query.listing import all_clusters, cluster_members
from substrindex.query.neighbors import nearest_among, nearest_groups, nearest_phrases
from substrindex.query.records import (
    ORIGINS,
    Answer,
    Cluster,
    Counted,
    Feature,
    Info,
    Lookup,
    Member,
    Neighbor,
    Occurrence,
    Origin,
    Phrase,
    Sides,
    Term,
)
from substrindex.query.sides import sides_of
from substrindex.query.text import StoredText
from substrindex.query.view import StoredView
from substrindex.store import Store
from substrindex.suffixes.groups import NO_GROUP

GRANULARITIES = (32, 128, 1000)
"""The numbers of clusters that class features use by default."""


class Index:
    """Answers for any string, from the file as it was when opened. Safe in threads, forks and pickles.

    Whatever depends on a view takes `view=`, and defaults to the index's first.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        store = Store(path, "index")
        self.path = Path(path).absolute()
        self.build_id = store.build_id
        text = StoredText(store)
        views: dict[str | None, StoredView] = {name: StoredView(text, name) for name in store.settings["views"]}
        self.views: tuple[str, ...] = tuple(store.settings["views"])
        self._open: dict[str | None, StoredView] | None = views | {None: views[self.views[0]]}

    def close(self) -> None:
        """Let go of the file. Calls that are under way in other threads finish first."""
        self._open = None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def __reduce__(self) -> tuple[Any, ...]:
        return _reopen, (self.path, self.build_id)

    def __deepcopy__(self, _: object) -> "Index":
        twin = object.__new__(Index)  # Nothing in an index changes, so a copy shares its pages.
        vars(twin).update(vars(self))
        return twin

    def __repr__(self) -> str:
        return f"substrindex.open({str(self.path)!r})"

    def stored_view(self, view: str | None = None) -> StoredView:
        """The arrays behind a view, for the package's own modules."""
        if self._open is None:
            raise StoreError(f"{self.path}: the index is closed; open it again")
        if view not in self._open:
            raise OptionError(
                f"{self.path.name} has no view {view!r}; choose from {', '.join(self.views)}, or build it with --view"
            )
        return self._open[view]

    def verify(self) -> None:
        """Read the whole file, and raise StoreError if any byte has changed since it was written."""
        self.stored_view().text.store.verify()

    @guarded
    def info(self) -> Info:
        return describe(list(map(self.stored_view, self.views)))

    @guarded
    def count(self, string: str) -> int:
        """The overlapping occurrences within documents, after normalisation."""
        return self.stored_view().text.find(string).size

    @guarded
    def lookup(self, string: str, *, view: str | None = None) -> Lookup:
        """The cheap part of `query`."""
        return Asked(self.stored_view(view), string).lookup()

    @guarded
    def query(
        self, string: str, k: int = 10, *, view: str | None = None, raw: bool = False, exact: bool = False
    ) -> Answer:
        """All that is known of a string, with k neighbors and k typical members of its cluster."""
        return Asked(self.stored_view(view), string).answer(whole_number(k, "k", 0), raw, exact)

    @guarded
    def features(self, string: str, *, view: str | None = None) -> list[Feature]:
        """The contexts that mark a string, strongest first. One that never occurs has none."""
        stored = self.stored_view(view)
        return features_of(stored, stored.text.find(string))

    @guarded
    def neighbors(
        self,
        query: str | Array,
        k: int = 10,
        *,
        view: str | None = None,
        among: Iterable[str] | None = None,
        raw: bool = False,
        exact: bool = False,
    ) -> list[Neighbor]:
        """The k whole phrases nearest to a string or a vector.

        among: rank these strings instead. raw: keep fragments and extensions. exact: scan every cluster.
        """
        stored, k = self.stored_view(view), whole_number(k, "k", 0)
        if isinstance(query, str):
            asked = Asked(stored, query)
            if among is None:
                return asked.neighbors(k, raw, exact)
            return nearest_among(stored, asked.vector(), k, as_strings(among), [query])
        vector = as_unit_vector(query, stored.vectors.shape[1])
        if among is not None:
            return nearest_among(stored, vector, k, as_strings(among), [])
        return (
            nearest_groups(stored, vector, k, NO_GROUP, exact)
            if raw
            else nearest_phrases(stored, vector, k, [], [], exact)
        )

    def similarity(self, a: str, b: str, *, view: str | None = None) -> float:
        """The cosine of two strings' vectors; 0 if either is unknown."""
        vectors = self.vectors([a, b], view=view)
        return float(np.clip(vectors[0] @ vectors[1], -1, 1))

    @guarded
    def counts(self, strings: Iterable[str]) -> Ints:
        """An int64 array with `count` of each string."""
        return count_all(self.stored_view().text, strings)

    @guarded
    def vectors(self, strings: Iterable[str], *, view: str | None = None) -> Floats:
        """A float32 array with a unit row for each string, or a zero row for an unknown one."""
        stored = self.stored_view(view)
        return over_blocks(stored.text, strings, stored.vectors_of, stored.vectors[:0])

    @guarded
    def cluster_ids(self, strings: Iterable[str], *, view: str | None = None, clusters: int | None = None) -> Ints:
        """An int32 array with each string's cluster. Unknown strings get the id one past the last.

        clusters: cut the tree over the view's clusters into so many.
        """
        stored = self.stored_view(view)
        return stored.coarsened(over_blocks(stored.text, strings, stored.clusters_of, stored.labels[:0]), clusters)

    @guarded
    def origins(self, strings: Iterable[str], *, view: str | None = None) -> list[Origin]:
        """How each string's answer is made."""
        stored = self.stored_view(view)
        origins = over_blocks(
            stored.text, strings, lambda batch: stored.origins_of(batch, stored.clusters_of(batch)), stored.labels[:0]
        )
        return [ORIGINS[origin] for origin in origins.tolist()]

    @guarded
    def cluster_paths(self, *, view: str | None = None, clusters: int | None = None) -> list[str]:
        """Brown-style bit paths: item i is the way down the tree to cluster i. Unknown strings have none."""
        stored = self.stored_view(view)
        return bit_paths(stored.splits[stored.splits < stored.checked_cut(clusters) - 1])

    @guarded
    def clusters(self, k: int = 8, *, view: str | None = None, raw: bool = False) -> list[Cluster]:
        """Every cluster, with k typical members."""
        return all_clusters(self.stored_view(view), whole_number(k, "k", 0), raw)

    @guarded
    def members(
        self, cluster: int, k: int | None = None, *, view: str | None = None, raw: bool = False
    ) -> list[Member]:
        """A cluster's phrases, most typical first; with `raw`, the representatives of all its groups."""
        stored = self.stored_view(view)
        cluster = whole_number(cluster, "the cluster", 0, stored.unknown_cluster)
        return cluster_members(stored, cluster, as_limit(k, "k"), raw)

    @guarded
    def concordance(self, string: str, limit: int | None = 20, *, width: int = 20) -> list[Occurrence]:
        """Occurrences with `width` symbols on each side, in corpus order. A limit takes an even sample of them."""
        text = self.stored_view().text
        return concordance_of(text, text.find(string), as_limit(limit, "limit"), whole_number(width, "width", 0))

    @guarded
    def sides(self, string: str, k: int = 10) -> Sides:
        """The k most frequent symbols just left and just right of a string, with exact counts."""
        text = self.stored_view().text
        return sides_of(text, text.find(string), whole_number(k, "k", 0))

    @guarded
    def completions(self, prefix: str, k: int = 8) -> list[Counted]:
        """Longer strings of the corpus that begin with the prefix, whole phrases first, with their counts."""
        return completions_of(self.stored_view().text, prefix, whole_number(k, "k", 0))

    @guarded
    def cluster_map(self, *, view: str | None = None) -> Floats:
        """A row (x, y) from 0 to 1 for each cluster. Clusters that are alike lie together."""
        from substrindex.query.cluster_map import lay_out

        return lay_out(finite(self.stored_view(view).centroids))

    @guarded
    def terms(
        self,
        k: int | None = 100,
        *,
        exclude: Iterable[str] = (),
        cluster: int | None = None,
        min_count: int = 1,
        min_length: int = 1,
        against: "Index | None" = None,
        view: str | None = None,
    ) -> list[Term]:
        """The k most term-like words and phrases, or with None all.

        exclude: known words to leave out. against: rank by what is new or typical here compared with that index.
        """
        from substrindex.query.terms import Narrowing, ranked_terms

        stored = self.stored_view(view)
        if cluster is not None:
            whole_number(cluster, "the cluster", 0, stored.unknown_cluster)
        least = whole_number(min_count, "--min-count", 0), whole_number(min_length, "--min-length", 0)
        other = against.stored_view().text if against else None
        return ranked_terms(stored, as_limit(k, "k"), Narrowing(as_strings(exclude), cluster, *least), other)

    @guarded
    def expand(
        self,
        seeds: Iterable[str],
        k: int = 20,
        *,
        unlike: Iterable[str] = (),
        among: Iterable[str] | None = None,
        view: str | None = None,
    ) -> list[Neighbor]:
        """More whole phrases of the seeds' kind, and not of the kind of those in `unlike`."""
        from substrindex.query.expansion import expand

        stored, k = self.stored_view(view), whole_number(k, "k", 0)
        return expand(stored, as_strings(seeds), as_strings(unlike), k, None if among is None else as_strings(among))

    @guarded
    def annotate(self, text: str, *, view: str | None = None, clusters: int | None = None) -> list[Phrase]:
        """The phrases that the text is made of, or under a word index its tokens, each with its cluster."""
        from substrindex.query.annotation import annotate

        return annotate(self.stored_view(view), as_text(text), clusters)

    @guarded
    def annotate_many(
        self, texts: Iterable[str], *, view: str | None = None, clusters: int | None = None
    ) -> Iterator[list[Phrase]]:
        """`annotate` of each text in turn, on all cores and with no cost for each call."""
        from substrindex.query.many_texts import annotate_many

        return annotate_many(self.stored_view(view), as_strings(texts), clusters)

    @guarded
    def class_features(
        self, text: str, *, view: str | None = None, clusters: int | Sequence[int] = GRANULARITIES
    ) -> list[dict[str, str]]:
        """CRF features for each character, or under a word index each token, from one view or by default from all.

        clusters: the granularities. One that is finer than a view's own gives way to that.
        """
        from substrindex.query.class_features import class_features

        views = list(map(self.stored_view, [view] if view else self.views))
        return class_features(views, as_text(text), as_granularities(clusters))


def _reopen(path: Path, build_id: str) -> Index:
    index = Index(path)
    if index.build_id != build_id:
        raise StoreError(
            f"{path}: it was replaced after this object was pickled; restore that file, or open the new one"
        )
    return index
