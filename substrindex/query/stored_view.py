"""A stored view, and the vector and cluster that it gives to any string."""

from collections.abc import Callable
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from substrindex.arguments import whole_number
from substrindex.arrays import Floats, Ints, frozen, unit_rows
from substrindex.corpus.alphabet import UNSEEN
from substrindex.embedding.hierarchy import coarsen
from substrindex.embedding.kmeans import nearest
from substrindex.embedding.pieces import Spellings
from substrindex.embedding.projection import Embedding
from substrindex.embedding.sparse import Rows, multiply
from substrindex.index.contents import ViewContents
from substrindex.query.checks import finite
from substrindex.query.records import origin_number
from substrindex.query.stored_text import Match, StoredText
from substrindex.runtime.kernels import fastest, kernel
from substrindex.runtime.workers import slices
from substrindex.suffixes.groups import NO_GROUP, Ranges
from substrindex.suffixes.tree import GROUP, Tree, search, search_all, walk

_MOST_OCCURRENCES = 256
_MOST_PIECES = 64
_PIECES_WEIGHT = {"char": 0.15, "word": 1.0}
"""What the vectors of the longest known pieces weigh in a composed vector, beside 1 for the spelling's."""
_FIRST, _COUNT, _LENGTH, _GROUP = range(4)
"""The rows of a table of pieces."""
_ONLY_ROW, _UNGROUPED = np.zeros(1, np.int64), np.full(1, NO_GROUP)


class Batch(NamedTuple):
    """Strings that have been searched for: string i is `symbols[starts[i]:starts[i] + ranges.lengths[i]]`."""

    symbols: Ints
    starts: Ints
    ranges: Ranges
    groups: Ints
    spell: Callable[[Ints], Spellings]
    """Gives the normalised code points of the strings with these numbers."""


def search_strings(text: StoredText, strings: list[str]) -> Batch:
    symbols, bounds = text.alphabet.encode_many(strings)
    ranges, groups = search_all(text.tree, symbols, bounds[:-1], bounds[1:])
    return Batch(
        symbols, bounds[:-1], ranges, groups, lambda rows: text.spellings_of([strings[i] for i in rows.tolist()])
    )


