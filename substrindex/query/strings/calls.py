"""The calls of an index that answer for strings and clusters."""

from collections.abc import Iterable
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from substrindex.arguments import whole_number
from substrindex.arrays import Array, Floats, Ints
from substrindex.embedding.hierarchy import bit_paths
from substrindex.query.batches import count_all, over_blocks
from substrindex.query.checks import as_limit, as_strings, as_unit_vector, finite
from substrindex.query.handle import Handle, guarded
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
    Origin,
    Sides,
)
from substrindex.query.strings.answers import Asked
from substrindex.query.strings.clusters import all_clusters, cluster_members
from substrindex.query.strings.features import features_of
from substrindex.query.strings.neighbors import nearest_among, nearest_groups, nearest_phrases
from substrindex.suffixes.groups import NO_GROUP

if TYPE_CHECKING:
    from substrindex.query.corpus.selection import Where


class StringCalls(Handle):
    @guarded
    def info(self) -> Info:
        from substrindex.query.strings.description import describe

        return describe(list(map(self.stored_view, self.views)))

    @guarded
    def count(self, string: str, *, where: "Where" = None) -> int:
        """The overlapping occurrences within documents, after normalisation.

        where: a condition on the documents' attributes, such as "year>=2020", or a list of them that all hold.
        """
        return (
            self.stored_view().text.find(string).size if where is None else int(self.counts([string], where=where)[0])
        )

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
    def counts(self, strings: Iterable[str], *, where: "Where" = None) -> Ints:
        """An int64 array with `count` of each string."""
        text = self.stored_view().text
        if where is None:
            return count_all(text, strings)
        from substrindex.query.corpus.comparisons import count_selected

        return count_selected(text, strings, where)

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
        self, cluster: int, k: int | None = None, *, view: str | None = None, raw: bool = False, where: "Where" = None
    ) -> list[Member]:
        """A cluster's phrases, most typical first; with `raw`, the representatives of all its groups.

        where: count them in these documents only.
        """
        stored = self.stored_view(view)
        cluster = whole_number(cluster, "the cluster", 0, stored.unknown_cluster)
        members = cluster_members(stored, cluster, as_limit(k, "k"), raw)
        if where is None:
            return members
        counts = self.counts([member.string for member in members], where=where).tolist()
        return [replace(member, count=count) for member, count in zip(members, counts, strict=True)]

    @guarded
    def sides(self, string: str, k: int = 10, *, where: "Where" = None) -> Sides:
        """The k most frequent symbols just left and just right of a string, with exact counts."""
        from substrindex.query.corpus.selection import selection_of
        from substrindex.query.strings.sides import sides_of

        text = self.stored_view().text
        return sides_of(text, text.find(string), whole_number(k, "k", 0), selection_of(text, where))

    @guarded
    def completions(self, prefix: str, k: int = 8) -> list[Counted]:
        """Longer strings of the corpus that begin with the prefix, whole phrases first, with their counts."""
        from substrindex.query.strings.completions import completions_of

        return completions_of(self.stored_view().text, prefix, whole_number(k, "k", 0))

    @guarded
    def cluster_map(self, *, view: str | None = None) -> Floats:
        """A row (x, y) from 0 to 1 for each cluster. Clusters that are alike lie together."""
        from substrindex.query.strings.cluster_map import map_places

        return map_places(finite(self.stored_view(view).centroids))