class StoredView(ViewContents):
    def __init__(self, text: StoredText, name: str) -> None:
        super().__init__(text, name)
        self.text = text
        self.unknown_cluster = len(self.centroids)

    @cached_property
    def quick_embedding(self) -> Embedding:
        """It reads no more occurrences of a string than a query has time for."""
        contexts = self.embedding.contexts
        occurrences = min(contexts.occurrences, _MOST_OCCURRENCES)
        return replace(self.embedding, contexts=replace(contexts, occurrences=occurrences))

    def checked_cut(self, clusters: int | None) -> int:
        """How many clusters to cut the tree into. None asks for them all."""
        return self.unknown_cluster if clusters is None else whole_number(clusters, "clusters", 1, self.unknown_cluster)

    def coarsened(self, ids: Ints, clusters: int | None) -> Ints:
        return ids if clusters is None else coarsen(self.splits, self.checked_cut(clusters)).take(ids)

    def stored_vectors(self, groups: Ints) -> Floats:
        return self.vectors.take(self.rows.take(groups))

    def vector_of(self, string: str, match: Match) -> Floats:
        """`vectors_of` for one string that has been searched for. A stored row is read without making a batch."""
        if match.group != NO_GROUP:
            return finite(self.vectors[self.rows[match.group]])
        symbols = np.array(self.text.alphabet.encode(string), np.int32)
        batch = Batch(symbols, _ONLY_ROW, match.as_ranges(), _UNGROUPED, lambda _: self.text.spellings_of([string]))
        return finite(self.computed_vectors(batch, _ONLY_ROW)).ravel()

    def vectors_of(self, batch: Batch) -> Floats:
        vectors = self.stored_vectors(batch.groups)
        (others,) = (batch.groups == NO_GROUP).nonzero()
        if len(others):
            vectors[others] = self.computed_vectors(batch, others)
        return finite(vectors)

    def clusters_of(self, batch: Batch) -> Ints:
        clusters = self.labels.take(batch.groups)
        (others,) = (batch.groups == NO_GROUP).nonzero()
        if len(others):
            clusters[others] = self.computed_clusters(batch, others)
        return clusters

    def computed_clusters(self, batch: Batch, rows: Ints) -> Ints:
        return self.classify(finite(self.computed_vectors(batch, rows)))

    def classify(self, vectors: Floats) -> Ints:
        if len(vectors) == 1:
            return nearest(vectors, self.centroids) if np.count_nonzero(vectors) else np.array([self.unknown_cluster])
        nearest_ones = [nearest(vectors[block], self.centroids) for block in slices(len(vectors), 512)]
        return np.where(vectors.any(axis=1), np.concatenate(nearest_ones), self.unknown_cluster)

    def origins_of(self, batch: Batch, clusters: Ints) -> Ints:
        is_known = clusters != self.unknown_cluster
        origins: Ints = origin_number(batch.groups != NO_GROUP, batch.ranges.counts > 0, is_known)
        return origins

    def _project(self, batch: Batch, rows: Ints) -> Floats:
        """The vectors of strings that occur, from their contexts and spellings."""
        embedding, ranges = self.quick_embedding, batch.ranges.select(rows)
        projected = embedding.project(embedding.contexts.count(ranges))
        return embedding.smooth(projected, ranges.counts, lambda: batch.spell(rows))

    def computed_vectors(self, batch: Batch, rows: Ints) -> Floats:
        """Of strings with no group, one that occurs is projected, and any other is composed."""
        occurs = batch.ranges.counts[rows] > 0
        occurring = np.count_nonzero(occurs)
        if not occurring and len(rows):
            return self._compose(batch, rows)
        if occurring and occurring == len(rows):
            return self._project(batch, rows)
        vectors = np.empty((len(rows), self.vectors.shape[1]), np.float32)
        if len(rows):
            vectors[occurs], vectors[~occurs] = self._project(batch, rows[occurs]), self._compose(batch, rows[~occurs])
        return vectors

    def _compose(self, batch: Batch, rows: Ints) -> Floats:
        starts, lengths = batch.starts[rows], batch.ranges.lengths[rows]
        bounds, room = np.zeros(len(rows) + 1, np.int64), min(sum(lengths.tolist()), _MOST_PIECES * len(rows))
        found = np.empty((4, room), np.int64)
        used, ungrouped = fastest(_longest_pieces, 80 * room)(
            self.text.tree, frozen(batch.symbols), starts, lengths, bounds, found
        )
        groups, weights = found[_GROUP, :used], found[_LENGTH, :used].astype(np.float32)
        of_stored = weights * (groups != NO_GROUP) if ungrouped else weights
        vectors = multiply(Rows(bounds, np.arange(used, dtype=np.int32), of_stored), self.stored_vectors(groups))
        if ungrouped and not self.text.is_model:  # Rare symbols, and pieces below the minimum length.
            pieces, stored = Ranges(*found[:_GROUP, :used]), groups != NO_GROUP
            keys = pieces.firsts[~stored] * (self.text.tree.max_length + 1) + pieces.lengths[~stored]
            _, distinct, inverse = np.unique(keys, return_index=True, return_inverse=True)
            projected = self.quick_embedding.project(
                self.quick_embedding.contexts.count(pieces.select(np.flatnonzero(~stored)[distinct]))
            )
            columns = np.zeros(len(groups), np.int32)
            columns[~stored] = inverse
            vectors += multiply(Rows(bounds, columns, weights * ~stored), projected)
        unit_rows(vectors, _PIECES_WEIGHT[self.text.alphabet.unit])
        if self.quick_embedding.spelling:
            vectors += self.quick_embedding.spelling.predict(batch.spell(rows), 1)
        return unit_rows(vectors)


@kernel()
def _longest_pieces(
    tree: Tree, symbols: Ints, starts: Ints, lengths: Ints, bounds: Ints, found: Ints
) -> tuple[int, int]:
    """The longest frequent piece from each start, or the symbol there, unless it lies within an earlier piece.

    Returns how many pieces there are, and how many of them have no group.
    """
    used = ungrouped = 0
    for row in range(len(starts)):
        at, end, covered = starts[row], starts[row] + lengths[row], 0
        stride = (lengths[row] + _MOST_PIECES - 1) // _MOST_PIECES
        while at < end:
            if symbols[at] == UNSEEN:
                at += 1
                continue
            reach = at + max(walk(tree, symbols, at, end)[1], 1)
            if reach > covered:
                found[_FIRST, used], found[_COUNT, used], slot = search(tree, symbols, at, reach)
                found[_LENGTH, used], found[_GROUP, used], covered = reach - at, tree.slots[slot, GROUP], reach
                ungrouped += found[_GROUP, used] == NO_GROUP
                used += 1
            at += stride
        bounds[row + 1] = used
    return used, ungrouped
